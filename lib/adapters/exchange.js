// One request of the caller's, and the one response that they get. `guardFetch` may make several attempts at it.
const { Outbox } = require('../core/outbox.js')
const { GuardedResponse } = require('../core/response.js')
const { systemLanguage, writtenIn } = require('../language.js')
const { native } = require('../native.js')
const { Attempt } = require('./attempt.js')
const { isObject } = require('./json.js')

/** @import { NativeSession } from '../addon' */
/** @import { Setup } from './options.js' */

/**
 * What is known of a request.
 * @typedef {object} Asked
 * @property {{ role: string, text: string }[]} [messages] with `'tool'` as the role of a tool's result
 * @property {string} [endpoint] its URL, without the query
 * @property {string[]} [tools]
 * @property {number} [choices]
 * @property {boolean} [isStructured] the answer must be JSON
 * @property {boolean} [hasOwnLimit] the token limit is the caller's choice, so an answer that reaches it is not continued
 * @property {boolean} [mayResume] the model can be asked again
 * @property {boolean} [holdsCalls] calls are kept from the reader until they have been judged, even in chat chunks
 */

class Exchange {
  /** The items that are ready for the reader of a stream. @type {Outbox<any>} */
  outbox = new Outbox()
  /** The attempts after which the model was asked again. @type {Attempt[]} */
  earlier = []
  /** Their usage, in the form of the API. @type {any} */
  usage
  /** @type {NativeSession | undefined} */
  #session

  /**
   * @param {Setup} setup
   * @param {Asked} asked
   */
  constructor(setup, asked) {
    this.setup = setup
    this.asked = asked
  }

  /** What is kept of the answer of the earlier attempts. */
  get answer() {
    return this.earlier.at(-1)?.answer ?? ''
  }

  get language() {
    if (this.setup.language !== 'auto') return this.setup.language
    for (const { role, text } of this.asked.messages?.toReversed() ?? []) {
      const language = role === 'user' && writtenIn(text)
      if (language) return language
    }
    return systemLanguage()
  }

  /** @param {'streamed' | 'whole'} delivery */
  begin(delivery) {
    return new Attempt(this, () => {
      // The choices of one response must not count against each other.
      const session = (this.asked.mayResume && this.#session) || this.#openSession()
      this.#session = session
      session.startStep(this.earlier.length === 0)
      return new GuardedResponse(
        session.respond(this.setup.config, this.asked.tools ?? [], [], delivery === 'streamed'),
      )
    })
  }

  /**
   * Notes an attempt after which the model is asked again. Returns whether that request uses the retry sampling.
   * @param {Attempt} attempt
   * @param {unknown} usage
   */
  goPast(attempt, usage) {
    this.earlier.push(attempt)
    this.usage = this.withEarlierUsage(usage)
    return this.#session?.takeRetuning() ?? false
  }

  /** @param {any} usage that of the present attempt, if it is known */
  withEarlierUsage(usage) {
    return sum(this.usage, usage)
  }

  #openSession() {
    const session = new (native().Session)()
    for (const { role, text } of this.asked.messages ?? []) {
      if (role !== 'assistant') session.hear(text, role !== 'tool')
    }
    return session
  }
}

/**
 * Adds the counts at any depth. Whatever is no count is taken from `later`.
 * @type {(earlier: any, later: any) => any}
 */
function sum(earlier, later) {
  if (typeof earlier === 'number' && typeof later === 'number') return earlier + later
  if (!isObject(earlier) || !isObject(later)) return later ?? earlier
  return Object.fromEntries(Object.keys({ ...earlier, ...later }).map((key) => [key, sum(earlier[key], later[key])]))
}

exports.Exchange = Exchange
