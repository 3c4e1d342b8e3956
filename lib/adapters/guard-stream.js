// `guardStream`: the guard over a stream that a client has parsed already. `types.d.ts` documents it.
const { pump } = require('../core/pump.js')
const { Exchange } = require('./exchange.js')
const { ChatTranslation } = require('./formats/chat.js')
const { messageOf } = require('./formats/chat-choice.js')
const { contentOf, MessagesTranslation } = require('./formats/messages.js')
const { ResponsesTranslation } = require('./formats/responses.js')
const { StringTranslation } = require('./formats/strings.js')
const { isObject } = require('./json.js')
const { readOptions, requireObject } = require('./options.js')
const { failingLoudly } = require('./readable.js')

/** @import { GuardStreamOptions, StreamSource } from './types' */

const FORMATS = [MessagesTranslation, ResponsesTranslation, ChatTranslation]

/** Hands each item to the translation for the format of the first. */
class AnyFormat {
  /** @type {ChatTranslation | MessagesTranslation | ResponsesTranslation | StringTranslation | undefined} */
  translation
  /** @type {(item: any) => boolean} */
  #fits = () => true
  #exchange

  /** @param {Exchange} exchange */
  constructor(exchange) {
    this.#exchange = exchange
    this.outbox = exchange.outbox
  }

  get stops() {
    return this.translation?.stops ?? false
  }

  /** @param {any} item */
  push(item) {
    this.translation ??= this.#translationFor(item)
    if (!this.#fits(item)) throw unreadable(item)
    return this.translation.push(item)
  }

  cut = () => this.translation?.cut()
  close = () => this.translation?.close()
  abandon = () => this.translation?.abandon()
  release() {}

  /** @param {unknown} first */
  #translationFor(first) {
    if (typeof first === 'string') {
      this.#fits = (item) => typeof item === 'string'
      return new StringTranslation(this.#exchange)
    }
    const Format = isObject(first) && FORMATS.find((format) => format.reads(first))
    if (!Format) throw unreadable(first)
    // Providers add kinds of event, and gateways send chunks of their own. Those pass, unless they may hold text.
    this.#fits =
      Format === ChatTranslation
        ? (item) =>
            isObject(item) &&
            (Format.reads(item) || !['choices', 'content', 'delta', 'text'].some((key) => key in item))
        : (item) => typeof item?.type === 'string'
    return new Format(this.#exchange)
  }
}

/** @param {any} item */
function unreadable(item) {
  const isLangChain = isObject(item) && ('lc_kwargs' in item || 'additional_kwargs' in item)
  const keys = () => (isObject(item) ? `an object with the keys [${Object.keys(item).slice(0, 8).join(', ')}]` : '')
  const what = isLangChain ? 'a LangChain chunk' : ArrayBuffer.isView(item) ? 'bytes' : keys() || `this ${typeof item}`
  return new TypeError(
    `guardStream cannot read ${what}. It takes a stream of one kind: chat chunks, Messages events, Responses events ` +
      'or strings. For any other client, pass guardFetch() as its `fetch` option.',
  )
}

class GuardedStream {
  /** Settles when reading has stopped. @type {Promise<{ error: unknown } | undefined> | undefined} */
  #read
  #format
  /** @type {AsyncIterableIterator<unknown>} */
  #source

  /**
   * @param {StreamSource<unknown>} stream
   * @param {GuardStreamOptions} options
   */
  constructor(stream, options) {
    if (typeof stream?.[Symbol.asyncIterator] !== 'function') {
      throw new TypeError('stream must be an async iterable: await a request made with `stream: true`')
    }
    const { n = 1, dsml = {}, ...shared } = requireObject(options)
    if (!Number.isInteger(n) || n < 1) throw new RangeError('n must be a whole number from 1 up')
    // The request may have asked for the tags, and cannot be seen from here.
    const setup = readOptions({
      ...shared,
      dsml: isObject(dsml) ? { ...dsml, thinkingTags: dsml.thinkingTags ?? false } : dsml,
    })
    this.#format = new AnyFormat(new Exchange(setup, { choices: n }))
    // At once, because the SDKs' `stream()` helpers drop the items that come before they have a reader.
    const iterator = stream[Symbol.asyncIterator]()
    this.#source = {
      next: () => iterator.next(),
      async return() {
        stream.controller?.abort()
        await iterator.return?.()
        return { done: true, value: undefined }
      },
      [Symbol.asyncIterator]: () => this.#source,
    }
  }

  get loop() {
    return this.#attempts().find((attempt) => attempt.loop)?.loop ?? null
  }

  get leaks() {
    return this.#attempts().flatMap((attempt) => attempt.leaks)
  }

  get refused() {
    return this.#attempts().flatMap((attempt) => attempt.refused)
  }

  /** @returns {AsyncIterableIterator<unknown>} */
  [Symbol.asyncIterator]() {
    if (this.#read) throw new Error('a guarded stream can be read only once')
    /** @type {(failure?: { error: unknown }) => void} */
    let stopped = () => {}
    this.#read = new Promise((resolve) => {
      stopped = resolve
    })
    const items = pump(this.#source, this.#format, failingLoudly(this.#source))
    /** @param {IteratorResult<unknown>} step */
    const onStep = (step) => {
      if (step.done) stopped()
      return step
    }
    /** @param {unknown} error */
    const onError = (error) => {
      stopped({ error })
      throw error
    }
    return {
      next: () => items.next().then(onStep, onError),
      async return() {
        await items.return?.().catch(onError)
        return onStep({ done: true, value: undefined })
      },
      [Symbol.asyncIterator]() {
        return this
      },
    }
  }

  async finalText() {
    await this.#finished()
    return this.#attempts()[0]?.answer ?? ''
  }

  async finalChoices() {
    const translation = await this.#finished()
    if (translation && !(translation instanceof ChatTranslation)) throw new TypeError('only chat chunks have choices')
    return translation?.choices.map((choice) => choice.final()) ?? []
  }

  async finalMessage() {
    const translation = await this.#finished()
    if (translation instanceof ResponsesTranslation) throw new TypeError('Responses events end in finalOutput()')
    if (translation instanceof StringTranslation) return messageOf(translation.attempt.pieces())
    if (translation instanceof MessagesTranslation) {
      return { role: 'assistant', content: contentOf(translation.attempt.pieces()) }
    }
    const [first] = await this.finalChoices()
    if (!first) throw new Error('the stream ended without a choice')
    return first.message
  }

  async finalOutput() {
    const translation = await this.#finished()
    if (translation && !(translation instanceof ResponsesTranslation))
      throw new TypeError('only Responses events have output items')
    return translation?.output ?? []
  }

  /** Reads the stream if nothing else does. */
  async #finished() {
    if (!this.#read) for await (const _ of this);
    const failure = await this.#read
    if (failure) throw failure.error
    return this.#format.translation
  }

  #attempts() {
    const { translation } = this.#format
    if (translation instanceof ChatTranslation) return translation.choices.map((choice) => choice.attempt)
    return translation ? [translation.attempt] : []
  }
}

/** @type {(stream: StreamSource<unknown>, options?: GuardStreamOptions) => GuardedStream} */
const guardStream = (stream, options = {}) => new GuardedStream(stream, options)

module.exports = { guardStream }
