// A streamed response. The attempts at it are read one after another, as one body.
const { failingLoudly, fromReadable, toReadable } = require('../adapters/readable.js')
const { pump } = require('../core/pump.js')
const { withBody } = require('./provider.js')
const { EventTranslation, loadParser } = require('./sse.js')
const { isJson } = require('./whole.js')

/** @import { Provider } from './provider.js' */

/** @type {IteratorReturnResult<undefined>} */
const DONE = { done: true, value: undefined }

/**
 * @param {Response} response
 * @param {Provider} provider
 */
async function guardStreamed(response, provider) {
  await loadParser()
  const { api, exchange } = provider
  let hasLeft = false

  /**
   * @param {{ body: any }} response
   * @param {EventTranslation} [previous]
   */
  function open({ body }, previous) {
    // The `fetch` of some libraries gives a Node stream.
    const source = fromReadable(body.getReader ? body : /** @type {any} */ (ReadableStream).from(body))
    const events = new EventTranslation(new api.Translation(exchange, previous?.inner), api.terminator, previous)
    if (previous) {
      // A follow-up whose connection fails has simply run out, and is ended as such.
      const read = source.next
      source.next = () => read().catch(() => provider.rethrowAbort() ?? DONE)
    }
    return { events, bytes: pump(source, events, failingLoudly(source)) }
  }

  let current = open(response)

  /** @type {(step: IteratorResult<Uint8Array>) => IteratorResult<Uint8Array> | Promise<IteratorResult<Uint8Array>>} */
  const onStep = (step) => (step.done && !hasLeft && current.events.inner.attempt.notice ? resume() : step)
  const next = () => current.bytes.next().then(onStep)

  /** @returns {Promise<IteratorResult<Uint8Array>>} */
  async function resume() {
    const { events } = current
    const { attempt, usage } = events.inner
    const following = await provider.askAgain(attempt, usage, (it) =>
      it.body && !isJson(it) ? open(it, events) : undefined,
    )
    if (!following) return hasLeft ? DONE : { done: false, value: events.withheldEnd() }
    current = following
    return hasLeft ? leave() : next()
  }

  /** @returns {Promise<IteratorResult<Uint8Array>>} */
  async function leave() {
    hasLeft = true
    provider.leave()
    await current.bytes.return?.()
    return DONE
  }

  return withBody(response, toReadable({ next, return: leave }), { isEdited: true })
}

module.exports = { guardStreamed }
