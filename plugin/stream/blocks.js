// The blocks of a response while they stream: what arrived, and what the host has been shown.
const { StreamGuard } = require('../../lib/classes.js')

/** @import { Finished, Loop, StreamGuardOptions } from '../../lib/classes.js' */
/** @import { BlockEnd, BlockStart, CallDelta, Chunk, TextDelta, TextKind } from '../dsh' */
/** @import { Outbox } from './outbox.js' */

/**
 * A text or reasoning block, examined to its end.
 * @typedef {object} Examined
 * @property {TextKind} kind
 * @property {string} raw what the model wrote
 * @property {string} text what is left to store
 * @property {string} rest the end of `text` that has not been shown yet
 * @property {Loop | null} loop
 * @property {string} repeated the text from the loop's cut on
 * @property {boolean} trimmed whether `repeated` was taken out of `text`
 * @property {Finished} finished
 */

/** @param {string} text */
const isBlank = (text) => text.trim() === ''

/**
 * A text or reasoning block, with a guard of its own. Text stays hidden, its start included, until its first visible
 * character: a block that held only markup must not be stored, and one that has started cannot be taken back.
 */
class TextBlock {
  /** Set once a loop is known and stays in the block. */
  spared = false

  #outbox
  #options
  #guard
  /** @type {string[]} A list, since a string that grows by each delta would keep the garbage collector busy. */
  #deltas = []
  /** @type {{ at: number, shown: string }[]} Where the guard returned something other than the delta. */
  #edits = []
  /** @type {Chunk[] | undefined} The chunks of a hidden block. */
  #unsent

  /**
   * @param {BlockStart} start
   * @param {Outbox} outbox
   * @param {StreamGuardOptions} options
   */
  constructor(start, outbox, options) {
    this.index = start.index
    this.type = /** @type {TextKind} */ (start.blockType)
    /** @type {TextDelta['type']} */
    this.deltaType = this.type === 'text' ? 'text-delta' : 'reasoning-delta'
    this.#outbox = outbox
    this.#options = options
    this.#guard = new StreamGuard(options)
    this.#unsent = [start]
    if (this.type === 'reasoning') this.reveal()
  }

  get isHidden() {
    return this.#unsent !== undefined
  }

  /** Whether the guard has held or removed anything. */
  get isEdited() {
    return this.#edits.length > 0
  }

  get isLooping() {
    return this.#guard.loop !== null && !this.spared
  }

  /**
   * @param {string} text
   * @returns {string} what is safe to show now
   */
  push(text) {
    const shown = this.#guard.push(text, this.type)
    if (shown !== text) this.#edits.push({ at: this.#deltas.length, shown })
    this.#deltas.push(text)
    return shown
  }

  /**
   * @param {string} text
   * @param {TextDelta} [original] goes out in place of a new chunk, if it says the same
   */
  show(text, original) {
    if (this.#unsent && !isBlank(text)) this.reveal()
    const unchanged = original?.text === text && original.type === this.deltaType
    if (!unchanged && !text) return
    const chunk = unchanged ? original : { type: this.deltaType, index: this.index, text }
    if (this.#unsent) this.#unsent.push(chunk)
    else this.#outbox.send(chunk)
  }

  reveal() {
    for (const chunk of this.#unsent ?? []) this.#outbox.send(chunk)
    this.#unsent = undefined
  }

  /**
   * Finishes the guard. Nothing goes out.
   * @param {boolean} mayTrim whether a loop is taken out
   * @param {string} [stored] the text of its `block-end`, which the host stores whatever the deltas said
   * @returns {Examined}
   */
  examine(mayTrim, stored) {
    const { type: kind } = this
    const { arrived, shown } = this.#texts()
    const raw = stored ?? arrived
    let text = shown
    if (raw !== arrived) {
      this.#guard.reset()
      this.#guard = new StreamGuard(this.#options)
      text = this.#guard.push(raw, kind)
    }
    const finished = this.#guard.finish(kind)
    text += finished.tail
    const { loop } = this.#guard
    const repeated = loop ? text.slice(loop.cut) : ''
    const trimmed = mayTrim && this.isLooping
    if (trimmed) text = text.slice(0, loop?.cut)
    const rest = raw === arrived ? text.slice(shown.length) : ''
    return { kind, raw, text, rest, loop, repeated, trimmed, finished }
  }

  /** @param {Examined} examined */
  showRest({ rest }) {
    this.reveal()
    this.show(rest)
  }

  /**
   * @param {string} text what the host is to store
   * @param {BlockEnd} [original]
   */
  close(text, original) {
    const unchanged = original && 'text' in original.block && original.block.text === text
    const block = { ...original?.block, type: this.type, text }
    this.#outbox.send(unchanged ? original : { type: 'block-end', index: this.index, block })
  }

  /** Shows what arrived after the last character shown. It asks nothing of the guard, which may be broken. */
  release() {
    this.reveal()
    const { arrived, shown } = this.#texts()
    let end = 0
    for (const unit of shown.split('')) end = arrived.indexOf(unit, end) + 1
    this.show(arrived.slice(end))
  }

  #texts() {
    const arrived = this.#deltas.join('')
    if (!this.isEdited) return { arrived, shown: arrived }
    const deltas = this.#deltas.slice()
    for (const { at, shown } of this.#edits) deltas[at] = shown
    return { arrived, shown: deltas.join('') }
  }
}

/** A tool call, or a block of a type that only the host knows. It passes untouched. */
class OtherBlock {
  #outbox
  #id
  #name = ''
  #arguments = ''

  /**
   * @param {BlockStart} start
   * @param {Outbox} outbox
   */
  constructor(start, outbox) {
    this.index = start.index
    this.type = start.blockType
    this.#outbox = outbox
    this.#id = `call-${start.index}`
    outbox.send(start)
  }

  /** @param {CallDelta} delta */
  push({ id, name, argumentsDelta }) {
    this.#id = id
    this.#name = name || this.#name
    this.#arguments += argumentsDelta
  }

  /** Closes a call that the model left open, with what the host would have made of it. */
  close() {
    if (this.type !== 'tool-call') return
    const block = { type: this.type, id: this.#id, name: this.#name, arguments: this.#arguments }
    this.#outbox.send({ type: 'block-end', index: this.index, block })
  }
}

exports.TextBlock = TextBlock
exports.OtherBlock = OtherBlock
exports.isBlank = isBlank
