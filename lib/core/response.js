// One response in the native core, for any wire format. The core decides; this side keeps the raw text, so that the
// response can still pass whole if the core fails.
const { connect, push } = require('./push.js')

/** @import { Closed, Ending, NativeResponse, Situation, Verdict } from '../addon' */

/** A text or reasoning block, or a tool call's arguments. */
class Part {
  /** What `close` gave, once it has been called. Null means that the part is as it came. @type {Closed | null | undefined} */
  closed
  /** Gets the reasoning that an answer begins with, ahead of the text of the same delta. @type {(text: string) => void} */
  onThought = () => {}

  #response
  #core
  #handle
  /** @type {string[]} A list, since a string that grows by each delta would keep the garbage collector busy. */
  #deltas = []
  /** @type {{ at: number, shown: string }[]} Where the core returned something other than the delta. */
  #edits = []

  /**
   * @param {GuardedResponse} response
   * @param {NativeResponse} core
   * @param {number} handle
   * @param {boolean} isHeld
   */
  constructor(response, core, handle, isHeld) {
    /** Its place in a verdict's `parts`. */
    this.number = response.parts.push(this) - 1
    /** A call that is to be kept from the reader until the verdict, because it may be part of a flood. */
    this.isHeld = isHeld
    this.#response = response
    this.#core = core
    this.#handle = handle
  }

  /** Whether the core has held or removed anything. */
  get isEdited() {
    return this.#edits.length > 0
  }

  /** All that has been pushed. */
  get arrived() {
    return this.#deltas.join('')
  }

  /** @param {string} name the call's tool */
  name(name) {
    this.#core.nameCall(this.number, name)
  }

  /**
   * Afterwards the response's `stops` may be set. If this throws, the delta was not taken.
   * @param {string} delta
   * @returns {string} what is safe to show now
   */
  push(delta) {
    let shown = push(this.#handle, delta)
    if (shown === undefined) {
      this.#deltas.push(delta)
      return delta
    }
    if (typeof shown === 'object') {
      this.#response.stops ||= shown.stops
      if (shown.thought) this.onThought(shown.thought)
      shown = shown.text
    }
    this.#edits.push({ at: this.#deltas.push(delta) - 1, shown })
    return shown
  }

  /**
   * Ends the part, if it is open.
   * @param {string} [stored] its whole text, where the source gives that at the end
   * @returns {string} held text to show now
   */
  close(stored) {
    if (this.closed !== undefined) return ''
    this.closed = this.#core.close(this.number, stored)
    const { block, thought } = this.closed ?? {}
    if (thought?.rest) this.onThought(thought.rest)
    if (block?.rest) this.#edits.push({ at: this.#deltas.push('') - 1, shown: block.rest })
    return block?.rest ?? ''
  }

  /** Leaves the part out of the response, because the source has replaced it. */
  discard() {
    this.#core.discard(this.number)
    this.closed = null
  }

  /** What arrived after the last character that was shown. It asks nothing of the core, which may be broken. */
  unshown() {
    if (!this.isEdited) return ''
    const { arrived } = this
    const pieces = this.#deltas.slice()
    for (const { at, shown } of this.#edits) pieces[at] = shown
    let end = 0
    // A unit that is not found was added at a seam.
    for (const unit of pieces.join('').split('')) end = arrived.indexOf(unit, end) + 1 || end
    return arrived.slice(end)
  }
}

class GuardedResponse {
  /** Set once nothing more is to be read. The response must then end as `'cut'`. */
  stops = false
  /** @type {Part[]} */
  parts = []

  #core

  /** @param {NativeResponse} core from a session's `respond` */
  constructor(core) {
    connect()
    this.#core = core
  }

  /** @param {'text' | 'reasoning'} kind */
  openText(kind) {
    return new Part(this, this.#core, this.#core.openText(kind === 'reasoning'), false)
  }

  openCall() {
    const { handle, isHeld, stops } = this.#core.openCall()
    this.stops ||= stops
    return new Part(this, this.#core, handle, isHeld)
  }

  /**
   * Ends a step of the agent. Close the parts first, to get their held text.
   * @param {Ending} ending
   * @param {() => Situation} situation called only if there is something to decide
   * @returns {Verdict | undefined} nothing if the response stands as it came
   */
  end(ending, situation) {
    return this.#core.end(ending) ? this.#core.judge(situation()) : undefined
  }

  /**
   * As `end`, for a summary or a title.
   * @type {(side: 'summary' | 'title', ending: Ending, situation: () => Situation) => Verdict | undefined}
   */
  endSide(side, ending, situation) {
    return this.#core.end(ending) ? this.#core.judgeSide(side === 'title', situation()) : undefined
  }

  /** Drops a response that will get no verdict. */
  free() {
    this.#core.free()
  }
}

exports.GuardedResponse = GuardedResponse
exports.Part = Part
