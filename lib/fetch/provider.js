// The requests of one exchange: the caller's own, and those that ask the model again.
const { isBlank, joined } = require('../adapters/blocks.js')
const { initFor, requestIn } = require('./request.js')

/** @import { Attempt } from '../adapters/attempt.js' */
/** @import { Piece } from '../adapters/blocks.js' */
/** @import { Exchange } from '../adapters/exchange.js' */
/** @import { ModelRequest } from './request.js' */

/** A request that was colder than this is repeated at this temperature after a loop. `docs/fetch.md` has the trial. */
const MIN_RETRY_TEMPERATURE = 0.7
/** How providers answer a request whose reasoning or sampling they do not accept. */
const REJECTIONS = [400, 404, 422]

class Provider {
  #fetch
  #request
  #retry
  #signal
  #left = new AbortController()
  /** @type {{ pieces: Piece[], notice: string }[]} */
  #turns = []
  /** The provider has refused a follow-up, so the next ones carry no reasoning and no retry sampling. */
  #isStrict = false

  /**
   * @param {typeof fetch} underlying
   * @param {ModelRequest} request
   * @param {Exchange} exchange
   * @param {{ temperature?: number, effort?: string }} retry
   */
  constructor(underlying, request, exchange, retry) {
    this.#fetch = underlying
    this.#request = request
    this.#retry = retry
    this.#signal = request.init?.signal ?? requestIn(request.input)?.signal
    this.api = request.api
    this.exchange = exchange
  }

  /**
   * Sends the caller's request as it is. Its history may hold reasoning that the guard once edited, and so has no
   * signature: if the provider objects to that, the request goes again without it.
   */
  async ask() {
    const { input, init, body } = this.#request
    const send = this.#fetch
    const response = await send(input, init)
    if (!REJECTIONS.includes(response.status)) return response
    const signed = this.api.withoutUnsigned(body)
    if (JSON.stringify(signed) === JSON.stringify(body)) return response
    const complaint = await response.text()
    if (!/signature|reasoning|\brs_/i.test(complaint)) return withBody(response, complaint)
    const second = await this.#send(signed).catch(() => this.rethrowAbort())
    if (second?.ok) {
      this.#request = { ...this.#request, body: signed }
      return second
    }
    if (second) discard(second)
    return withBody(response, complaint)
  }

  /**
   * Asks the model to go on. If that fails, `attempt` is ended as the last one, and nothing is returned.
   * @template Result
   * @param {Attempt} attempt
   * @param {unknown} usage
   * @param {(response: Response) => Promise<Result | undefined> | Result | undefined} read gives nothing for a body of
   *   the wrong kind
   * @returns {Promise<Result | undefined>}
   */
  async askAgain(attempt, usage, read) {
    const { notice } = attempt
    if (!notice) return undefined
    const isRetuned = this.exchange.goPast(attempt, usage)
    this.#turns.push({ pieces: replyOf(attempt), notice: notice.text })
    attempt.setup.onResume?.(notice)
    let problem
    try {
      const response = await this.#sendFollowUp(isRetuned)
      const result = response.ok ? await read(response) : undefined
      if (result) return result
      discard(response)
      problem = response.ok ? 'its response could not be read' : `the provider answered with status ${response.status}`
    } catch (error) {
      this.rethrowAbort()
      problem = error instanceof Error ? error.message : String(error)
    }
    if (!this.#left.signal.aborted) attempt.giveUp(problem)
  }

  /** The reader has left, so a follow-up request that is on its way is aborted. */
  leave() {
    this.#left.abort()
  }

  /** @param {boolean} isRetuned */
  async #sendFollowUp(isRetuned) {
    const body = this.#followUp(isRetuned)
    const response = await this.#send(body)
    if (this.#isStrict || !REJECTIONS.includes(response.status)) return response
    this.#isStrict = true
    const plain = this.#followUp(isRetuned)
    if (JSON.stringify(plain) === JSON.stringify(body)) return response
    discard(response)
    return this.#send(plain)
  }

  /** @param {boolean} isRetuned */
  #followUp(isRetuned) {
    let { body } = this.#request
    for (const { pieces, notice } of this.#turns) {
      body = this.api.followUp(body, this.#isStrict ? pieces.filter(({ kind }) => kind === 'text') : pieces, notice)
    }
    if (!isRetuned || this.#isStrict) return body
    const isCold = typeof body.temperature === 'number' && body.temperature < MIN_RETRY_TEMPERATURE
    const { temperature = isCold ? MIN_RETRY_TEMPERATURE : body.temperature, effort } = this.#retry
    return { ...(effort ? this.api.withEffort(body, effort) : body), temperature }
  }

  /** A request of our own follows no redirect, so the credentials go only where the caller sent them. @param {unknown} body */
  #send(body) {
    const init = initFor(body, this.#request)
    // With the caller's key, the provider would repeat its first response.
    init.headers.delete('idempotency-key')
    const signal = AbortSignal.any([this.#left.signal, ...(this.#signal ? [this.#signal] : [])])
    const send = this.#fetch
    return send(this.#request.input, { ...init, redirect: 'manual', signal })
  }

  /** Throws if the caller has aborted their request. @returns {undefined} */
  rethrowAbort() {
    if (this.#signal?.aborted) throw this.#signal.reason
  }
}

/**
 * What the model is shown of its own reply. Providers refuse a message with no text.
 * @param {Attempt} attempt
 * @returns {Piece[]}
 */
function replyOf(attempt) {
  const pieces = attempt.pieces()
  const text = joined(pieces, 'text')
  const thoughts = pieces.filter(({ kind }) => kind === 'reasoning' || kind === 'other')
  return [...thoughts, { kind: 'text', text: isBlank(text) ? attempt.placeholder : text }]
}

/** @param {Response} response */
function discard(response) {
  if (!response.body?.locked) response.body?.cancel?.().catch(() => {})
}

/**
 * The response with another body.
 * @param {Response} response
 * @param {ConstructorParameters<typeof Response>[0]} body
 * @param {{ isEdited?: boolean }} [how]
 */
function withBody(response, body, { isEdited } = {}) {
  const { status, statusText, url, redirected } = response
  const headers = new Headers(response.headers)
  if (isEdited) headers.delete('content-length')
  const copy = new Response(body, { status, statusText, headers })
  return Object.defineProperties(copy, { url: { value: url }, redirected: { value: redirected } })
}

exports.Provider = Provider
exports.withBody = withBody
