// Translates between the events of the Responses API and the core. Events and items are numbered afresh. An event that
// repeats a whole text gives the trimmed one.
const { isBlank } = require('../blocks.js')
const { Slot, Translation } = require('../translation.js')
const { amended, endingOf, partOf, reasoningItem, TEXT_TYPES, unsealed } = require('./responses-items.js')

/** @import { Ending } from '../../addon' */
/** @import { CallBlock, TextBlock } from '../blocks.js' */
/** @import { Exchange } from '../exchange.js' */
/** @import { TextType } from './responses-items.js' */

/**
 * One text of an item. The reasoning that the guard makes of a leading `<thinking>` has no block of its own.
 * @typedef {object} Text
 * @property {TextType} type
 * @property {number} place
 * @property {TextBlock} [block]
 * @property {string} [streamed] what the reader got, if that is not simply the block's text
 * @property {Set<string>} owed the events that would close it, and have not been sent
 */

/** @type {(suffix: string) => Map<string, TextType>} */
const byEvent = (suffix) => new Map(Object.values(TEXT_TYPES).map((type) => [type.events + suffix, type]))
const [DELTAS, DONES] = [byEvent('.delta'), byEvent('.done')]
const OPENINGS = ['response.created', 'response.queued', 'response.in_progress']

class ItemSlot extends Slot {
  /** @type {Text[]} */
  texts = []
  /** The item that is made of a leading `<thinking>`, while it is open. @type {ItemSlot | undefined} */
  thought

  /**
   * @param {any} item as it was added
   * @param {CallBlock} [call]
   */
  constructor(item, call) {
    super(call)
    this.item = item
  }
}

class ResponsesTranslation extends Translation {
  /** The items that the reader has, as they last were. @type {any[]} */
  output = []
  /** By the provider's index, and by id, since some servers give no index. @type {Map<unknown, ItemSlot>} */
  #slots = new Map()
  /** The next event's number, if the provider numbers them. @type {number | undefined} */
  #sequence
  /** The response as the provider last described it. @type {any} */
  #response
  #isFollowUp

  /** @param {any} item */
  static reads = (item) => typeof item.type === 'string' && item.type.startsWith('response.')

  /**
   * @param {Exchange} exchange
   * @param {ResponsesTranslation} [previous] that of the attempt before
   */
  constructor(exchange, previous) {
    super(exchange)
    this.#isFollowUp = previous !== undefined
    if (!previous) return
    this.output = previous.output
    this.#sequence = previous.#sequence
    this.#response = previous.#response
  }

