// Translates between the events of the Messages API and the core. Blocks are numbered afresh, since the guard adds
// some and leaves others out.
const { CallBlock, isBlank, TextBlock } = require('../blocks.js')
const { parsed } = require('../json.js')
const { Slot, Translation } = require('../translation.js')

/** @import { Ending } from '../../addon' */
/** @import { OtherBlock, Piece } from '../blocks.js' */
/** @import { Exchange } from '../exchange.js' */

/** @type {Record<string, Ending | undefined>} */
const ENDINGS = { end_turn: 'stop', tool_use: 'stop', max_tokens: 'token-limit' }
const STOP_REASONS = { length: 'max_tokens', calls: 'tool_use' }
/** The types of block after which the model can be asked again. The others are the work of the provider's own tools. */
const ORDINARY = ['text', 'thinking', 'redacted_thinking', 'tool_use']

/** @type {(kind: 'text' | 'reasoning', text: string) => object} */
const deltaOf = (kind, text) => ({
  type: 'content_block_delta',
  index: -1,
  delta: kind === 'text' ? { type: 'text_delta', text } : { type: 'thinking_delta', thinking: text },
})
const STOP = { type: 'content_block_stop', index: -1 }

class BlockSlot extends Slot {
  /** The block of reasoning that is made of a leading `<thinking>`, while it is open. @type {Slot | undefined} */
  thought
  /** The end of that reasoning, if it was held until the answer had begun. */
  lateThought = ''
  /** The input of one of the provider's own tools. */
  json = ''

  /** @param {TextBlock | CallBlock | OtherBlock} block */
  constructor(block) {
    super(block)
    this.block = block
    this.text = block instanceof TextBlock ? block : undefined
  }
}

class MessagesTranslation extends Translation {
  /** By the provider's index. @type {Map<number, BlockSlot>} */
  #slots = new Map()
  /** How many blocks the reader has. */
  #written = 0
  /** The stop of a text block waits for the next event, so that a follow-up can carry on in the same block. @type {any} */
  #waitingStop
  #mayCarryOn = false
  #isFollowUp

  /** @param {any} item */
  static reads = (item) => /^(message_|content_block_|ping$)/.test(item.type)

  /**
   * @param {Exchange} exchange
   * @param {MessagesTranslation} [previous] that of the attempt before
   */
  constructor(exchange, previous) {
    super(exchange)
    this.#isFollowUp = previous !== undefined
    if (!previous) return
    this.#written = previous.#written
    this.#waitingStop = previous.#waitingStop
    this.#mayCarryOn = true
  }

  /** @param {any} event */
  push(event) {
    const slot = this.#slots.get(event.index)
    if (this.attempt.ending) {
      if (!this.attempt.notice) this.send(event)
    } else if (event.type === 'content_block_delta' && slot) return this.#pushDelta(slot, event)
    else if (event.type === 'content_block_start') this.#open(event)
    else if (event.type === 'content_block_stop' && slot) this.#stop(slot, event)
    else this.#pushOther(event)
    return false
  }

  /** @param {unknown} [usage] */
  sendEnd(usage) {
    const total = { output_tokens: 0, ...this.exchange.withEarlierUsage(usage) }
    const delta = { stop_reason: STOP_REASONS[this.attempt.stop ?? 'length'], stop_sequence: null }
    this.send({ type: 'message_delta', delta, usage: total })
    this.send({ type: 'message_stop' })
  }

  /** @type {(event: any, slot?: Slot) => void} */
  write(event, slot) {
    if (this.#waitingStop && event.type !== 'ping') {
      const stop = this.#waitingStop
      this.#waitingStop = undefined
      if (slot && this.#mayCarryOn && event.content_block?.type === 'text') {
        slot.at = stop.index
        this.#mayCarryOn = false
        return
      }
      super.write(stop)
    }
    if (!slot) return super.write(event)
    this.#mayCarryOn = false
    slot.at ??= this.#written++
    const numbered = event.index === slot.at ? event : { ...event, index: slot.at }
    const endsText = event.type === STOP.type && slot instanceof BlockSlot && slot.text?.kind === 'text'
    if (endsText && this.exchange.asked.mayResume) this.#waitingStop = numbered
    else super.write(numbered)
  }

  /** @param {any} event */
  #pushOther(event) {
    if (event.type === 'message_start') {
      this.usage = event.message?.usage
      this.attempt.stands ||= event.message?.content?.length > 0
      if (this.#isFollowUp) return
    } else if (event.type === 'message_delta') {
      const counted = Object.entries(event.usage ?? {}).filter(([, count]) => count !== null)
      this.usage = { ...this.usage, ...Object.fromEntries(counted) }
      if (event.delta?.stop_reason) return this.#finish(event)
    } else if (event.type === 'error' || event.type === 'message_stop') this.abandon()
    this.send(event)
  }

  /** @param {any} event */
  #finish(event) {
    const { attempt, exchange } = this
    const ending = ENDINGS[event.delta.stop_reason]
    attempt.stands ||= !ending
    this.end(ending ?? 'stop')
    if (attempt.notice) return
    if (!attempt.stop && !this.#isFollowUp) return this.send(event)
    const delta = attempt.stop ? { ...event.delta, stop_reason: STOP_REASONS[attempt.stop] } : event.delta
    this.send({ ...event, delta, usage: exchange.withEarlierUsage(this.usage) })
  }

