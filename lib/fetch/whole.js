// A response that is not streamed. One that needs no change keeps its bytes.
const { isObject, parsed } = require('../adapters/json.js')
const { judgeWhole, wholePieces } = require('../adapters/whole.js')
const { withBody } = require('./provider.js')

/** @import { Attempt } from '../adapters/attempt.js' */
/** @import { Provider } from './provider.js' */

/** @param {Response} response */
const isJson = (response) => /[/+]json\b/i.test(response.headers.get('content-type') ?? '')

/**
 * @param {Response} response
 * @param {Provider} provider
 */
async function guardWhole(response, provider) {
  const { api, exchange } = provider
  /** @param {ArrayBuffer} bytes */
  function read(bytes) {
    const body = parsed(new TextDecoder().decode(bytes))
    const choices = isObject(body) ? api.readWhole(body) : undefined
    return choices?.length ? { body, choices } : undefined
  }

  const bytes = await response.arrayBuffer()
  let last = read(bytes)
  if (!last) return withBody(response, bytes)
  for (;;) {
    /** @type {Attempt[]} */
    const attempts = last.choices.map((whole) => judgeWhole(exchange, whole))
    /** @type {any} */
    const body = last.body
    const isCounted = attempts[0].notice !== undefined
    last = await provider.askAgain(attempts[0], body.usage, async (next) => read(await next.arrayBuffer()))
    if (last) continue
    if (!attempts.some((attempt) => attempt.isChanged)) return withBody(response, bytes)
    const choices = attempts.map((attempt) => ({ attempt, pieces: wholePieces(exchange, attempt) }))
    const usage = exchange.withEarlierUsage(isCounted ? undefined : body.usage)
    return withBody(response, JSON.stringify(api.writeWhole(body, choices, usage)), { isEdited: true })
  }
}

module.exports = { guardWhole, isJson }
