// Drives a ResponseFilter from the host's stream. It is a hand-written iterator because a generator would cost more
// for each chunk than the guard does.

/** @import { Chunk } from '../dsh' */
/** @import { ResponseFilter } from './response.js' */
/** @typedef {IteratorResult<Chunk, undefined>} Step */

/** @type {Step} */
const DONE = Object.freeze({ done: true, value: undefined })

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
    if (!outbox.isEmpty) return Promise.resolve(take())
    return afterwards ? afterwards() : source.next().then(onStep, onThrow)
  }

  /** @returns {Step} */
  function take() {
    return { done: false, value: outbox.take() }
  }

  /** @returns {Step | Promise<Step>} */
  function proceed() {
    if (observe) outbox.clear()
    return outbox.isEmpty ? next() : take()
  }

  /** @type {(step: IteratorResult<Chunk>) => Step | Promise<Step>} */
  function onStep(step) {
    if (step.done) {
      afterwards = async () => DONE
      attempt(() => filter.close())
      return proceed()
    }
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
    return proceed()
  }

  /** @param {unknown} error */
  function onThrow(error) {
    afterwards = () => Promise.reject(error)
    attempt(() => filter.abandon())
    return proceed()
  }

  function cut() {
    attempt(() => filter.cut())
    if (released) return
    // Closing the source aborts the provider's request. The response is complete whatever comes of that.
    const closed = closeSource().catch(() => DONE)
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
      afterwards = async () => DONE
      attempt(() => filter.abandon())
      outbox.clear()
      return reading ? closeSource() : DONE
    },
    [Symbol.asyncIterator]() {
      return this
    },
  }
}

module.exports = { guardStream }
