// The chunks that are ready for the host, and the list of blocks that the host will have made of them.
const { Outbox } = require('../../lib/core/outbox.js')

/** @import { Block, Chunk } from '../dsh' */

/** The blocks that the guard adds are numbered from here, clear of those that the model has yet to send. */
const FIRST_OWN_INDEX = 1_000_000

/** @extends {Outbox<Chunk>} */
class Message extends Outbox {
  /** @type {Map<number, { type: string, isEdited: boolean }>} By index, in the order in which the host stores them. */
  blocks = new Map()
  #nextIndex = FIRST_OWN_INDEX

  /** @param {Chunk} chunk */
  send(chunk) {
    if (chunk.type === 'block-start') {
      const hasStarted = this.blocks.has(chunk.index)
      this.blocks.set(chunk.index, { type: chunk.blockType, isEdited: false })
      // A block that its end gives another type keeps its first start.
      if (hasStarted) return
    }
    super.send(chunk)
  }

  /**
   * Starts a block that the model did not, and returns its index.
   * @param {Block['type']} blockType
   */
  start(blockType) {
    this.send({ type: 'block-start', index: this.#nextIndex, blockType })
    return this.#nextIndex++
  }

  /** @param {Block} block a whole block that the model did not send */
  add(block) {
    const index = this.start(block.type)
    this.send(
      block.type === 'tool-call'
        ? { type: 'tool-call-delta', index, id: block.id, name: block.name, argumentsDelta: block.arguments }
        : { type: 'text-delta', index, text: block.text },
    )
    this.send({ type: 'block-end', index, block })
  }

  /** @param {number} index of a block that has started */
  noteEdit(index) {
    const block = this.blocks.get(index)
    if (block) block.isEdited = true
  }
}

exports.Message = Message