  /** @param {any} event */
  push(event) {
    const type = DELTAS.get(event.type)
    this.#sequence ??= event.sequence_number
    if (this.attempt.ending) {
      if (!this.attempt.notice) this.send(event)
    } else if (type && typeof event.delta === 'string') return this.#pushDelta(type, event)
    else if (event.response || event.type === 'error') this.#pushWhole(event)
    else if (event.type === 'response.output_item.added') this.send(event, this.#open(event, event.item))
    else this.#pushInItem(event)
    return false
  }

  /**
   * Writes an end that differs from the provider's.
   * @param {unknown} [usage] what the exchange has not counted yet
   */
  sendEnd(usage) {
    const changes = { output: this.output, usage: this.exchange.withEarlierUsage(usage), stop: this.attempt.stop }
    const response = amended(this.#response, changes)
    this.send({ type: response.status === 'incomplete' ? 'response.incomplete' : 'response.completed', response })
  }

  /** @type {(event: any, slot?: Slot) => void} */
  write(event, slot) {
    let numbered = event
    if (slot instanceof ItemSlot) {
      slot.at ??= this.output.push(slot.item) - 1
      if (event.item) this.output[slot.at] = event.item
      if ((event.output_index ?? slot.at) !== slot.at) numbered = { ...event, output_index: slot.at }
    }
    if (this.#sequence !== undefined) {
      if (event.sequence_number !== this.#sequence) numbered = { ...numbered, sequence_number: this.#sequence }
      this.#sequence++
    }
    super.write(numbered)
  }

  /** @type {(type: TextType, event: any) => boolean} */
  #pushDelta(type, event) {
    const slot = this.#slotOf(event) ?? this.#open(event, { id: event.item_id, type: itemTypeOf(type) })
    const text = this.#textOf(slot, type, event[type.place])
    const shown = text.block?.push(event.delta) ?? ''
    const isInPlace = slot.at === (event.output_index ?? slot.at ?? -1) && event.sequence_number === this.#sequence
    if (shown === event.delta && isInPlace && text.streamed === undefined && this.isClear) {
      if (this.#sequence !== undefined) this.#sequence++
      return true
    }
    this.#show(slot, text, shown, event)
    return false
  }

  /** An event about the response as a whole. @param {any} event */
  #pushWhole(event) {
    const { attempt } = this
    this.#response = event.response ?? this.#response
    this.usage = event.response?.usage ?? this.usage
    if (event.type === 'response.completed' || event.type === 'response.incomplete') {
      const ending = endingOf({ status: event.type.slice('response.'.length), ...event.response })
      attempt.stands ||= !ending || (this.#slots.size === 0 && event.response.output?.length > 0)
      this.end(ending ?? 'stop')
      if (attempt.notice) return
      if (attempt.isChanged) return this.sendEnd(this.usage)
    } else if (event.type === 'error' || event.type === 'response.failed') this.abandon()
    else if (this.#isFollowUp && OPENINGS.includes(event.type)) return
    this.send(event)
  }

  /** @param {any} event */
  #pushInItem(event) {
    const isItemDone = event.type === 'response.output_item.done'
    const slot = this.#slotOf(event) ?? (isItemDone ? this.#open(event, event.item) : undefined)
    if (!slot) return this.send(event)
    if (isItemDone) return this.#endItem(slot, event)
    const type = DONES.get(event.type) ?? TEXT_TYPES[event.part?.type]
    if (type) {
      const text = this.#textOf(slot, type, event[type.place])
      if (event.type.endsWith('.added')) text.owed.add(`${type.partEvents}.done`)
      else return this.#endText(slot, text, event)
    } else if (slot.call) {
      const given = event.type.endsWith('.delta') ? event.delta : !slot.call.arrived && event.arguments
      if (given) slot.call.push(given)
    } else {
      this.attempt.stands ||= event.type.includes('refusal')
      this.reveal(slot)
    }
    this.send(event, slot)
  }

  /** @type {(event: any, item: any) => ItemSlot} */
  #open(event, item = {}) {
    const isCall = item.type === 'function_call'
    const slot = new ItemSlot(item, isCall ? this.attempt.openCall().identify(item.call_id, item.name) : undefined)
    if (isCall) this.hold()
    else if (item.type === 'message') slot.hide()
    else this.attempt.stands ||= item.type !== 'reasoning'
    this.#slots.set(event.output_index ?? item.id, slot)
    return slot
  }

  /** @param {any} event */
  #slotOf(event) {
    return this.#slots.get(event.output_index ?? event.item_id ?? event.item?.id)
  }

  /** @type {(slot: ItemSlot, type: TextType, place?: number) => Text} */
  #textOf(slot, type, place = 0) {
    for (const text of slot.texts) if (text.type === type && text.place === place) return text
    const block = this.attempt.openText(type.kind)
    block.onThought((thought) => this.#showThought(slot, thought))
    // The core joins this text to the earlier answer, so its deltas are not the model's own.
    const streamed = type.kind === 'text' && this.exchange.answer ? '' : undefined
    const text = { type, place, block, streamed, owed: new Set([`${type.events}.done`]) }
    slot.texts.push(text)
    return text
  }

  /** @type {(slot: ItemSlot, text: Text, shown: string, original?: any) => void} */
  #show(slot, text, shown, original) {
    if (slot.unsent && !isBlank(shown)) {
      this.#endThought(slot)
      this.reveal(slot)
    }
    if (text.streamed !== undefined) text.streamed += shown
    if (original?.delta === shown) this.send(original, slot)
    else if (shown) this.send({ ...(original ?? eventOf(`${text.type.events}.delta`, slot, text)), delta: shown }, slot)
  }

