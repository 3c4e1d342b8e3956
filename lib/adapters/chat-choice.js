// One choice of an OpenAI-compatible chat stream: cleans its deltas and builds its message.
const { Block } = require('./block.js')

/** @import { Setup } from './block' */
/** @import { ChatChoice, ChatDelta, FinalChoice, FinalMessage, ToolCallDelta } from './types' */
/** @typedef {typeof FIELDS[number]} Field */

/** DeepSeek streams its reasoning in the first; vLLM and OpenRouter use the second. */
const FIELDS = /** @type {const} */ (['reasoning_content', 'reasoning', 'content'])

class GuardedChoice {
  /** Why the choice ended, for the reader. @type {string | null} */
  finishReason = null
  /** Whether the provider is still writing a choice that was cut. */
  runningOn = false
  /** Each field's blocks; only the last can be open. @type {Partial<Record<Field, Block[]>>} */
  #blocks = {}
  /** The format never says where a call ends, so one counts as open until the choice does. */
  #callIsOpen = false
  #answerBegan = false
  /** @type {Map<unknown, NonNullable<FinalMessage['tool_calls']>[number]>} */
  #calls = new Map()
  #refusal = ''
  #cut = false
  #index
  #setup

  /**
   * @param {number} index
   * @param {Setup} setup
   */
  constructor(index, setup) {
    this.#index = index
    this.#setup = setup
  }

  /**
   * Returns the choice itself if it is clean, a cleaned copy, or nothing once it has been cut.
   * @param {ChatChoice} choice
   * @returns {ChatChoice | undefined}
   */
  push(choice) {
    if (choice.finish_reason) this.runningOn = false
    if (this.#cut) return undefined
    const original = choice.delta ?? {}
    this.#collect(original)
    // Held reasoning must come out before the answer starts.
    const endsReasoning = !this.#answerBegan && (this.#callIsOpen || Boolean(original.content))
    this.#answerBegan ||= endsReasoning

    let delta = original
    for (const field of FIELDS) {
      const ends = Boolean(choice.finish_reason) || (endsReasoning && field !== 'content')
      const text = original[field]
      const written = typeof text === 'string' ? text : ''
      const shown = this.#guardField(field, written, ends)
      if (shown !== written) delta = { ...delta, [field]: shown }
    }
    if (this.#cut) {
      this.runningOn = true
      // What the loop would have ended in, so code that handles an unfinished answer handles this one.
      this.finishReason = 'length'
      return { ...choice, delta: this.#addHeld(delta), finish_reason: this.finishReason }
    }
    this.finishReason = choice.finish_reason || this.finishReason
    return delta === original ? choice : { ...choice, delta }
  }

  /**
   * Ends a choice that the stream left open. Returns a choice with the held text, if there is any.
   * @returns {ChatChoice | undefined}
   */
  flush() {
    const delta = this.#addHeld({})
    return Object.keys(delta).length > 0 ? { index: this.#index, delta, finish_reason: null } : undefined
  }

  get loop() {
    return this.#allBlocks().find((block) => block.loop)?.loop ?? null
  }

  /** @returns {FinalChoice} */
  final() {
    const [reasoning_content, reasoning, content] = FIELDS.map((field) =>
      (this.#blocks[field] ?? []).reduce((text, block) => text + block.text, ''),
    )
    const tool_calls = [...this.#calls.values()]
    /** @type {FinalMessage} */
    const message = {
      role: 'assistant',
      content: content || (tool_calls.length > 0 ? null : ''),
      ...(reasoning_content && { reasoning_content }),
      ...(reasoning && { reasoning }),
      ...(this.#refusal && { refusal: this.#refusal }),
      ...(tool_calls.length > 0 && { tool_calls }),
    }
    const leaks = this.#allBlocks().flatMap((block) => block.leak ?? [])
    return { index: this.#index, message, finish_reason: this.finishReason, loop: this.loop, leaks }
  }

  /**
   * @param {Field} field
   * @param {string} text
   * @param {boolean} ends
   */
  #guardField(field, text, ends) {
    let block = this.#blocks[field]?.at(-1)
    if (!block || block.ended) {
      if (!text) return ''
      block = new Block(field === 'content' ? 'text' : 'reasoning', this.#setup)
      this.#blocks[field] = [...(this.#blocks[field] ?? []), block]
    }
    if (ends && !this.#callIsOpen) return block.end(text)
    const shown = text && block.push(text, this.#callIsOpen)
    this.#cut ||= block.ended
    return ends ? shown + block.end() : shown
  }

  /** @param {ChatDelta} delta */
  #addHeld(delta) {
    const result = { ...delta }
    for (const field of FIELDS) {
      const held = this.#blocks[field]?.at(-1)?.end()
      if (held) result[field] = (delta[field] ?? '') + held
    }
    return result
  }

  /** @param {ChatDelta} delta */
  #collect({ tool_calls, function_call, refusal }) {
    if (refusal) this.#refusal += refusal
    if (function_call) this.#callIsOpen = true
    if (tool_calls) for (const call of tool_calls) this.#collectCall(call)
  }

  /** @param {ToolCallDelta} delta */
  #collectCall({ index, id, type: _, function: piece, ...extras }) {
    this.#callIsOpen = true
    // Some gateways number no calls: a new id then starts the next one.
    const key = index ?? (id || [...this.#calls.keys()].at(-1))
    const call = this.#calls.get(key) ?? { id: '', type: 'function', function: { name: '', arguments: '' } }
    this.#calls.set(key, Object.assign(call, extras))
    call.id ||= id ?? ''
    call.function.name ||= piece?.name ?? ''
    call.function.arguments += piece?.arguments ?? ''
  }

  #allBlocks() {
    return FIELDS.flatMap((field) => this.#blocks[field] ?? [])
  }
}

exports.GuardedChoice = GuardedChoice
