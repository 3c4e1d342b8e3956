// Translates between the stream parts of one model call in the Vercel AI SDK and the core.
const { isBlank } = require('../blocks.js')
const { Slot, Translation } = require('../translation.js')

/** @import { Ending } from '../../addon' */
/** @import { Attempt } from '../attempt.js' */
/** @import { CallBlock, TextBlock } from '../blocks.js' */
/** @import { Exchange } from '../exchange.js' */

/**
 * The fields used here of a stream, content or prompt part.
 * @typedef {object} Part
 * @property {string} type
 * @property {string} [id]
 * @property {string} [toolCallId]
 * @property {string} [toolName]
 * @property {string} [input]
 * @property {boolean} [providerExecuted]
 * @property {string} [delta]
 * @property {string} [text]
 * @property {any} [finishReason]
 * @property {any} [output]
 * @property {Record<string, any>} [providerMetadata]
 * @property {Record<string, any>} [providerOptions]
 */

/** @type {Record<string, Ending | undefined>} */
const ENDINGS = { stop: 'stop', 'tool-calls': 'stop', length: 'token-limit' }

/** Version 2 of the specification gives the reason as a string. @param {any} finishReason */
const endingOf = (finishReason) => ENDINGS[finishReason?.unified ?? finishReason]

class TextSlot extends Slot {
  streamedLength = 0
  /** The SDK keeps a block's last metadata. @type {Part['providerMetadata']} */
  providerMetadata
  /** The length of the reasoning that is made of a leading `<thinking>`, once that has started. @type {number | undefined} */
  thoughtLength

  /**
   * @param {string | undefined} id
   * @param {TextBlock} block
   */
  constructor(id, block) {
    super()
    this.id = id
    this.block = block
  }
}

class PartTranslation extends Translation {
  /** By kind, since a text and a reasoning block may share an id. @type {Record<'text' | 'reasoning', Map<unknown, TextSlot>>} */
  #open = { reasoning: new Map(), text: new Map() }
  /** The calls whose `tool-call` part has not come. @type {Map<unknown, CallBlock>} */
  #openCalls = new Map()
  /** The call of each `tool-call` part that is held. @type {Map<Part, CallBlock>} */
  #heldCalls = new Map()
  #specification

  /**
   * @param {Exchange} exchange
   * @param {string} specification the model's `specificationVersion`
   */
  constructor(exchange, specification) {
    super(exchange)
    this.#specification = specification
  }

  /** @param {Part} part */
  push(part) {
    if (this.attempt.ending || part.providerExecuted) {
      this.send(part)
      return false
    }
    switch (part.type) {
      case 'text-delta':
      case 'reasoning-delta':
        return this.#pushDelta(this.#slotOf(part), part)
      case 'text-start':
      case 'reasoning-start':
        this.send(part, this.#slotOf(part))
        break
      case 'text-end':
      case 'reasoning-end':
        this.#close(this.#slotOf(part), part)
        break
      case 'finish':
        this.end(endingOf(part.finishReason) ?? 'stop')
        this.send(report(part, this.attempt))
        break
      default:
        this.#pushOther(part)
        this.send(part)
    }
    return false
  }

  /** `length` is what the loop would have ended in. The provider counts tokens only at the end, so usage is unknown. */
  cut() {
    // Some providers give their `tool-call` parts only at the end, which will not come now.
    for (const call of this.#openCalls.values()) {
      const { id, toolName, providerMetadata } = call.source
      const part = { type: 'tool-call', toolCallId: id, toolName, input: call.arrived, providerMetadata }
      this.#holdCall(part, call)
      if (!call.source.hasEnded) this.send({ type: 'tool-input-end', id })
      this.send(part)
    }
    this.end('cut')
    const reason = this.attempt.calls.length > 0 ? 'tool-calls' : 'length'
    const finish =
      this.#specification === 'v2'
        ? { finishReason: reason, usage: {} }
        : { finishReason: { unified: reason, raw: 'repetition-loop' }, usage: { inputTokens: {}, outputTokens: {} } }
    this.send(report({ type: 'finish', ...finish }, this.attempt))
  }

  /** @param {Part} part */
  write(part) {
    const call = this.#heldCalls.size > 0 ? this.#heldCalls.get(part) : undefined
    super.write(call ? disarmed(part, call) : part)
  }

  /** @param {Part} part */
  #pushOther(part) {
    const id = part.toolCallId ?? part.id
    let call = this.#openCalls.get(id)
    if (part.type === 'tool-input-delta') call?.push(part.delta ?? '')
    else if (part.type === 'tool-input-end' && call) call.source.hasEnded = true
    else if (part.type === 'tool-input-start') this.#openCalls.set(id, this.#openCall(id, part))
    else if (part.type === 'tool-call') {
      call ??= this.#openCall(id, part)
      this.#openCalls.delete(id)
      if (!call.arrived) call.push(part.input ?? '')
      call.close()
      // The SDK runs a call as soon as it sees it, and a sound one need not wait.
      if (!call.isSound || call.part?.isHeld) this.#holdCall(part, call)
    }
  }

