// One choice of a Chat Completions stream: cleans its deltas and builds its message.
const { joined } = require('../blocks.js')

/** @import { Ending } from '../../addon' */
/** @import { Attempt } from '../attempt.js' */
/** @import { CallBlock, Piece, TextBlock } from '../blocks.js' */
/** @import { ChatChoice, ChatDelta, FinalChoice, FinalMessage, ToolCallDelta } from '../types' */
/** @typedef {typeof FIELDS[number]} Field */

/** DeepSeek streams its reasoning in the first; vLLM and OpenRouter use the second. */
const FIELDS = /** @type {const} */ (['reasoning_content', 'reasoning', 'content'])
/** The source of the one call of the older format. */
const FUNCTION_CALL = 'function_call'

/** @type {Record<string, Ending | undefined>} */
const ENDINGS = { stop: 'stop', tool_calls: 'stop', function_call: 'stop', length: 'token-limit' }

/** Whether a delta or a message holds output that is neither text nor a call. @param {any} delta */
const hasOtherOutput = ({ refusal, audio, images, content }) =>
  Boolean(refusal || audio || images?.length || Array.isArray(content))

class GuardedChoice {
  /** Why the choice ended, for the reader. @type {string | null} */
  finishReason = null
  /** Whether the provider is still writing a choice that was cut. */
  runningOn = false
  /** The call that each piece of a delta belongs to. @type {WeakMap<object, CallBlock>} */
  #callOf = new WeakMap()
  /** The latest call under each index. @type {Map<unknown, CallBlock>} */
  #callAt = new Map()
  /** @type {Record<Field, TextBlock | undefined>} */
  #open = { reasoning_content: undefined, reasoning: undefined, content: undefined }
  /** Reasoning that stood in `content`, and has yet to go out. */
  #thought = ''
  #answerBegan = false
  #refusal = ''
  #showsCalls

  /**
   * @param {number} index
   * @param {Attempt} attempt
   * @param {boolean} showsCalls whether the reader gets a call before it has been judged
   */
  constructor(index, attempt, showsCalls) {
    this.index = index
    this.attempt = attempt
    this.#showsCalls = showsCalls
  }

  get hasCall() {
    return this.#callAt.size > 0
  }

  /**
   * Returns the choice itself if it is clean, a cleaned copy, or nothing once the guard has ended it.
   * @param {ChatChoice} choice
   * @returns {ChatChoice | undefined}
   */
  push(choice) {
    const { attempt } = this
    const given = choice.finish_reason
    if (given) this.runningOn = false
    if (attempt.ending === 'cut' || attempt.notice || attempt.stop) return undefined
    let delta = this.#clean(choice.delta ?? {})
    const { stops } = attempt
    if (!given && !stops) return delta === choice.delta || !choice.delta ? choice : { ...choice, delta }

    attempt.stands ||= Boolean(given && !ENDINGS[given])
    delta = this.#addHeld(delta)
    attempt.end(stops ? 'cut' : (ENDINGS[given ?? ''] ?? 'stop'))
    this.runningOn = !given
    this.finishReason = attempt.notice ? null : this.reasonOfStop(given)
    const isSame = this.finishReason === given && (choice.delta ? delta === choice.delta : isEmpty(delta))
    return isSame ? choice : { ...choice, delta, finish_reason: this.finishReason }
  }

