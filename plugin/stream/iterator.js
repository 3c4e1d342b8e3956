// Drives a ResponseFilter from the host's stream. It is a hand-written iterator because a generator would cost more
// for each chunk than the guard does.

/** @import { Chunk } from '../dsh' */
/** @import { ResponseFilter } from './response.js' */
/** @typedef {IteratorResult<Chunk, undefined>} Step */

/** @type {Step} */
const DONE = Object.freeze({ done: true, value: undefined })
const done = async () => DONE

/**
 * @param {AsyncIterable<Chunk>} stream
 * @param {ResponseFilter} filter
 * @param {object} options
 * @param {boolean} options.observe let the filter see the chunks, and pass them all as they are
 * @param {{ unloaded: boolean }} options.plugin an unloaded plugin could not resume the turn, so it must not cut
 * @param {(error: unknown) => void} options.onFault
 * @returns {AsyncIterableIterator<Chunk>}
 */
function guardStream(stream, filter, { observe, plugin, onFault }) {
  const source = stream[Symbol.asyncIterator]()
  const { outbox } = filter
  let released = false
  /** @type {(() => Promise<Step>) | undefined} What follows the outbox once the source is no longer read. */
  let afterwards

  /** @returns {Promise<Step>} */
  function next() {
    return outbox.isEmpty && !afterwards ? read().then(onStep, onThrow) : drain()
  }

  /** Reads until a chunk is ready. */
  async function drain() {
    while (outbox.isEmpty) {
      if (afterwards) return afterwards()
      const step = await read().then(feed, abandon)
      if (step) return step
    }
    return { value: outbox.take(), done: /** @type {const} */ (false) }
  }

  const read = () => Promise.resolve(source.next())
  /** @param {IteratorResult<Chunk>} step */
  const onStep = (step) => feed(step) ?? drain()
  /** @param {unknown} error */
  const onThrow = (error) => abandon(error) ?? drain()

  /**
   * @param {IteratorResult<Chunk>} step
   * @returns {Step | undefined} the step itself, if it goes out as it is
   */
  function feed(step) {
    if (step.done) return stopReading(done, () => filter.close())
    if (plugin.unloaded) release()
    if (!released) {
      try {
        if (filter.push(step.value)) return step
      } catch (error) {
        fail(error)
      }
    }
    if (observe) {
      outbox.clear()
      return step
    }
    if (released) outbox.send(step.value)
    else if (filter.looping) cut()
  }

  /** @param {unknown} error */
  function abandon(error) {
    return stopReading(
      () => Promise.reject(error),
      () => filter.abandon(),
    )
  }

  /** @type {(last: () => Promise<Step>, endFilter: () => void) => undefined} */
  function stopReading(last, endFilter) {
    afterwards = last
    attempt(endFilter)
    if (observe) outbox.clear()
  }

  function cut() {
    attempt(() => filter.cut())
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
    if (plugin.unloaded) release()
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
    if (!released) filter.release()
    released = true
  }

  return {
    next,
    async return() {
      const reading = !afterwards
      stopReading(done, () => filter.abandon())
      outbox.clear()
      return reading ? closeSource() : DONE
    },
    [Symbol.asyncIterator]() {
      return this
    },
  }
}

module.exports = { guardStream }
