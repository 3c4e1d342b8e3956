// Drives a translation from a stream of any format. It is a hand-written iterator because a generator would cost more
// for each item than the guard does.

/** @import { Outbox } from './outbox.js' */

/**
 * Turns the items of one wire format into calls of the core, and its answers back into items.
 * @template Item
 * @typedef {object} Translation
 * @property {Outbox<Item>} outbox
 * @property {(item: Item) => boolean} push true if the item goes out as it is and nothing else is to be done;
 *   otherwise see `outbox` and `stops`. If this throws, the item was not taken.
 * @property {boolean} stops nothing more is to be read
 * @property {() => void} cut ends the response after `stops`
 * @property {() => void} close the source has run out
 * @property {() => void} abandon the source threw, or the reader left
 * @property {() => void} release gives up all that is held, without the core's help. The rest of the source then
 *   passes as it is.
 */

/**
 * @typedef {object} Controls
 * @property {(error: unknown) => void} onFault the translation threw, and has been released. If this throws too, so
 *   does the stream.
 * @property {{ isOff: boolean }} [power] is read for every item: once it is off, the translation is released
 * @property {boolean} [observe] let the translation see the items, and pass them all as they are
 */

/** @type {IteratorReturnResult<undefined>} */
const DONE = Object.freeze({ done: true, value: undefined })
const done = async () => DONE

/**
 * @template Item
 * @param {AsyncIterable<Item>} stream
 * @param {Translation<Item>} translation
 * @param {Controls} controls
 * @returns {AsyncIterableIterator<Item>}
 */
function pump(stream, translation, { onFault, power = { isOff: false }, observe = false }) {
  /** @typedef {IteratorResult<Item, undefined>} Step */
  const source = stream[Symbol.asyncIterator]()
  const { outbox } = translation
  let released = false
  /** @type {(() => Promise<Step>) | undefined} What follows the outbox once the source is no longer read. */
  let afterwards

  /** @returns {Promise<Step>} */
  function next() {
    return outbox.isEmpty && !afterwards ? read().then(onStep, onThrow) : drain()
  }

  /** Reads until an item is ready. */
  async function drain() {
    while (outbox.isEmpty) {
      if (afterwards) return afterwards()
      const step = await read().then(feed, abandon)
      if (step) return step
    }
    return { value: outbox.take(), done: /** @type {const} */ (false) }
  }

  const read = () => Promise.resolve(source.next())
  /** @param {IteratorResult<Item>} step */
  const onStep = (step) => feed(step) ?? drain()
  /** @param {unknown} error */
  const onThrow = (error) => abandon(error) ?? drain()

  /**
   * @param {IteratorResult<Item>} step
   * @returns {Step | undefined} the step itself, if it goes out as it is
   */
  function feed(step) {
    if (step.done) return stopReading(done, () => translation.close())
    if (power.isOff) release()
    if (!released) {
      try {
        if (translation.push(step.value)) return step
      } catch (error) {
        fail(error)
      }
    }
    if (observe) {
      outbox.clear()
      return step
    }
    if (released) outbox.send(step.value)
    else if (translation.stops) cut()
  }

  /** @param {unknown} error */
  function abandon(error) {
    return stopReading(
      () => Promise.reject(error),
      () => translation.abandon(),
    )
  }

  /** @type {(last: () => Promise<Step>, end: () => void) => undefined} */
  function stopReading(last, end) {
    afterwards = last
    attempt(end)
    if (observe) outbox.clear()
  }

  function cut() {
    attempt(() => translation.cut())
    if (released) return
    // Closing the source aborts the provider's request. The response is complete whatever comes of that.
    const closed = closeSource().catch(done)
    afterwards = () => closed
  }

  async function closeSource() {
    await source.return?.()
    return DONE
  }

  /** @param {() => void} work */
  function attempt(work) {
    if (power.isOff) release()
    try {
      if (!released) work()
    } catch (error) {
      fail(error)
    }
  }

  /** @param {unknown} error */
  function fail(error) {
    release()
    onFault(error)
  }

  function release() {
    if (!released) translation.release()
    released = true
  }

  return {
    next,
    async return() {
      const reading = !afterwards
      stopReading(done, () => translation.abandon())
      outbox.clear()
      return reading ? closeSource() : DONE
    },
    [Symbol.asyncIterator]() {
      return this
    },
  }
}

module.exports = { pump }
