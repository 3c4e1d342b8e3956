// Between web streams and the async iterators that the pump works on.

/**
 * Unlike a stream's own iterator, this one can be closed while a read is pending. Closing ends the provider's request.
 * @template Item
 * @param {ReadableStream<Item>} stream
 * @returns {AsyncIterableIterator<Item> & { return(): Promise<any> }}
 */
function fromReadable(stream) {
  const reader = stream.getReader()
  return {
    next: () => /** @type {Promise<IteratorResult<Item>>} */ (reader.read()),
    async return() {
      // It is not awaited, since a teed stream waits for its other branch.
      reader.cancel().catch(() => {})
      return { done: true, value: undefined }
    },
    [Symbol.asyncIterator]() {
      return this
    },
  }
}

/**
 * @template Item
 * @param {AsyncIterator<Item>} iterator
 * @returns {ReadableStream<Item>}
 */
function toReadable(iterator) {
  return new ReadableStream(
    {
      pull: (controller) =>
        iterator.next().then(({ done, value }) => (done ? controller.close() : controller.enqueue(value))),
      cancel: async () => void (await iterator.return?.()),
    },
    // An error empties the queue, so nothing may wait there.
    { highWaterMark: 0 },
  )
}

/**
 * The pump's controls for an adapter. What throws in a translation is the caller's callback or an item that cannot be
 * read, so the request is closed and the reader gets the error.
 * @param {AsyncIterator<unknown>} source
 */
function failingLoudly(source) {
  return {
    onFault(/** @type {unknown} */ error) {
      Promise.resolve(source.return?.()).catch(() => {})
      throw error
    },
  }
}

module.exports = { failingLoudly, fromReadable, toReadable }