  /**
   * A cut ends in `length`, as the loop would have, so code that handles an unfinished answer handles this one.
   * @param {string | null} [given]
   */
  reasonOfStop(given = null) {
    const { stop, refused, calls } = this.attempt
    if (!stop) return given
    // A reader who has seen a refused call must not be told to run what they saw.
    if (stop === 'length' || (this.#showsCalls && refused.length > 0)) return 'length'
    return calls[0].source === FUNCTION_CALL ? FUNCTION_CALL : 'tool_calls'
  }

  /**
   * Ends a choice that the stream left open. Returns a choice with the held text, if there is any.
   * @returns {ChatChoice | undefined}
   */
  abandon() {
    const delta = this.#addHeld({})
    this.attempt.end('failed')
    return isEmpty(delta) ? undefined : { index: this.index, delta, finish_reason: null }
  }

  /**
   * A choice that was held, without the refused calls and with the others numbered from 0.
   * @param {ChatChoice} choice
   * @returns {ChatChoice}
   */
  withoutRefused(choice) {
    const { tool_calls, function_call, ...delta } = choice.delta ?? {}
    const runs = this.attempt.calls.filter((call) => !call.refusal)
    const pieces = (tool_calls ?? []).flatMap((piece) => {
      const index = runs.indexOf(/** @type {CallBlock} */ (this.#callOf.get(piece)))
      return index < 0 ? [] : { ...piece, index }
    })
    const keepsOlder = function_call && !this.#callAt.get(FUNCTION_CALL)?.refusal
    return {
      ...choice,
      delta: { ...delta, ...(pieces[0] && { tool_calls: pieces }), ...(keepsOlder && { function_call }) },
    }
  }

  /** @returns {FinalChoice} */
  final() {
    const { loop, leaks, refused, texts } = this.attempt
    const fields = texts.map((block) => block.source)
    const message = { ...messageOf(this.attempt.pieces(), fields), ...(this.#refusal && { refusal: this.#refusal }) }
    return { index: this.index, message, finish_reason: this.finishReason, loop, leaks, refused }
  }

  /** @param {ChatDelta} original */
  #clean(original) {
    const { reasoning_content, reasoning, content, tool_calls, function_call, refusal } = original
    let delta = original
    if (reasoning_content) delta = this.#guard(delta, 'reasoning_content', reasoning_content)
    if (reasoning) delta = this.#guard(delta, 'reasoning', reasoning)
    const hasOlderCall = function_call?.name || function_call?.arguments
    if (!this.#answerBegan && (content || tool_calls?.length || hasOlderCall)) {
      // Held reasoning must come out before the answer starts.
      delta = this.#addHeld(delta)
      this.#answerBegan = true
    }
    if (content) delta = this.#addThought(this.#guard(delta, 'content', content))
    if (refusal) this.#refusal += refusal
    if (hasOtherOutput(original)) this.attempt.stands = true
    if (hasOlderCall) this.#pushCall(FUNCTION_CALL, { function: function_call })
    if (tool_calls) for (const piece of tool_calls) this.#pushCall(piece.index, piece)
    return delta
  }

  /** @type {(delta: ChatDelta, field: Field, text: unknown) => ChatDelta} */
  #guard(delta, field, text) {
    if (typeof text !== 'string') return delta
    const shown = (this.#open[field] ?? this.#openText(field)).push(text)
    return shown === text ? delta : { ...delta, [field]: shown }
  }

  /** @param {Field} field */
  #openText(field) {
    const block = this.attempt.openText(field === 'content' ? 'text' : 'reasoning', field)
    block.onThought((text) => {
      this.#thought += text
    })
    this.#open[field] = block
    return block
  }

  /** Closes the open blocks. @param {ChatDelta} delta */
  #addHeld(delta) {
    for (const field of FIELDS) {
      const held = this.#open[field]?.close()
      this.#open[field] = undefined
      if (held) delta = { ...delta, [field]: (delta[field] ?? '') + held }
    }
    return this.#addThought(delta)
  }

  /** @param {ChatDelta} delta */
  #addThought(delta) {
    if (!this.#thought) return delta
    const reasoning_content = (delta.reasoning_content ?? '') + this.#thought
    this.#thought = ''
    return { ...delta, reasoning_content }
  }

  /** @type {(key: unknown, piece: ToolCallDelta) => void} */
  #pushCall(key, piece) {
    const { index: _, id, type: __, function: named, ...extras } = piece
    let call = this.#callAt.get(key)
    // Some gateways give every call the same index, or none: a name under a new id then starts the next one.
    if (!call || (id && named?.name && call.id && call.id !== id)) {
      call = this.attempt.openCall(key === FUNCTION_CALL ? key : {})
      this.#callAt.set(key, call)
    }
    if (key !== FUNCTION_CALL) Object.assign(call.source, extras)
    if (!this.#showsCalls) this.#callOf.set(piece, call)
    call.identify(id, named?.name)
    if (typeof named?.arguments === 'string') call.push(named.arguments)
  }
}

/** @param {object} delta */
const isEmpty = (delta) => Object.keys(delta).length === 0

/**
 * @param {Piece[]} pieces a text's source is its field, and a call's is its other fields
 * @param {unknown[]} [fields] those that the provider wrote in
 * @returns {FinalMessage}
 */
function messageOf(pieces, fields = []) {
  /** @type {FinalMessage} */
  const message = { role: 'assistant', content: joined(pieces, 'text') }
  for (const { kind, text, source, id = '', name = '' } of pieces) {
    if (kind === 'reasoning' && text) {
      const field = source === 'reasoning' ? 'reasoning' : 'reasoning_content'
      message[field] = (message[field] ?? '') + text
    } else if (kind === 'call') {
      const named = { name, arguments: text }
      message.content ||= null
      if (source === FUNCTION_CALL) message.function_call = named
      else message.tool_calls = [...(message.tool_calls ?? []), { id, type: 'function', function: named, ...source }]
    }
  }
  // DeepSeek refuses a call that comes back without the field, however little is left in it.
  if (message.tool_calls && fields.includes('reasoning_content')) message.reasoning_content ??= ''
  return message
}

exports.ENDINGS = ENDINGS
exports.FIELDS = FIELDS
exports.FUNCTION_CALL = FUNCTION_CALL
exports.GuardedChoice = GuardedChoice
exports.hasOtherOutput = hasOtherOutput
exports.messageOf = messageOf
