// `guardStream`: the guard over an OpenAI-compatible chat stream. `types.d.ts` documents it.
const { readOptions, requireObject } = require('./block.js')
const { GuardedChoice } = require('./chat-choice.js')

/** @import { ChatChoice, ChatChunk, ChatSource, GuardStreamOptions } from './types' */

class GuardedStream {
  /** @type {Map<number, GuardedChoice>} */
  #choices = new Map()
  /** Settles when reading has stopped. @type {Promise<{ error: unknown } | undefined> | undefined} */
  #read
  #source
  #chunks
  #expectedChoices
  #setup

  /**
   * @param {ChatSource<ChatChunk>} source
   * @param {GuardStreamOptions} options
   */
  constructor(source, options) {
    if (typeof source?.[Symbol.asyncIterator] !== 'function') {
      throw new TypeError('stream must be an async iterable of chat chunks: await a request made with `stream: true`')
    }
    const { n = 1, ...shared } = requireObject(options)
    if (!Number.isInteger(n) || n < 1) throw new RangeError('n must be a whole number from 1 up')
    this.#setup = readOptions(shared)
    this.#expectedChoices = n
    this.#source = source
    // At once, because `chat.completions.stream()` drops the chunks that come before it has a reader.
    const iterator = source[Symbol.asyncIterator]()
    this.#chunks = { [Symbol.asyncIterator]: () => iterator }
  }

  get loop() {
    return this.#inOrder().find((choice) => choice.loop)?.loop ?? null
  }

  async *[Symbol.asyncIterator]() {
    if (this.#read) throw new Error('a guarded stream can be read only once')
    /** @type {{ error: unknown } | undefined} */
    let failure
    let stopped = () => {}
    this.#read = new Promise((resolve) => {
      stopped = () => resolve(failure)
    })
    /** @type {ChatChunk | undefined} */
    let last
    try {
      try {
        for await (last of this.#chunks) {
          const chunk = this.#clean(last)
          const aborts = this.#onlyLoopsRemain()
          if (aborts) this.#source.controller?.abort()
          if (chunk) yield chunk
          if (aborts) break
        }
      } catch (error) {
        failure = { error }
      }
      const held = this.#flush()
      if (held.length > 0) yield withChoices(last, held)
      if (failure) throw failure.error
    } finally {
      stopped()
      // The reader may have left early, and the final message needs the held text too.
      this.#flush()
    }
  }

  async finalChoices() {
    if (!this.#read) for await (const _ of this);
    const failure = await this.#read
    if (failure) throw failure.error
    return this.#inOrder().map((choice) => choice.final())
  }

  async finalMessage() {
    const [first] = await this.finalChoices()
    if (!first) throw new Error('the stream ended without a choice')
    return first.message
  }

  /**
   * Returns nothing for a chunk that holds only choices that were cut before.
   * @param {ChatChunk} chunk
   */
  #clean(chunk) {
    if (!Array.isArray(chunk?.choices)) return chunk
    const choices = []
    let changed = false
    for (const choice of chunk.choices) {
      const cleaned = this.#choice(choice.index ?? 0).push(choice)
      if (cleaned) choices.push(cleaned)
      changed ||= cleaned !== choice
    }
    if (!changed) return chunk
    return choices.length > 0 || chunk.usage ? { ...chunk, choices } : undefined
  }

  /** @param {number} index */
  #choice(index) {
    let choice = this.#choices.get(index)
    if (!choice) {
      choice = new GuardedChoice(index, this.#setup)
      this.#choices.set(index, choice)
      this.#expectedChoices = Math.max(this.#expectedChoices, index + 1)
    }
    return choice
  }

  /** One request carries every choice, so it is aborted only when no healthy one is still to come. */
  #onlyLoopsRemain() {
    let runningOn = false
    for (const choice of this.#choices.values()) {
      if (!choice.finishReason) return false
      runningOn ||= choice.runningOn
    }
    return runningOn && this.#choices.size >= this.#expectedChoices
  }

  #flush() {
    return this.#inOrder().flatMap((choice) => choice.flush() ?? [])
  }

  #inOrder() {
    return [...this.#choices].sort(([a], [b]) => a - b).map(([, choice]) => choice)
  }
}

/**
 * A further chunk of the same response, which must not report the usage a second time.
 * @param {ChatChunk | undefined} chunk
 * @param {ChatChoice[]} choices
 */
function withChoices(chunk, choices) {
  const { usage: _, ...envelope } = chunk ?? {}
  return { ...envelope, choices }
}

/** @type {(stream: ChatSource<ChatChunk>, options?: GuardStreamOptions) => GuardedStream} */
const guardStream = (stream, options = {}) => new GuardedStream(stream, options)

module.exports = { guardStream }
