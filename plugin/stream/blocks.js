// The blocks of a response in DSH's chunks. A block's start is held until there is something to show, because a block
// that has started cannot be taken back. Its end is held for the verdict if that may change it.

/** @import { StoredPart, Verdict } from '../../lib/addon' */
/** @import { Part } from '../../lib/core/response.js' */
/** @import { BlockEnd, BlockStart, CallDelta, Chunk, TextDelta, TextKind } from '../dsh' */
/** @import { Message } from './message.js' */

/** @param {string} text */
const isBlank = (text) => text.trim() === ''

class HeldBlock {
  /** @type {Chunk[] | undefined} Its chunks, until it is revealed. */
  #unsent
  /** @type {BlockEnd | undefined} The end that the source gave, until one goes out. */
  heldEnd
  isEnded = false

  /**
   * @param {BlockStart} start
   * @param {Message} message
   */
  constructor(start, message) {
    this.index = start.index
    this.type = start.blockType
    this.message = message
    this.#unsent = [start]
  }

  get isHidden() {
    return this.#unsent !== undefined
  }

  /** @param {Chunk} chunk */
  send(chunk) {
    if (this.#unsent) this.#unsent.push(chunk)
    else this.message.send(chunk)
  }

  reveal() {
    for (const chunk of this.#unsent ?? []) this.message.send(chunk)
    this.#unsent = undefined
  }

  /** @param {BlockEnd} chunk */
  sendEnd(chunk) {
    this.reveal()
    this.message.send(chunk)
    this.isEnded = true
    this.heldEnd = undefined
  }

  /** Sends all that it holds, as it came. */
  release() {
    this.reveal()
    if (this.heldEnd) this.sendEnd(this.heldEnd)
  }
}

class TextBlock extends HeldBlock {
  /** @type {{ index: number, text: string } | undefined} The reasoning block made of its leading `<thinking>`. */
  #thought

  /**
   * @param {BlockStart} start
   * @param {Message} message
   * @param {Part} part
   */
  constructor(start, message, part) {
    super(start, message)
    /** @type {TextDelta['type']} */
    this.deltaType = this.type === 'text' ? 'text-delta' : 'reasoning-delta'
    this.part = part
    part.onThought = (text) => this.#showThought(text)
    if (this.type === 'reasoning') this.reveal()
  }

  /**
   * @param {string} text
   * @param {TextDelta} [original] goes out in place of a new chunk, if it says the same
   */
  show(text, original) {
    if (this.isHidden && !isBlank(text)) this.reveal()
    if (original?.text === text && original.type === this.deltaType) this.send(original)
    else if (text) this.send({ type: this.deltaType, index: this.index, text })
  }

  /** Keeps its place ahead of a block that opens, unless it is holding what may be markup. */
  makeWay() {
    if (!this.isEnded && !this.part.isEdited && !this.part.closed) this.release()
  }

  /** @param {BlockEnd & { block: { text: string } }} chunk */
  end(chunk) {
    this.show(this.part.close(chunk.block.text))
    this.heldEnd = chunk
    // A blank text is left out of a reply that is continued.
    const mayChange = this.part.closed?.block?.isChanged || (this.isHidden && isBlank(chunk.block.text))
    if (!mayChange) this.sendEnd(chunk)
  }

  /**
   * Ends the block with what is stored of it. Returns whether it took the verdict's `added` text.
   * @param {StoredPart | undefined} stored
   * @param {Verdict | undefined} verdict
   */
  settle(stored, verdict) {
    const { block: closed, thought } = this.part.closed ?? {}
    this.#endThought(stored?.thought ?? thought?.kept)
    if (this.isEnded) return false
    const given = this.heldEnd?.block
    const original = given && 'text' in given ? given.text : this.part.arrived
    let text = stored?.text ?? closed?.kept ?? original
    const isEmptied = this.type === 'text' && isBlank(text) && (text !== original || Boolean(verdict?.incidents.length))
    if (isEmptied && !this.message.blocks.has(this.index)) return false
    if (isEmptied) text = verdict?.added ?? verdict?.placeholder ?? text
    this.reveal()
    if (text !== original) this.message.noteEdit(this.index)
    const block = { ...given, type: /** @type {TextKind} */ (this.type), text }
    this.sendEnd((text === original && this.heldEnd) || { type: 'block-end', index: this.index, block })
    return isEmptied
  }

  release() {
    this.#endThought()
    if (!this.isEnded) this.show(this.part.unshown())
    super.release()
  }

  /** @param {string} text */
  #showThought(text) {
    this.#thought ??= { index: this.message.start('reasoning'), text: '' }
    this.#thought.text += text
    this.message.send({ type: 'reasoning-delta', index: this.#thought.index, text })
  }

  #endThought(text = this.#thought?.text) {
    if (text === undefined || (!this.#thought && isBlank(text))) return
    const index = this.#thought?.index ?? this.message.start('reasoning')
    this.message.send({ type: 'block-end', index, block: { type: 'reasoning', text } })
    this.#thought = undefined
  }
}

class CallBlock extends HeldBlock {
  id
  #name = ''

  /**
   * @param {BlockStart} start
   * @param {Message} message
   * @param {Part} part
   */
  constructor(start, message, part) {
    super(start, message)
    this.id = `call-${start.index}`
    this.part = part
  }

  /** @param {CallDelta} delta */
  goesOnIn({ index, id, name }) {
    return index === this.index && id === this.id && (!name || name === this.#name)
  }

  /** @param {CallDelta} delta */
  push(delta) {
    this.#identify(delta)
    this.part.push(delta.argumentsDelta)
    this.makeWay()
    this.send(delta)
  }

  makeWay() {
    if (!this.part.isHeld) this.reveal()
  }

  /** @param {BlockEnd & { block: { id: string, name: string, arguments: string } }} chunk */
  end(chunk) {
    this.#identify(chunk.block)
    this.part.close(chunk.block.arguments)
    this.heldEnd = chunk
    if (!this.part.closed && !this.part.isHeld) this.sendEnd(chunk)
  }

  /**
   * A refused call is stored with no arguments, so the history holds none of what was wrong with them.
   * @param {StoredPart | undefined} stored
   */
  settle(stored) {
    const isRefused = stored?.refusal !== undefined
    if (this.isEnded || (this.isHidden && (stored?.isDropped || (isRefused && !this.#name)))) return false
    const call = { type: /** @type {const} */ ('tool-call'), id: this.id, name: this.#name }
    const block = { ...this.heldEnd?.block, ...call, arguments: isRefused ? '{}' : this.part.arrived }
    this.sendEnd((!isRefused && this.heldEnd) || { type: 'block-end', index: this.index, block })
    return false
  }

  /** @param {{ id: string, name?: string }} call */
  #identify({ id, name }) {
    this.id = id
    if (!name || name === this.#name) return
    this.part.name(name)
    this.#name = name
  }
}

exports.TextBlock = TextBlock
exports.CallBlock = CallBlock
