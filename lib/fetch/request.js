// Tells the requests that ask a model for a response from all others.
const { isObject, parsed } = require('../adapters/json.js')

/** @import { Attempt } from '../adapters/attempt.js' */
/** @import { Piece } from '../adapters/blocks.js' */
/** @import { Asked, Exchange } from '../adapters/exchange.js' */
/** @import { Whole } from '../adapters/whole.js' */

/**
 * What `guardFetch` needs to know of one API.
 * @typedef {object} Api
 * @property {RegExp} path
 * @property {new (exchange: Exchange, previous?: any) => any} Translation
 * @property {string} [terminator] the data of the event that follows the last one
 * @property {(body: any, endpoint: string) => any} [withProviderIds] the same body, unless it names a resumed response
 * @property {(body: any) => Asked | undefined} readRequest nothing if the request is to pass untouched
 * @property {(body: any, pieces: Piece[], notice: string) => any} followUp the request with a reply and a notice added
 * @property {(body: any, effort: string) => any} withEffort
 * @property {(body: any) => any} withoutUnsigned the request without the reasoning that a provider cannot verify
 * @property {(body: any) => Whole[] | undefined} readWhole one for each choice
 * @property {(body: any, choices: { attempt: Attempt, pieces: Piece[] }[], usage: unknown) => any} writeWhole
 */

/** @typedef {{ input: RequestInfo, init: RequestInit | undefined, api: Api, body: any, asked?: Asked }} ModelRequest */
/** @typedef {Parameters<typeof fetch>[0]} RequestInfo */

/** @type {Api[]} */
const APIS = [require('./apis/chat.js'), require('./apis/messages.js'), require('./apis/responses.js')]

/**
 * @param {RequestInfo} input
 * @param {RequestInit} [init]
 * @returns {Promise<ModelRequest | undefined>}
 */
async function readRequest(input, init) {
  const whole = requestIn(input)
  if ((init?.method ?? whole?.method)?.toUpperCase() !== 'POST') return undefined
  const [endpoint] = String(whole?.url ?? input).split(/[?#]/)
  const api = APIS.find((it) => it.path.test(endpoint))
  if (!api) return undefined
  const given = parsed(await bodyText(init?.body, whole))
  if (!isObject(given)) return undefined
  const body = api.withProviderIds?.(given, endpoint) ?? given
  const asked = api.readRequest(body)
  const sent = body === given ? init : initFor(body, { input, init })
  return { input, init: sent, api, body, asked: asked && { ...asked, endpoint } }
}

/**
 * What sends the caller's request with another body.
 * @param {unknown} body
 * @param {Pick<ModelRequest, 'input' | 'init'>} request
 */
function initFor(body, { input, init }) {
  const headers = new Headers(init?.headers ?? requestIn(input)?.headers)
  headers.delete('content-length')
  return { ...init, method: 'POST', headers, body: JSON.stringify(body) }
}

/** It may be the `Request` of another library than Node's own. @param {RequestInfo} input */
const requestIn = (input) => (typeof input === 'object' && input !== null && 'url' in input ? input : undefined)

/** A body that can be read only once is left alone. @type {(body: RequestInit['body'], whole?: Request) => Promise<string>} */
async function bodyText(body, whole) {
  if (typeof body === 'string') return body
  if (body instanceof Blob || body instanceof ArrayBuffer || ArrayBuffer.isView(body)) return new Response(body).text()
  return !body && whole ? whole.clone().text() : ''
}

module.exports = { initFor, readRequest, requestIn }
