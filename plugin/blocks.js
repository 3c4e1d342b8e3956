// The blocks of a response while they stream: what arrived, and what the host has been shown.
const { StreamGuard } = require('../lib/classes.js')

/** @import { Finished, Loop, StreamGuardOptions } from '../lib/classes.js' */
/** @import { Block, CallDelta, Chunk, TextKind } from './dsh' */

/**
 * A text or reasoning block, examined to its end.
 * @typedef {object} Examined
 * @property {TextKind} kind
 * @property {string} raw what the model wrote
 * @property {string} text what is left to store
 * @property {Loop | null} loop
 * @property {string} repeated the text from the loop's cut on
 * @property {boolean} trimmed whether `repeated` was taken out of `text`
 * @property {Finished} finished
 */

/** A text or reasoning block, with a guard of its own. */
class TextBlock {
  raw = ''
  /** @type {string | undefined} What was shown, once that differs from `raw`. */
  edited
  /** @type {Chunk[] | undefined} Chunks kept back because the block has shown nothing yet and may never do so. */
  unsent
  /** Set once a loop is known and stays in the block. */
  spared = false

  /**
   * @param {number} index
   * @param {TextKind} type
   * @param {StreamGuardOptions} options
   */
  constructor(index, type, options) {
    this.index = index
    this.type = type
    /** @type {'text-delta' | 'reasoning-delta'} */
    this.deltaType = type === 'text' ? 'text-delta' : 'reasoning-delta'
    this.options = options
    this.guard = new StreamGuard(options)
  }

  /**
   * @param {string} text
   * @returns {string} what is safe to show now
   */
  push(text) {
    const shown = this.guard.push(text, this.type)
    if (this.edited !== undefined) this.edited += shown
    else if (shown !== text) this.edited = this.raw + shown
    this.raw += text
    return shown
  }

  /**
   * @param {string} text
   * @returns {Chunk}
   */
  delta(text) {
    return { type: this.deltaType, index: this.index, text }
  }

  /**
   * Ends the block.
   * @param {boolean} mayTrim whether a loop is taken out
   * @param {string} [raw] the text of its `block-end`, which the host stores whatever the deltas said
   * @returns {Examined}
   */
  examine(mayTrim, raw = this.raw) {
    const { type: kind } = this
    let { guard } = this
    let text = this.edited ?? raw
    if (raw !== this.raw) {
      guard.reset()
      guard = new StreamGuard(this.options)
      text = guard.push(raw, kind)
    }
    const finished = guard.finish(kind)
    text += finished.tail
    const { loop } = guard
    const repeated = loop ? text.slice(loop.cut) : ''
    const trimmed = loop !== null && mayTrim && !this.spared
    return { kind, raw, text: trimmed ? text.slice(0, loop.cut) : text, loop, repeated, trimmed, finished }
  }

  /** What arrived after the last character shown. It is worked out here, since it is needed when the guard is broken. */
  withheld() {
    if (this.edited === undefined) return ''
    let end = 0
    for (const unit of this.edited.split('')) end = this.raw.indexOf(unit, end) + 1
    return this.raw.slice(end)
  }
}

/** A tool call, or a block of a type that only the host knows. It passes untouched. */
class OtherBlock {
  #name = ''
  #arguments = ''
  #id

  /**
   * @param {number} index
   * @param {string} type
   */
  constructor(index, type) {
    this.index = index
    this.type = type
    this.#id = `call-${index}`
  }

  /** @param {CallDelta} delta */
  push({ id, name, argumentsDelta }) {
    this.#id = id
    this.#name = name || this.#name
    this.#arguments += argumentsDelta
  }

  /** @returns {Block} what the host makes of a call that is never closed */
  toCall() {
    return { type: 'tool-call', id: this.#id, name: this.#name, arguments: this.#arguments }
  }
}

exports.TextBlock = TextBlock
exports.OtherBlock = OtherBlock