  /** @type {(id: string | undefined, part: Part) => CallBlock} */
  #openCall(id, part) {
    return this.attempt.openCall({ ...part }).identify(id, part.toolName)
  }

  /** @type {(part: Part, call: CallBlock) => void} */
  #holdCall(part, call) {
    this.#heldCalls.set(part, call)
    this.hold()
  }

  /** @param {Part} part */
  #slotOf({ type, id, providerMetadata }) {
    const kind = type.startsWith('text') ? 'text' : 'reasoning'
    const slot = this.#open[kind].get(id) ?? this.#openSlot(kind, id)
    if (providerMetadata) slot.providerMetadata = providerMetadata
    return slot
  }

  /** @type {(kind: 'text' | 'reasoning', id?: string) => TextSlot} */
  #openSlot(kind, id) {
    const slot = new TextSlot(id, this.attempt.openText(kind))
    // The SDK orders blocks by their starts, and reasoning may yet be found in this one.
    if (kind === 'text') slot.hide().block.onThought((text) => this.#showThought(slot, text))
    this.#open[kind].set(id, slot)
    return slot
  }

  /** @type {(slot: TextSlot, part: Part) => boolean} */
  #pushDelta(slot, part) {
    const delta = slot.block.push(part.delta ?? '')
    slot.streamedLength += delta.length
    if (slot.unsent && !isBlank(delta)) this.reveal(slot)
    if (delta === part.delta && !slot.unsent && this.isClear) return true
    if (delta === part.delta) this.send(part, slot)
    else if (delta || part.providerMetadata) this.send({ ...part, delta }, slot)
    return false
  }

  /** @type {(slot: TextSlot, delta: string) => void} */
  #showThought(slot, delta) {
    const id = `${slot.id}-thinking`
    if (slot.thoughtLength === undefined) this.send({ type: 'reasoning-start', id })
    slot.thoughtLength = (slot.thoughtLength ?? 0) + delta.length
    this.send({ type: 'reasoning-delta', id, delta })
  }

  /** @type {(slot: TextSlot, end: Part) => void} */
  #close(slot, end) {
    const { id, block } = slot
    this.#open[block.kind].delete(id)
    const delta = block.close()
    if (slot.thoughtLength !== undefined) {
      const hasLooped = block.loops[0]?.kind === 'reasoning'
      const note = hasLooped && { streamGuard: { kept: block.thought, streamedLength: slot.thoughtLength } }
      this.send({ type: 'reasoning-end', id: `${id}-thinking`, ...(note && { providerMetadata: note }) })
    }
    this.reveal(slot)
    if (delta) this.send({ type: `${block.kind}-delta`, id, delta })
    if (!block.isEdited) return this.send(end)
    const note = { kept: block.kept, streamedLength: slot.streamedLength + delta.length }
    const hasLoop = block.loops.some(({ kind }) => kind === block.kind)
    const providerMetadata = { ...unsigned(slot.providerMetadata), ...(hasLoop && { streamGuard: note }) }
    this.send(hasLoop || slot.providerMetadata ? { ...end, providerMetadata } : end)
  }

  /** @param {Ending} ending */
  end(ending) {
    const open = Object.values(this.#open).flatMap((slots) => [...slots.values()])
    for (const slot of open) this.#close(slot, { type: `${slot.block.kind}-end`, id: slot.id })
    super.end(ending)
  }
}

/**
 * A refused call gets the reason in place of its input. That is no JSON, so the SDK runs nothing, stores no arguments,
 * and gives the model the reason as the call's error.
 * @type {(part: Part, call: CallBlock) => Part}
 */
function disarmed(part, { refusal }) {
  return refusal ? { ...part, input: refusal.reason ?? refusal.rule } : part
}

/**
 * The metadata of an edited block, without a provider's signature of what it said before.
 * @param {Part['providerMetadata']} metadata
 */
function unsigned(metadata = {}) {
  return Object.fromEntries(Object.entries(metadata).map(([provider, { signature: _, ...rest }]) => [provider, rest]))
}

/**
 * Adds what was found to the provider metadata of a result or a finish part.
 * @template {object} Result
 * @param {Result & { providerMetadata?: object, finishReason?: any }} result
 * @param {Attempt} attempt
 * @param {string} [text]
 * @returns {Result}
 */
function report(result, { loop, leaks, refused, answer }, text = answer) {
  if (!loop && leaks.length === 0 && refused.length === 0) return result
  const reported = {
    ...result,
    providerMetadata: { ...result.providerMetadata, streamGuard: { text, loop, leaks, refused } },
  }
  // After any other reason, the SDK neither runs the sound calls nor tells the model about the refused one.
  if (!refused.some(({ reason }) => reason)) return reported
  const { finishReason } = result
  return {
    ...reported,
    finishReason: finishReason?.unified ? { ...finishReason, unified: 'tool-calls' } : 'tool-calls',
  }
}

exports.PartTranslation = PartTranslation
exports.disarmed = disarmed
exports.endingOf = endingOf
exports.report = report
exports.unsigned = unsigned