  /** @type {(slot: ItemSlot, thought: string) => void} */
  #showThought(slot, thought) {
    if (!slot.thought) {
      if (isBlank(thought)) return
      const type = TEXT_TYPES.reasoning_text
      const own = new ItemSlot({ ...reasoningItem(''), content: [] })
      const text = { type, place: 0, streamed: '', owed: new Set([`${type.events}.done`, `${type.partEvents}.done`]) }
      own.texts.push(text)
      this.send({ type: 'response.output_item.added', output_index: -1, item: own.item }, own)
      this.send({ ...eventOf(`${type.partEvents}.added`, own, text), part: partOf(type, '') }, own)
      slot.thought = own
    }
    this.#show(slot.thought, slot.thought.texts[0], thought)
  }

  /** @param {ItemSlot} slot */
  #endThought(slot) {
    if (!slot.thought) return
    const [text] = slot.thought.texts
    text.streamed = slot.texts[0].block?.thought ?? text.streamed
    this.#endItem(slot.thought)
    slot.thought = undefined
  }

  /**
   * Closes a text, and returns what the reader is to keep of it.
   * @type {(slot: ItemSlot, text: Text, whole?: string) => string}
   */
  #settle(slot, text, whole) {
    const { block } = text
    if (!block) return text.streamed ?? ''
    if (whole && !block.isClosed && !block.arrived) this.#show(slot, text, block.push(whole))
    this.#show(slot, text, block.close())
    if (text.streamed === undefined) return block.kept
    // What the joined answer has gained is this text's, without its loop, unless another text has a share in it.
    const { answer, texts } = this.attempt
    const before = this.exchange.answer
    const isOnlyText = texts.every((other) => other === block || other.kind !== 'text')
    return block.loops.length > 0 && isOnlyText && answer.startsWith(before)
      ? answer.slice(before.length)
      : text.streamed
  }

  /** @type {(slot: ItemSlot, text: Text, event: any) => void} */
  #endText(slot, text, event) {
    const given = (event.part ?? event).text
    const kept = this.#settle(slot, text, given)
    text.owed.delete(event.type)
    if (kept === given) this.send(event, slot)
    else this.send(event.part ? { ...event, part: { ...event.part, text: kept } } : { ...event, text: kept }, slot)
  }

  /**
   * @param {ItemSlot} slot
   * @param {any} [event] the provider's; without it, the events that close the item are made here
   */
  #endItem(slot, event) {
    if (slot.isEnded) return
    slot.isEnded = true
    let item = event?.item ?? { ...slot.item, ...(slot.item.status && { status: 'completed' }) }
    if (slot.call && !slot.call.arrived) slot.call.push(item.arguments ?? '')
    if (slot.call && !event) item.arguments = slot.call.arrived
    for (const list of ['summary', 'content']) {
      const parts = ['message', 'reasoning'].includes(item.type) ? (item[list] ?? []) : []
      for (const [place, { type }] of parts.entries()) if (TEXT_TYPES[type]) this.#textOf(slot, TEXT_TYPES[type], place)
    }
    for (const text of slot.texts) {
      const { type, place } = text
      const given = item[type.list]?.[place]
      const kept = this.#settle(slot, text, given?.text)
      const part = { ...partOf(type, kept), ...given, text: kept }
      for (const name of event ? [] : [...text.owed]) {
        this.send({ ...eventOf(name, slot, text), ...(name.includes('_part.') ? { part } : { text: kept }) }, slot)
      }
      if (kept === given?.text) continue
      item = { ...unsealed(item), [type.list]: Object.assign([...(item[type.list] ?? [])], { [place]: part }) }
    }
    this.#endThought(slot)
    // A message that the guard has emptied is left out.
    if (!slot.texts.some(({ block }) => block?.isEdited)) this.reveal(slot)
    const done = event ?? { type: 'response.output_item.done', output_index: -1 }
    this.send(item === done.item ? done : { ...done, item }, slot)
  }

  /** @param {Ending} ending */
  end(ending) {
    const open = [...this.#slots.values()].filter((slot) => !slot.isEnded)
    for (const slot of open) for (const text of slot.texts) this.#show(slot, text, text.block?.close() ?? '')
    this.attempt.end(ending)
    for (const slot of open) {
      if (ending !== 'failed') this.#endItem(slot)
      else this.reveal(slot)
    }
    this.flush()
    if (ending === 'failed') for (const slot of open) this.#keepUnfinished(slot)
  }

  /** No event closes an item of a response that broke off, but `output` is to have all that came. @param {ItemSlot} slot */
  #keepUnfinished(slot) {
    for (const { type, place, block } of slot.texts) {
      if (slot.at === undefined) return
      const item = this.output[slot.at]
      const parts = Object.assign([...(item[type.list] ?? [])], { [place]: partOf(type, block?.kept ?? '') })
      this.output[slot.at] = { ...item, [type.list]: parts }
    }
  }
}

/** @param {TextType} type */
const itemTypeOf = ({ kind }) => (kind === 'text' ? 'message' : 'reasoning')

/** @type {(type: string, slot: ItemSlot, text: Text) => object} */
function eventOf(type, slot, text) {
  const hasLogprobs = type.startsWith(TEXT_TYPES.output_text.events)
  return {
    type,
    item_id: slot.item.id,
    output_index: -1,
    [text.type.place]: text.place,
    ...(hasLogprobs && { logprobs: [] }),
  }
}

exports.ResponsesTranslation = ResponsesTranslation
