// The stream parts of one model call in the Vercel AI SDK: cleans its blocks, and ends the call at a loop.
const { Block } = require('./block.js')

/** @import { Setup } from './block' */
/**
 * The fields used here of a stream, content or prompt part.
 * @typedef {object} Part
 * @property {string} type
 * @property {string} [id]
 * @property {string} [toolCallId]
 * @property {boolean} [providerExecuted]
 * @property {string} [delta]
 * @property {string} [text]
 * @property {object} [providerMetadata]
 * @property {{ streamGuard?: { kept?: unknown, streamedLength?: unknown } }} [providerOptions]
 */
/** @typedef {{ id?: string, block: Block, streamedLength: number, providerMetadata?: object }} OpenBlock */

class GuardedParts {
  cut = false
  /** @type {Block[]} */
  #blocks = []
  /** By kind, since a text and a reasoning block may share an id. @type {Record<'text' | 'reasoning', Map<unknown, OpenBlock>>} */
  #open = { reasoning: new Map(), text: new Map() }
  #openCalls = new Set()
  #hasCallToRun = false
  #setup
  #specification

  /**
   * @param {Setup} setup
   * @param {string} specification the model's `specificationVersion`
   */
  constructor(setup, specification) {
    this.#setup = setup
    this.#specification = specification
  }

  /**
   * Returns the parts to pass on in place of this one.
   * @param {Part} part
   * @returns {Part[]}
   */
  push(part) {
    const kind = part.type.startsWith('text') ? 'text' : 'reasoning'
    switch (part.type) {
      case 'text-start':
      case 'reasoning-start':
        this.#openBlock(kind, part)
        return [part]
      case 'text-delta':
      case 'reasoning-delta':
        return this.#delta(this.#openBlock(kind, part), part)
      case 'text-end':
      case 'reasoning-end':
        return this.#close(this.#openBlock(kind, part), part)
      case 'tool-input-start':
        this.#openCalls.add(part.id)
        return [part]
      case 'tool-call':
        this.#openCalls.delete(part.toolCallId)
        this.#hasCallToRun ||= !part.providerExecuted
        return [part]
      case 'finish':
        return [...this.flush(), report(part, this.#blocks)]
      default:
        return [part]
    }
  }

  /** Closes the blocks that are still open, with their held text. */
  flush() {
    const open = Object.values(this.#open).flatMap((blocks) => [...blocks.values()])
    return open.flatMap((each) => this.#close(each, { type: `${each.block.kind}-end`, id: each.id }))
  }

  /**
   * @param {'text' | 'reasoning'} kind
   * @param {Part} part
   */
  #openBlock(kind, { id, providerMetadata }) {
    let open = this.#open[kind].get(id)
    if (!open) {
      open = { id, block: new Block(kind, this.#setup), streamedLength: 0 }
      this.#open[kind].set(id, open)
      this.#blocks.push(open.block)
    }
    // The SDK keeps a block's last metadata.
    open.providerMetadata = providerMetadata ?? open.providerMetadata
    return open
  }

  /**
   * @param {OpenBlock} open
   * @param {Part} part
   */
  #delta(open, part) {
    const delta = open.block.push(part.delta ?? '', this.#openCalls.size > 0)
    open.streamedLength += delta.length
    const parts = delta === part.delta ? [part] : delta || part.providerMetadata ? [{ ...part, delta }] : []
    this.cut = open.block.ended
    return this.cut ? [...parts, ...this.push(this.#finishAtLoop())] : parts
  }

  /**
   * @param {OpenBlock} open
   * @param {Part} end
   * @returns {Part[]}
   */
  #close({ id, block, streamedLength, providerMetadata }, end) {
    this.#open[block.kind].delete(id)
    const delta = block.end()
    const held = delta ? [{ type: `${block.kind}-delta`, id, delta }] : []
    if (!block.loop) return [...held, end]
    const streamGuard = { kept: block.text, streamedLength: streamedLength + delta.length }
    return [...held, { ...end, providerMetadata: { ...providerMetadata, streamGuard } }]
  }

  /** `length` is what the loop would have ended in. The provider counts tokens only at the end, so usage is unknown. */
  #finishAtLoop() {
    const reason = this.#hasCallToRun ? 'tool-calls' : 'length'
    if (this.#specification === 'v2') return { type: 'finish', finishReason: reason, usage: {} }
    const usage = { inputTokens: {}, outputTokens: {} }
    return { type: 'finish', finishReason: { unified: reason, raw: 'repetition-loop' }, usage }
  }
}

/**
 * Adds what was found to the provider metadata of a result or a finish part.
 * @template {{ providerMetadata?: object }} Result
 * @param {Result} result
 * @param {Block[]} blocks
 * @returns {Result}
 */
function report(result, blocks) {
  const loop = blocks.find((block) => block.loop)?.loop ?? null
  const leaks = blocks.flatMap((block) => block.leak ?? [])
  if (!loop && leaks.length === 0) return result
  const text = blocks.reduce((text, block) => (block.kind === 'text' ? text + block.text : text), '')
  return { ...result, providerMetadata: { ...result.providerMetadata, streamGuard: { text, loop, leaks } } }
}

exports.GuardedParts = GuardedParts
exports.report = report
