// What the adapters share: their options, and one block of text on its way through a StreamGuard.
const { StreamGuard } = require('../classes.js')
const { native } = require('../native.js')

/** @import { Loop, StreamGuardOptions } from '../classes' */
/** @import { AdapterOptions, LeakReport } from './types' */
/** @typedef {Pick<AdapterOptions, 'onLoop' | 'onLeak'> & { guard: StreamGuardOptions }} Setup */

/**
 * Checks the options at once, so that a mistake is not first seen in the middle of a response.
 * @param {AdapterOptions} options
 * @returns {Setup}
 */
function readOptions(options) {
  const { onLoop, onLeak, ...guard } = requireObject(options)
  for (const [name, value] of Object.entries({ onLoop, onLeak })) {
    if (value !== undefined && typeof value !== 'function') throw new TypeError(`${name} must be a function`)
  }
  new StreamGuard(guard)
  return { guard, onLoop, onLeak }
}

/** @type {<Options>(options: Options) => Options} */
function requireObject(options) {
  if (typeof options === 'object' && options !== null && !Array.isArray(options)) return options
  throw new TypeError('options must be an object')
}

class Block {
  /** The text to keep: no markup, and once the block has ended, no loop. */
  text = ''
  /** The loop that was taken out. @type {Loop | null} */
  loop = null
  /** @type {LeakReport | null} */
  leak = null
  ended = false
  /** Set when a loop came while a tool call was open. The text after it may be healthy, so all of it stays. */
  #spared = false

  #setup
  #guard

  /**
   * @param {'text' | 'reasoning'} kind
   * @param {Setup} setup
   */
  constructor(kind, setup) {
    this.kind = kind
    this.#setup = setup
    this.#guard = new StreamGuard(setup.guard)
  }

  /**
   * Returns the text to pass on. A loop ends the block, unless a tool call is open: half a call must never be run.
   * @param {string} delta
   * @param {boolean} callIsOpen
   */
  push(delta, callIsOpen) {
    const passed = this.text.length
    const shown = this.#guard.push(delta, this.kind)
    this.text += shown
    const { loop } = this.#guard
    if (!loop) return shown
    this.#spared ||= callIsOpen
    if (this.#spared) return shown
    this.#finish()
    this.#keep(this.text.slice(0, loop.cut), loop)
    return this.text.slice(passed)
  }

  /**
   * Ends the block with its last or only text, and returns that and whatever was held back.
   * The model has stopped by itself, so what follows a loop is kept.
   */
  end(last = '') {
    if (this.ended) return ''
    const shown = this.#guard.push(last, this.kind) + this.#finish()
    this.text += shown
    const { loop } = this.#guard
    if (loop && !this.#spared) this.#keep(native().repair(JSON.stringify(this.#setup.guard), this.text), loop)
    return shown
  }

  #finish() {
    this.ended = true
    const { tail, leak, calls, removed } = this.#guard.finish(this.kind)
    if (leak !== 'none') {
      this.leak = { kind: this.kind, leak, calls, removed }
      this.#setup.onLeak?.(this.leak)
    }
    return tail
  }

  /**
   * @param {string} text
   * @param {Loop} loop
   */
  #keep(text, loop) {
    this.text = text
    this.loop = loop
    this.#setup.onLoop?.(loop, text)
  }
}

exports.Block = Block
exports.readOptions = readOptions
exports.requireObject = requireObject
