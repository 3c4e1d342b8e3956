// The public classes: each is a handle to one native stream. `classes.d.ts` documents them.
const { toJson } = require('./core/options.js')
const core = require('./core/push.js')

/** @import { Addon, Found, Section } from './addon' */
/** @import { Finished, Kind, Loop } from './classes' */

/** @type {Addon} */
let addon
const abandoned = new FinalizationRegistry((/** @type {number} */ stream) => addon.close(stream))

/**
 * @param {object} owner the stream is closed when this is collected
 * @param {Section | undefined} section the one job to do, or all three
 * @param {object | undefined} options
 */
function open(owner, section, options) {
  addon ??= core.connect()
  const stream = addon.open(section, options == null ? undefined : toJson(options))
  abandoned.register(owner, stream)
  return stream
}

/**
 * @param {number} stream
 * @param {Kind} kind
 * @returns {number} the block's handle, or -1 for a tool call
 */
function blockOf(stream, kind) {
  if (kind === 'text') return stream
  if (kind === 'reasoning') return stream + 1
  if (kind === 'tool-call') return -1
  throw new TypeError(`kind must be 'text', 'reasoning' or 'tool-call', not ${String(kind)}`)
}

/**
 * @param {number} stream
 * @param {string} delta
 * @param {Kind} kind
 */
function push(stream, delta, kind) {
  if (typeof delta !== 'string') throw new TypeError(`delta must be a string, not ${typeof delta}`)
  const block = blockOf(stream, kind)
  return block < 0 ? undefined : core.push(block, delta)
}

/**
 * @param {number} stream
 * @param {Kind} kind
 * @returns {Finished & { found?: Found }}
 */
function finish(stream, kind) {
  const block = blockOf(stream, kind)
  return (block < 0 ? null : addon.finish(block)) ?? { tail: '', leak: 'none', calls: [], removed: '' }
}

/** @type {(found: Found, kind: Kind) => Loop} */
const toLoop = ({ rule, cut, sample }, kind) => ({ rule, kind, cut, sample })

class LoopDetector {
  #stream

  /**
   * @param {Section} section
   * @param {object} [options]
   */
  constructor(section, options) {
    this.#stream = open(this, section, options)
  }

  /** @type {(delta: string, kind?: Kind) => Loop | null} */
  push(delta, kind = 'text') {
    const result = push(this.#stream, delta, kind)
    return typeof result === 'object' ? toLoop(result.found, kind) : null
  }

  reset() {
    addon.reset(this.#stream)
  }
}

class RepeaterDetector extends LoopDetector {
  /** @param {object} [options] */
  constructor(options) {
    super('repeater', options)
  }
}

class LoopRescue extends LoopDetector {
  /** @param {object} [options] */
  constructor(options) {
    super('detector', options)
  }
}

class DsmlSanitizer {
  #stream

  /** @param {object} [options] */
  constructor(options) {
    this.#stream = open(this, 'dsml', options)
  }

  /** @type {(delta: string, kind?: Kind) => string} */
  push(delta, kind = 'text') {
    const result = push(this.#stream, delta, kind)
    return typeof result === 'string' ? result : delta
  }

  /** @type {(kind?: Kind) => Finished} */
  finish(kind = 'text') {
    return finish(this.#stream, kind)
  }

  reset() {
    addon.reset(this.#stream)
  }
}

class StreamGuard {
  #stream
  /** @type {Loop | null} */
  #loop = null

  /** @param {object} [options] */
  constructor(options) {
    this.#stream = open(this, undefined, options)
  }

  get loop() {
    return this.#loop
  }

  /** @type {(delta: string, kind?: Kind) => string} */
  push(delta, kind = 'text') {
    const result = push(this.#stream, delta, kind)
    if (result === undefined) return delta
    if (typeof result === 'string') return result
    this.#loop ??= toLoop(result.found, kind)
    return result.text
  }

  /** @type {(kind?: Kind) => Finished} */
  finish(kind = 'text') {
    const { found, ...finished } = finish(this.#stream, kind)
    if (found) this.#loop ??= toLoop(found, kind)
    return finished
  }

  reset() {
    addon.reset(this.#stream)
    this.#loop = null
  }
}

module.exports = { RepeaterDetector, LoopRescue, DsmlSanitizer, StreamGuard }
