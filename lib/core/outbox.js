// The items that are ready for the reader of a stream.

/** @template Item */
class Outbox {
  /** @type {Item[]} */
  #items = []
  #taken = 0

  get isEmpty() {
    return this.#items.length === 0
  }

  /** @param {Item} item */
  send(item) {
    this.#items.push(item)
  }

  /** The oldest item. The outbox must not be empty. */
  take() {
    const item = this.#items[this.#taken++]
    if (this.#taken === this.#items.length) this.clear()
    return item
  }

  takeAll() {
    const items = this.#items.slice(this.#taken)
    this.clear()
    return items
  }

  clear() {
    if (!this.isEmpty) this.#items = []
    this.#taken = 0
  }
}

exports.Outbox = Outbox
