// `guardFetch`: the guard as a `fetch`, for any client of Chat Completions, Messages or Responses.
// `../adapters/types.d.ts` documents it.
const { Exchange } = require('../adapters/exchange.js')
const { readOptions, requireFunction, requireObject } = require('../adapters/options.js')
const { readRequest } = require('./request.js')
const { guardStreamed } = require('./streamed.js')
const { guardWhole, isJson } = require('./whole.js')
const { Provider } = require('./provider.js')

/** @import { GuardFetchOptions } from '../adapters/types' */

const OWN_OPTIONS = [
  'onResume',
  'onGiveUp',
  'marker',
  'unfinished',
  'maxConsecutiveRescues',
  'maxContinuationsPerTurn',
  'hardStop',
  'stallCalls',
  'stallMinReasoningChars',
  'retryRequests',
  'retryTemperature',
  'retryReasoningEffort',
]

/**
 * @param {GuardFetchOptions} [options]
 * @returns {typeof fetch}
 */
function guardFetch(options = {}) {
  const { fetch: given, resume = true, ...shared } = requireObject(options)
  if (typeof resume !== 'boolean') throw new TypeError('resume must be true or false')
  const setup = readOptions(shared, OWN_OPTIONS)
  // Taken now, so that `globalThis.fetch = guardFetch()` does not call itself.
  const underlying = /** @type {typeof fetch} */ (requireFunction('fetch', given) ?? globalThis.fetch)
  const retry = { temperature: shared.retryTemperature, effort: shared.retryReasoningEffort }
  const continuesAtAnyLimit = shared.unfinished?.enabled === true

  return async (input, init) => {
    const request = await readRequest(input, init)
    if (!request?.asked) return underlying(input, request?.init ?? init)
    const { asked } = request
    const exchange = new Exchange(setup, {
      ...asked,
      holdsCalls: true,
      mayResume: resume && asked.mayResume,
      hasOwnLimit: asked.hasOwnLimit && !continuesAtAnyLimit,
    })
    const provider = new Provider(underlying, request, exchange, retry)
    const response = await provider.ask()
    if (!response.ok || !response.body) return response
    if (isJson(response)) return guardWhole(response, provider)
    return request.body.stream ? guardStreamed(response, provider) : response
  }
}

module.exports = { guardFetch }
