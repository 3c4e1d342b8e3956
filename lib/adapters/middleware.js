// `guardMiddleware`: the guard as language model middleware for the Vercel AI SDK. `types.d.ts` documents it.
const { Block, readOptions } = require('./block.js')
const { GuardedParts, report } = require('./sdk-parts.js')

/** @import { Part } from './sdk-parts' */
/** @import { AdapterOptions } from './types' */
/** @typedef {{ role: string, content: string | Part[] }} Message */

/** @param {AdapterOptions} [options] */
function guardMiddleware(options = {}) {
  const setup = readOptions(options)
  return {
    specificationVersion: 'v3',

    /** @param {{ params: { prompt: Message[] } }} call */
    async transformParams({ params }) {
      return { ...params, prompt: params.prompt.flatMap(withoutStreamedLoops) }
    },

    /** @param {{ doGenerate(): PromiseLike<{ content: Part[], providerMetadata?: object }> }} call */
    async wrapGenerate({ doGenerate }) {
      const result = await doGenerate()
      /** @type {Block[]} */
      const blocks = []
      const content = result.content.flatMap((part) => {
        if ((part.type !== 'text' && part.type !== 'reasoning') || !part.text) return part
        const block = new Block(part.type, setup)
        blocks.push(block)
        block.end(part.text)
        return block.text ? { ...part, text: block.text } : []
      })
      return report({ ...result, content }, blocks)
    },

    /** @param {{ doStream(): PromiseLike<{ stream: ReadableStream<Part> }>, model: { specificationVersion: string } }} call */
    async wrapStream({ doStream, model }) {
      const result = await doStream()
      return { ...result, stream: guardParts(result.stream, new GuardedParts(setup, model.specificationVersion)) }
    },
  }
}

/**
 * @param {ReadableStream<Part>} source
 * @param {GuardedParts} parts
 * @returns {ReadableStream<Part>}
 */
function guardParts(source, parts) {
  const reader = source.getReader()
  /** Cancelling closes the request. It is not awaited, since a teed stream waits for its other branch. */
  const abort = (/** @type {unknown} */ reason) => void reader.cancel(reason).catch(() => {})

  async function* guarded() {
    try {
      for (let next = await reader.read(); !next.done; next = await reader.read()) {
        const cleaned = parts.push(next.value)
        if (parts.cut) abort('repetition loop')
        for (const part of cleaned) yield part
      }
    } catch (error) {
      abort(error)
      yield* parts.flush()
      throw error
    }
    yield* parts.flush()
  }

  const iterator = guarded()
  return new ReadableStream(
    {
      async pull(controller) {
        const { done, value } = await iterator.next()
        if (done) controller.close()
        else controller.enqueue(value)
      },
      cancel: abort,
    },
    // An error empties the queue, so nothing may wait there.
    { highWaterMark: 0 },
  )
}

/**
 * The SDK cannot take streamed text back, so a stored message holds the start of its loop, which would lead the
 * model into it again. The part's metadata comes back as its options, and says what to send instead.
 * @param {Message} message
 * @returns {Message | []}
 */
function withoutStreamedLoops(message) {
  if (typeof message.content === 'string' || !message.content.some((part) => part.providerOptions?.streamGuard)) {
    return message
  }
  const content = message.content.flatMap((part) => {
    const { kept, streamedLength } = part.providerOptions?.streamGuard ?? {}
    // Another length means that the text was edited since.
    if (typeof kept !== 'string' || part.text?.length !== streamedLength) return part
    return kept ? { ...part, text: kept } : []
  })
  return content.length > 0 ? { ...message, content } : []
}

module.exports = { guardMiddleware }