  /** @param {any} event */
  #open(event) {
    const { attempt } = this
    const source = { ...event.content_block }
    this.#completeLastCall()
    attempt.stands ||= !ORDINARY.includes(source.type)
    const kind = source.type === 'text' ? 'text' : source.type === 'thinking' ? 'reasoning' : undefined
    const slot = new BlockSlot(
      kind
        ? attempt.openText(kind, source)
        : source.type === 'tool_use'
          ? attempt.openCall(source).identify(source.id, source.name)
          : attempt.addOther(source),
    )
    this.#slots.set(event.index, slot)
    if (slot.call) this.hold()
    if (kind === 'text') slot.hide().text?.onThought((text) => this.#showThought(slot, text))
    const start = slot.text && source[source.type]
    this.send(start ? { ...event, content_block: { ...source, [source.type]: '' } } : event, slot)
    if (start) this.#show(slot, slot.text?.push(start) ?? '')
  }

  /** @type {(slot: BlockSlot, event: any) => boolean} */
  #pushDelta(slot, event) {
    const { delta = {} } = event
    const { text: block, call } = slot
    const text = block && (block.kind === 'text' ? delta.text : delta.thinking)
    if (block && typeof text === 'string') {
      const shown = block.push(text)
      if (shown === text && slot.at === event.index && !this.#waitingStop && this.isClear) return true
      this.#show(slot, shown, shown === text ? event : undefined)
      return false
    }
    const { source } = slot.block
    if (delta.type === 'signature_delta' && block) {
      this.#show(slot, block.close())
      source.signature = delta.signature
      if (block.isEdited) event = { ...event, delta: { ...delta, signature: '' } }
    } else if (delta.type === 'citations_delta') source.citations = [...(source.citations ?? []), delta.citation]
    else if (delta.type !== 'input_json_delta') Object.assign(source, delta, { type: source.type })
    else if (call) call.push(delta.partial_json ?? '')
    else slot.json += delta.partial_json ?? ''
    this.send(event, slot)
    return false
  }

  /** @type {(slot: BlockSlot, text: string, original?: object) => void} */
  #show(slot, text, original) {
    if (slot.unsent && !isBlank(text)) {
      this.#endThought(slot)
      this.reveal(slot)
    }
    if (original || text) this.send(original ?? deltaOf(slot.text?.kind ?? 'text', text), slot)
  }

  /** @type {(slot: BlockSlot, text: string) => void} */
  #showThought(slot, text) {
    if (!slot.unsent && !slot.isEnded) slot.lateThought += text
    else if (slot.thought || !isBlank(text)) {
      if (!slot.thought) {
        slot.thought = new Slot()
        this.send({ type: 'content_block_start', index: -1, content_block: unsigned('') }, slot.thought)
      }
      this.send(deltaOf('reasoning', text), slot.thought)
    }
  }

  /** @param {BlockSlot} slot */
  #endThought(slot) {
    if (slot.thought) this.send(STOP, slot.thought)
    slot.thought = undefined
  }

  /** @type {(slot: BlockSlot, event: object | undefined) => void} */
  #stop(slot, event) {
    if (slot.isEnded) return
    const { text: block } = slot
    if (block) this.#show(slot, block.close())
    if (slot.json) slot.block.source.input = parsed(slot.json)
    this.#endThought(slot)
    // A text that the guard has emptied is left out, since the API refuses to be sent one.
    if (!block?.isEdited) this.reveal(slot)
    if (event) this.send(event, slot)
    slot.isEnded = true
    this.#showThought(slot, slot.lateThought)
    this.#endThought(slot)
  }

  /** A call with no deltas has its input in its start, which is known to be all of it only once the model goes on. */
  #completeLastCall() {
    const last = this.attempt.blocks.at(-1)
    if (last instanceof CallBlock && !last.arrived) last.push(JSON.stringify(last.source.input ?? {}))
  }

  /** @param {Ending} ending */
  end(ending) {
    if (ending === 'stop') this.#completeLastCall()
    for (const slot of this.#slots.values()) this.#stop(slot, ending === 'failed' ? undefined : STOP)
    super.end(ending)
    if (ending === 'failed' && this.#waitingStop) super.write(this.#waitingStop)
    if (ending === 'failed') this.#waitingStop = undefined
  }
}

/** @param {string} thinking */
const unsigned = (thinking) => ({ type: 'thinking', thinking, signature: '' })

/**
 * The `content` of a message. Edited reasoning loses its signature, and a call whose input cannot be read is left out.
 * @param {Piece[]} pieces
 * @returns {any[]}
 */
function contentOf(pieces) {
  return pieces.flatMap(({ kind, text, source, isEdited }) => {
    if (kind === 'text') return { ...source, type: 'text', text }
    if (kind === 'reasoning') return { ...unsigned(text), ...(!isEdited && { ...source, thinking: text }) }
    const input = kind === 'call' && parsed(text)
    return kind === 'other' ? source : input ? { ...source, input } : []
  })
}

exports.ENDINGS = ENDINGS
exports.MessagesTranslation = MessagesTranslation
exports.ORDINARY = ORDINARY
exports.STOP_REASONS = STOP_REASONS
exports.contentOf = contentOf
