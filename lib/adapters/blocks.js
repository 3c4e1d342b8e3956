// The blocks of a response, in no particular format. If the core fails, each passes the rest of its text as it comes.

/** @import { ClosedBlock, Verdict } from '../addon' */
/** @import { Loop } from '../classes' */
/** @import { Part } from '../core/response.js' */
/** @import { Attempt } from './attempt.js' */
/** @import { LeakReport, RefusedCall } from './types' */

/**
 * A complete block.
 * @typedef {object} Piece
 * @property {'text' | 'reasoning' | 'call' | 'other'} kind
 * @property {string} text a call's is its arguments
 * @property {any} [source] what stood for it in its format, unless the guard made it
 * @property {boolean} [isEdited] a signature in `source` no longer fits `text`
 * @property {string} [id] of a call
 * @property {string} [name] of a call's tool
 */

/** @param {string} text */
const isBlank = (text) => text.trim() === ''

class Block {
  isClosed = false
  /** What came without the core seeing it. */
  #unguarded = ''
  #hasReleased = false

  /**
   * @param {Attempt} attempt
   * @param {Part | undefined} part
   * @param {any} source
   */
  constructor(attempt, part, source) {
    this.attempt = attempt
    this.part = part
    this.source = source
  }

  /** All that has been pushed. */
  get arrived() {
    return (this.part?.arrived ?? '') + this.#unguarded
  }

  /**
   * @param {string} delta
   * @returns {string} what is safe to show now
   */
  push(delta) {
    if (this.part && !this.isClosed && !this.attempt.isBroken) {
      try {
        return this.part.push(delta)
      } catch (error) {
        this.attempt.fail(error)
      }
    }
    this.#unguarded += delta
    return this.#release() + delta
  }

  /**
   * @param {string} [whole] all of its text, if none was pushed
   * @returns {string} held text to show now
   */
  close(whole) {
    if (this.isClosed) return ''
    const rest = this.attempt.withCore(() => this.part?.close(whole)) ?? this.#release()
    this.#unguarded += whole ?? ''
    this.isClosed = true
    return rest
  }

  #release() {
    if (this.#hasReleased || this.isClosed) return ''
    this.#hasReleased = true
    return this.part?.unshown() ?? ''
  }
}

class TextBlock extends Block {
  /** Those that were taken out. @type {Loop[]} */
  loops = []
  /** @type {LeakReport[]} */
  leaks = []

  /**
   * @param {Attempt} attempt
   * @param {Part | undefined} part
   * @param {any} source
   * @param {'text' | 'reasoning'} kind
   */
  constructor(attempt, part, source, kind) {
    super(attempt, part, source)
    this.kind = kind
  }

  /** @param {(text: string) => void} listener gets the reasoning that the answer begins with */
  onThought(listener) {
    if (this.part) this.part.onThought = listener
  }

  /** Once it is closed: its text without markup or loop. */
  get kept() {
    return this.part?.closed?.block?.kept ?? this.arrived
  }

  /** Once it is closed: what is kept of the reasoning that it began with. */
  get thought() {
    return this.part?.closed?.thought?.kept
  }

  get isEdited() {
    return this.part?.closed?.block !== undefined && this.kept !== this.arrived
  }

  /** @param {string} [whole] */
  close(whole) {
    if (this.isClosed) return ''
    const rest = super.close(whole)
    const { thought, block, fault } = this.part?.closed ?? {}
    if (thought) this.#report('reasoning', thought)
    if (block) this.#report(this.kind, block)
    // An answer in JSON is stopped, and kept as far as it came.
    if (fault && this.attempt.stops) this.#reportLoop({ ...fault, kind: this.kind, cut: this.kept.length }, this.kept)
    return rest
  }

  /**
   * @param {Verdict} [verdict] has the texts with their markers
   * @returns {Piece[]}
   */
  pieces(verdict) {
    const stored = this.part && verdict?.parts[this.part.number]
    const thought = stored?.thought ?? this.thought ?? ''
    const text = stored?.text ?? this.kept
    const isEdited = text !== this.arrived
    /** @type {Piece[]} */
    const pieces = isBlank(thought) ? [] : [{ kind: 'reasoning', text: thought, isEdited: true }]
    if (!isEdited || !isBlank(text)) pieces.push({ kind: this.kind, text, source: this.source, isEdited })
    return pieces
  }

  /** @type {(kind: 'text' | 'reasoning', closed: ClosedBlock) => void} */
  #report(kind, { found, kept, leak, calls, removed }) {
    if (leak !== 'none') {
      const report = { kind, leak, calls, removed }
      this.leaks.push(report)
      this.attempt.setup.onLeak?.(report)
    }
    if (found) this.#reportLoop({ ...found, kind }, kept)
  }

  /** @type {(loop: Loop, kept: string) => void} */
  #reportLoop(loop, kept) {
    this.loops.push(loop)
    this.attempt.setup.onLoop?.(loop, kept)
  }
}

class CallBlock extends Block {
  id = ''
  name = ''
  /** Set if the call must not run. @type {RefusedCall | undefined} */
  refusal

  /** Once it is closed: whether its arguments are a JSON object with no fault. */
  get isSound() {
    return !this.part?.closed
  }

  /** @type {(id?: string | null, name?: string | null) => this} */
  identify(id, name) {
    this.id ||= id ?? ''
    if (name && !this.name) {
      this.name = name
      this.attempt.withCore(() => this.part?.name(name))
    }
    return this
  }

  /**
   * Arguments that are merely not JSON are left to the caller's own error handling, unless the model is asked again.
   * @param {Verdict | undefined} verdict
   * @param {{ isHalf: boolean, isFinal: boolean }} ending `isHalf` says that the response broke off in this call,
   *   if it is not sound
   */
  judge(verdict, { isHalf, isFinal }) {
    const { refusal: reason, isDropped } = (this.part && verdict?.parts[this.part.number]) ?? {}
    let rule = this.part?.closed?.fault?.rule
    if (this.isSound) rule = reason || isDropped ? 'call-flood' : undefined
    else if (isHalf && (reason || isDropped || this.attempt.ending !== 'cut')) rule ??= 'call-unfinished'
    else if (reason && !isFinal) rule ??= 'call-not-json'
    if (!rule) return
    this.refusal = { id: this.id, name: this.name, rule, ...(reason && { reason }) }
    this.attempt.setup.onRefusal?.(this.refusal)
  }

  /** @returns {Piece[]} */
  pieces() {
    const { id, name, source } = this
    return this.refusal ? [] : [{ kind: 'call', text: this.arrived, id, name, source }]
  }
}

class OtherBlock {
  /** @param {any} source */
  constructor(source) {
    this.source = source
  }

  /** @returns {Piece[]} */
  pieces() {
    return [{ kind: 'other', text: '', source: this.source }]
  }
}

/** @type {(pieces: Piece[], kind: Piece['kind']) => string} */
const joined = (pieces, kind) => pieces.reduce((text, piece) => (piece.kind === kind ? text + piece.text : text), '')

exports.CallBlock = CallBlock
exports.OtherBlock = OtherBlock
exports.TextBlock = TextBlock
exports.isBlank = isBlank
exports.joined = joined
