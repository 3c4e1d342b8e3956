// The chunks that are ready for the host, and the list of blocks that the host will have made of them.

/** @import { Block, Chunk, Finish } from '../dsh' */

class Outbox {
  /** @type {Chunk[]} */
  #chunks = []
  #taken = 0
  /** @type {Map<number, string>} Each block's type, in the order in which the host stores them. */
  #started = new Map()

  get isEmpty() {
    return this.#chunks.length === 0
  }

  /** @param {Chunk} chunk */
  send(chunk) {
    if (chunk.type === 'block-start') this.#started.set(chunk.index, chunk.blockType)
    this.#chunks.push(chunk)
  }

  /**
   * Sends a whole block that the model did not.
   * @param {number} index
   * @param {Block} block
   */
  sendBlock(index, block) {
    this.send({ type: 'block-start', index, blockType: block.type })
    this.send(
      block.type === 'tool-call'
        ? { type: 'tool-call-delta', index, id: block.id, name: block.name, argumentsDelta: block.arguments }
        : { type: 'text-delta', index, text: block.text },
    )
    this.send({ type: 'block-end', index, block })
  }

  /**
   * Keeps the replay state in step with the blocks that were dropped and added. Otherwise the host would discard it.
   * @param {Finish} finish
   * @param {number[]} arrived the indexes of the model's blocks, in order
   */
  sendFinish(finish, arrived) {
    const { replayState } = finish
    const entries = replayState?.blocks
    if (!replayState || entries?.length !== arrived.length || `${arrived}` === `${[...this.#started.keys()]}`) {
      return this.send(finish)
    }
    const blocks = [...this.#started].map(([index, type]) => entries[arrived.indexOf(index)] ?? { type })
    this.send({ ...finish, replayState: { ...replayState, blocks } })
  }

  /** The oldest chunk. The outbox must not be empty. */
  take() {
    const chunk = this.#chunks[this.#taken++]
    if (this.#taken === this.#chunks.length) this.clear()
    return chunk
  }

  clear() {
    if (!this.isEmpty) this.#chunks = []
    this.#taken = 0
  }
}

exports.Outbox = Outbox
