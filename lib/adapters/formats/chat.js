// Translates between the chunks of Chat Completions and the core. Each choice is a response of its own.
const { Translation } = require('../translation.js')
const { GuardedChoice } = require('./chat-choice.js')

/** @import { Exchange } from '../exchange.js' */
/** @import { ChatChoice } from '../types' */
/** @typedef {{ choices?: readonly ChatChoice[], id?: string, created?: number, usage?: unknown, error?: unknown }} Chunk */

class ChatTranslation extends Translation {
  /** @type {Map<number, GuardedChoice>} */
  #choices = new Map()
  /** The chunk whose id the reader knows the response by. @type {Chunk | undefined} */
  #first
  /** @type {Chunk | undefined} */
  #last
  #expectedChoices
  #isFollowUp
  #holdsCalls

  /** @param {any} item */
  static reads(item) {
    if (!Array.isArray(item.choices))
      return item.object === 'chat.completion.chunk' || 'usage' in item || 'error' in item
    // The older Completions API has its text in the choice itself.
    return item.choices[0]?.text === undefined || item.choices[0].delta !== undefined
  }

  /**
   * @param {Exchange} exchange
   * @param {ChatTranslation} [previous] that of the attempt before
   */
  constructor(exchange, previous) {
    super(exchange)
    this.#expectedChoices = exchange.asked.choices ?? 1
    this.#holdsCalls = exchange.asked.holdsCalls ?? false
    this.#isFollowUp = previous !== undefined
    if (previous) this.#first = previous.#first
  }

  /** In order. */
  get choices() {
    return [...this.#choices.values()].sort((a, b) => a.index - b.index)
  }

  /** One request carries every choice, so it is aborted only when no healthy one is still to come. */
  get stops() {
    if (!this.attempt.ending) return false
    let runningOn = false
    for (const choice of this.#choices.values()) {
      if (!choice.attempt.ending) return false
      runningOn ||= choice.runningOn
    }
    return runningOn && this.#choices.size >= this.#expectedChoices
  }

  /** @param {Chunk} chunk */
  push(chunk) {
    if (chunk.error) this.abandon()
    else this.#last = chunk
    if (!this.#first?.id) this.#first = chunk
    if (chunk.usage) this.usage = chunk.usage
    const given = Array.isArray(chunk.choices) ? chunk.choices : []
    let choices = given
    let ends = false
    for (let at = 0; at < given.length; at++) {
      const guarded = this.#choice(given[at].index ?? 0)
      const cleaned = guarded.push(given[at])
      if (cleaned !== given[at]) choices = choices.with(at, cleaned)
      if (this.#holdsCalls && guarded.hasCall && !guarded.attempt.ending) this.hold()
      ends ||= guarded.attempt.ending !== undefined
    }
    const isSame = choices === given && !this.#isFollowUp && !this.attempt.notice
    if (isSame && !ends && this.isClear) return true
    if (isSame) this.send(chunk)
    else this.#sendChanged(chunk, choices.filter(Boolean))
    if (ends && this.choices.every(({ attempt }) => attempt.ending)) this.flush()
    return false
  }

  cut() {
    this.flush()
  }

  abandon() {
    const held = this.choices.flatMap((choice) => choice.abandon() ?? [])
    if (held.length > 0) this.#sendOwn(held)
    this.end('failed')
  }

  breakOff() {
    const { usage: _, ...envelope } = this.#last ?? this.#first ?? {}
    this.push({ ...envelope, choices: [{ index: 0, delta: {}, finish_reason: 'length' }] })
  }

  sendEnd() {
    this.usage = undefined
    this.#sendOwn([{ index: 0, delta: {}, finish_reason: 'length' }])
  }

  /** @param {Chunk} chunk */
  write(chunk) {
    const refuses = (/** @type {ChatChoice} */ choice) => this.#choice(choice.index ?? 0).attempt.refused.length > 0
    const hasCall = (/** @type {ChatChoice} */ { delta }) => delta?.tool_calls || delta?.function_call
    if (!this.#holdsCalls || !chunk.choices?.some((choice) => hasCall(choice) && refuses(choice))) {
      return super.write(chunk)
    }
    const choices = chunk.choices.map((it) => (refuses(it) ? this.#choice(it.index ?? 0).withoutRefused(it) : it))
    if (chunk.usage || choices.some(saysSomething)) super.write({ ...chunk, choices })
  }

  /** @type {(chunk: Chunk, choices: ChatChoice[]) => void} */
  #sendChanged(chunk, choices) {
    if (chunk.error) return this.send(chunk)
    const changed = { ...chunk, choices }
    if (this.#isFollowUp) Object.assign(changed, { id: this.#first?.id, created: this.#first?.created })
    if (this.attempt.notice) delete changed.usage
    else if (this.exchange.usage && (chunk.usage || choices.some((choice) => choice.finish_reason))) {
      changed.usage = this.exchange.withEarlierUsage(this.usage)
    }
    if (choices.length > 0 || changed.usage) this.send(changed)
  }

  /** A further chunk of the same response, which must not report the usage a second time. @param {ChatChoice[]} choices */
  #sendOwn(choices) {
    const { usage: _, ...envelope } = this.#last ?? {}
    this.#sendChanged(envelope, choices)
  }

  /** @param {number} index */
  #choice(index) {
    let choice = this.#choices.get(index)
    if (!choice) {
      const attempt = this.#choices.size === 0 ? this.attempt : this.exchange.begin('streamed')
      choice = new GuardedChoice(index, attempt, !this.#holdsCalls)
      this.#choices.set(index, choice)
      this.#expectedChoices = Math.max(this.#expectedChoices, index + 1)
    }
    return choice
  }
}

/** @param {ChatChoice} choice */
const saysSomething = ({ delta = {}, finish_reason }) => Boolean(finish_reason) || Object.values(delta).some(Boolean)

exports.ChatTranslation = ChatTranslation
