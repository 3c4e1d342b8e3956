// A resumed stream of the Responses API has one id for its reader, and one for each request at the provider.
//
// The reader keeps the first, since `openai` rejects a stream whose id changes. Only the last names all of the
// exchange, so it takes the place of the first in a later request's `previous_response_id`.
const { ResponsesTranslation } = require('../../adapters/formats/responses.js')

/** @import { Exchange } from '../../adapters/exchange.js' */

const MAX_REMEMBERED = 10_000

/**
 * By endpoint and first id. It is shared, since a program may make a new `guardFetch` for each request.
 * @type {Map<string, string>}
 */
const lastIds = new Map()

/** @type {(endpoint: string | undefined, id: unknown) => string} */
const keyOf = (endpoint, id) => `${endpoint} ${id}`

class OneIdTranslation extends ResponsesTranslation {
  /** @type {string | undefined} */
  #firstId

  /**
   * @param {Exchange} exchange
   * @param {OneIdTranslation} [previous]
   */
  constructor(exchange, previous) {
    super(exchange, previous)
    if (previous) this.#firstId = previous.#firstId
  }

  /** @type {ResponsesTranslation['write']} */
  write(event, slot) {
    const id = event.response?.id
    this.#firstId ??= id
    if (!id || id === this.#firstId) return super.write(event, slot)
    lastIds.set(keyOf(this.exchange.asked.endpoint, this.#firstId), id)
    if (lastIds.size > MAX_REMEMBERED) lastIds.delete(lastIds.keys().next().value ?? '')
    super.write({ ...event, response: { ...event.response, id: this.#firstId, last_response_id: id } }, slot)
  }
}

/** @type {(body: any, endpoint: string) => any} */
function withProviderIds(body, endpoint) {
  const id = lastIds.get(keyOf(endpoint, body.previous_response_id))
  return id ? { ...body, previous_response_id: id } : body
}

module.exports = { OneIdTranslation, withProviderIds }
