// What the translations of all formats share: the way from an item that is sent to the outbox.
//
// An item waits in its slot while that is hidden, then in the queue while calls are held, and is then written.
const { CallBlock } = require('./blocks.js')

/** @import { Ending } from '../addon' */
/** @import { Exchange } from './exchange.js' */

/** The place of one block, or of one item of a response, in what the reader gets. */
class Slot {
  /** Its index for the reader, once it has one. @type {number | undefined} */
  at
  /** Its items, while it is hidden. A block that has started cannot be taken back. @type {any[] | undefined} */
  unsent
  isEnded = false

  /** @param {unknown} [block] */
  constructor(block) {
    this.call = block instanceof CallBlock ? block : undefined
  }

  hide() {
    this.unsent = []
    return this
  }
}

/** A format adds `push`, and overrides `end` and `sendEnd`. The pump documents the methods that it calls. */
class Translation {
  /** That of this attempt, in the form of the API. @type {any} */
  usage
  /** @type {[any, Slot | undefined][] | undefined} */
  #queue

  /** @param {Exchange} exchange */
  constructor(exchange) {
    this.exchange = exchange
    this.outbox = exchange.outbox
    this.attempt = exchange.begin('streamed')
  }

  get stops() {
    return this.attempt.stops
  }

  /** Whether an item that is unchanged may skip the outbox. */
  get isClear() {
    return !this.#queue && this.outbox.isEmpty && !this.attempt.stops
  }

  /** @type {(item: any, slot?: Slot) => void} */
  send(item, slot) {
    if (slot?.unsent) slot.unsent.push(item)
    else if (this.#queue) this.#queue.push([item, slot])
    else this.write(item, slot)
  }

  /** @param {Slot} slot */
  reveal(slot) {
    const { unsent = [] } = slot
    slot.unsent = undefined
    for (const item of unsent) this.send(item, slot)
  }

  /** Keeps a call from the reader until it has been judged, and with it all that follows, so that the order stays. */
  hold() {
    this.#queue ??= []
  }

  /** Lets go of what was held, but for the refused calls. */
  flush() {
    const queue = this.#queue ?? []
    this.#queue = undefined
    for (const [item, slot] of queue) if (!slot?.call?.refusal) this.write(item, slot)
  }

  /** @type {(item: any, slot?: Slot) => void} */
  write(item, _slot) {
    this.outbox.send(item)
  }

  /** Closes what is open, and has the attempt judged. @param {Ending} ending */
  end(ending) {
    this.attempt.end(ending)
    this.flush()
  }

  /**
   * Writes an end that the provider did not, or one that was withheld for a follow-up request.
   * @param {unknown} [_usage] what the exchange has not counted yet
   */
  sendEnd(_usage) {}

  cut() {
    this.end('cut')
    if (!this.attempt.notice) this.sendEnd(this.usage)
  }

  /** Ends a response whose source has failed, as if at the token limit. */
  breakOff() {
    this.cut()
  }

  /** A stream that runs out before its finish has failed. */
  close() {
    this.abandon()
  }

  abandon() {
    if (!this.attempt.ending) this.end('failed')
  }

  /** A failure of the core is dealt with by the blocks, so the pump calls this only on its way to an error. */
  release() {}
}

exports.Slot = Slot
exports.Translation = Translation
