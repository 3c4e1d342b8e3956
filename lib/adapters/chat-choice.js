// One choice of an OpenAI-compatible chat stream: cleans its deltas and builds its message.
const { Block } = require('./block.js')

/** @import { Setup } from './block' */
/** @import { ChatChoice, ChatDelta, FinalChoice, FinalMessage, FunctionDelta, ToolCallDelta } from './types' */
/** @typedef {NonNullable<FinalMessage['tool_calls']>[number]} ToolCall */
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
  /** @type {ToolCall[]} */
  #calls = []
  /** The latest call under each index. @type {Map<number | undefined, ToolCall>} */
  #callAt = new Map()
  /** The one call of the older format. @type {FinalMessage['function_call']} */
  #functionCall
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
      if (!written && !ends) continue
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
    /** @type {FinalMessage} */
    const message = {
      role: 'assistant',
      content: content || (this.#callIsOpen ? null : ''),
      ...(reasoning_content && { reasoning_content }),
      ...(reasoning && { reasoning }),
      ...(this.#refusal && { refusal: this.#refusal }),
      ...(this.#calls.length > 0 && { tool_calls: this.#calls }),
      ...(this.#functionCall && { function_call: this.#functionCall }),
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
    const shown = block.push(text, this.#callIsOpen)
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
    if (function_call?.name || function_call?.arguments) {
      this.#callIsOpen = true
      this.#functionCall = extended(this.#functionCall, function_call)
    }
    if (tool_calls) for (const call of tool_calls) this.#collectCall(call)
  }

  /** @param {ToolCallDelta} delta */
  #collectCall({ index, id, type: _, function: piece, ...extras }) {
    this.#callIsOpen = true
    let call = this.#callAt.get(index)
    // Some gateways give every call the same index, or none: a name under a new id then starts the next one.
    if (!call || (id && piece?.name && call.id && call.id !== id)) {
      call = { id: '', type: 'function', function: extended() }
      this.#calls.push(call)
      this.#callAt.set(index, call)
    }
    Object.assign(call, extras, { id: call.id || id || '', function: extended(call.function, piece) })
  }

  #allBlocks() {
    return FIELDS.flatMap((field) => this.#blocks[field] ?? [])
  }
}

/**
 * @param {ToolCall['function']} [soFar]
 * @param {FunctionDelta | null} [piece]
 */
function extended(soFar = { name: '', arguments: '' }, piece = null) {
  return { name: soFar.name || piece?.name || '', arguments: soFar.arguments + (piece?.arguments ?? '') }
}

exports.GuardedChoice = GuardedChoice
