// Turns the chunks of one response into those that the host gets: no markup, no loop, and DSH's stream grammar kept.
//
// Chunks go out at once and as the same objects, with two exceptions that show nothing: `usage` waits for the finish,
// and a text block's start waits for its first visible character.
const { OtherBlock, TextBlock } = require('./blocks.js')
const { Markers } = require('./markers.js')
const { Outbox } = require('./outbox.js')

/** @import { LeakedCall, StreamGuardOptions } from '../../lib/classes.js' */
/** @import { Block, BlockEnd, BlockStart, Chunk, Failure, Finish, TextDelta, TextKind } from '../dsh' */
/** @import { Examined } from './blocks.js' */

/**
 * How a response went.
 * @typedef {object} Report
 * @property {Finish['reason']['kind'] | 'cut'} ending
 * @property {Examined[]} blocks
 * @property {string} answer the visible text, trimmed
 * @property {boolean} hasCall whether the host will run a tool
 *
 * How it is to end.
 * @typedef {object} Verdict
 * @property {Failure} [failure] ends the turn
 * @property {LeakedCall[]} [calls] to run as real tool calls
 * @property {boolean} [continues] whether the turn will be taken up again
 *
 * @typedef {object} Policy
 * @property {Record<TextKind, StreamGuardOptions>} options
 * @property {boolean} cuts whether loops are cut, or only reported
 * @property {boolean} marker
 * @property {(chars: number) => string} line the marker's wording
 * @property {(report: Report) => Verdict} judge called once
 */

class ResponseFilter {
  outbox = new Outbox()
  /** A loop is waiting for `cut()`. */
  looping = false

  #policy
  #markers
  #ended = false
  /** @type {Map<number, string>} Every block's type, in the order of arrival. */
  #arrived = new Map()
  /** @type {Map<number, TextBlock | OtherBlock>} */
  #open = new Map()
  /** @type {Examined[]} The text and reasoning blocks that have ended. */
  #examined = []
  /** @type {TextBlock | undefined} The block that got the last delta, if it is open and not hidden. */
  #current
  /** @type {Chunk | undefined} */
  #usage

  /** @param {Policy} policy */
  constructor(policy) {
    this.#policy = policy
    this.#markers = new Markers(policy.line, policy.marker)
  }

  /**
   * Takes the next chunk. If this throws, the chunk was not taken.
   * @param {Chunk} chunk
   * @returns {boolean} true if the chunk goes out as it is and nothing else is to be done; otherwise see `outbox`
   */
  push(chunk) {
    const block = this.#current
    if (block !== undefined && chunk.type === block.deltaType && chunk.index === block.index) {
      const shown = block.push(chunk.text)
      if (shown === chunk.text && !block.isLooping) return true
      this.#show(block, chunk, shown)
    } else if (!this.#ended) {
      this.#route(chunk)
    }
    return false
  }

  /** Ends the response at the loop. */
  cut() {
    this.#end('cut', { type: 'finish', reason: { kind: this.#hasCall() ? 'tool-calls' : 'stop' } })
  }

  /** The source has run out. With no finish, that counts as `stop`. */
  close() {
    if (!this.#ended) this.#end('stop', { type: 'finish', reason: { kind: 'stop' } })
  }

  /** The source threw or the reader left, so no finish goes out. */
  abandon() {
    if (!this.#ended) this.#end('aborted')
  }

  /** Gives up all that is held, without the guard's help. The rest of the source can then pass as it is. */
  release() {
    if (this.#ended) return
    for (const block of this.#textBlocks()) block.release()
    if (this.#usage) this.outbox.send(this.#usage)
  }

  /**
   * Chunks that break the grammar are treated as the host's assembler treats them: opened on demand, or ignored.
   * @param {Chunk} chunk
   */
  #route(chunk) {
    switch (chunk.type) {
      case 'block-start':
        this.#blockAt(chunk.index, chunk.blockType, chunk)
        break
      case 'text-delta':
      case 'reasoning-delta': {
        const block = this.#blockAt(chunk.index, chunk.type === 'text-delta' ? 'text' : 'reasoning')
        if (block instanceof TextBlock) this.#show(block, chunk, block.push(chunk.text))
        break
      }
      case 'tool-call-delta': {
        const block = this.#blockAt(chunk.index, 'tool-call')
        if (!(block instanceof OtherBlock)) break
        block.push(chunk)
        this.outbox.send(chunk)
        break
      }
      case 'block-end':
        this.#endBlock(chunk)
        break
      case 'usage':
        this.#usage = chunk
        break
      case 'finish':
        this.#end(chunk.reason.kind, chunk)
        break
      default:
        this.outbox.send(chunk)
    }
  }

  /**
   * The open block at `index`, which is opened if it is new.
   * @param {number} index
   * @param {Block['type']} type
   * @param {BlockStart} [given]
   */
  #blockAt(index, type, given) {
    if (this.#arrived.has(index)) return this.#open.get(index)
    // An earlier block keeps its place, unless it is holding what may be markup.
    for (const earlier of this.#textBlocks()) if (!earlier.isEdited) earlier.reveal()
    const start = given ?? { type: 'block-start', index, blockType: type }
    const block =
      type === 'text' || type === 'reasoning'
        ? new TextBlock(start, this.outbox, this.#policy.options[type])
        : new OtherBlock(start, this.outbox)
    this.#arrived.set(index, type)
    this.#open.set(index, block)
    return block
  }

  /** @type {(block: TextBlock, chunk: TextDelta, shown: string) => void} */
  #show(block, chunk, shown) {
    block.show(shown, chunk)
    this.#current = block.isHidden ? undefined : block
    if (!block.isLooping) return
    if (this.#mayCut()) this.looping = true
    else block.spared = true
  }

  /** @param {BlockEnd} chunk */
  #endBlock(chunk) {
    const block = this.#blockAt(chunk.index, chunk.block.type)
    if (block?.type !== chunk.block.type) return
    if (block instanceof TextBlock && 'text' in chunk.block) {
      // A loop that shows only now is trimmed, and the response goes on: it has stopped looping.
      const examined = block.examine(this.#mayCut(), chunk.block.text)
      this.#examined.push(examined)
      this.#markers.closeEnded(block, examined, chunk)
    } else {
      this.outbox.send(chunk)
    }
    this.#open.delete(chunk.index)
    this.#current = undefined
  }

  /**
   * Whatever can throw comes before the first chunk goes out, so that `release()` can still take over.
   * @param {Report['ending']} ending
   * @param {Finish} [finish]
   */
  #end(ending, finish) {
    const mayCut = this.#mayCut()
    const unclosed = new Map(this.#textBlocks().map((block) => [block, block.examine(mayCut)]))
    const blocks = [...this.#examined, ...unclosed.values()]
    const texts = blocks.filter(({ kind }) => kind === 'text').map(({ text }) => text)
    const hasCall = this.#hasCall() && ending !== 'max-tokens'
    const report = { ending, blocks, answer: texts.join('').trim(), hasCall }
    const verdict = this.#policy.judge(report)
    this.#ended = true
    this.#current = undefined

    if (ending === 'error' || ending === 'aborted') for (const [block, examined] of unclosed) block.showRest(examined)
    else this.#closeAll(unclosed, report, verdict)
    if (this.#usage) this.outbox.send(this.#usage)
    if (finish) this.outbox.sendFinish(this.#amend(finish, verdict), [...this.#arrived.keys()])
  }

  /** @type {(unclosed: Map<TextBlock, Examined>, report: Report, verdict: Verdict) => void} */
  #closeAll(unclosed, { blocks, answer, hasCall }, { calls = [] }) {
    const line = this.#markers.closeOpen(unclosed, blocks, answer !== '' || hasCall || calls.length > 0)
    for (const block of this.#open.values()) if (block instanceof OtherBlock) block.close()
    let index = Math.max(...this.#arrived.keys())
    if (line) this.outbox.sendBlock(++index, { type: 'text', text: line })
    for (const call of calls) {
      const id = `call_${crypto.randomUUID().replaceAll('-', '')}`
      this.outbox.sendBlock(++index, { type: 'tool-call', id, ...call })
    }
  }

  /** @type {(finish: Finish, verdict: Verdict) => Finish} */
  #amend(finish, { failure, calls, continues }) {
    if (failure) return { type: 'finish', reason: { kind: 'error', failure } }
    if (calls) return { ...finish, reason: { kind: 'tool-calls' } }
    // `max-tokens` would stick to the turn and end it after the next step. It also keeps half a call from running.
    const lifted = continues && finish.reason.kind === 'max-tokens' && !this.#hasCall()
    return lifted ? { ...finish, reason: { kind: 'stop' } } : finish
  }

  #textBlocks() {
    return [...this.#open.values()].filter((block) => block instanceof TextBlock)
  }

  #hasCall() {
    return [...this.#arrived.values()].includes('tool-call')
  }

  /** Closing half a tool call would run it. */
  #mayCut() {
    return this.#policy.cuts && this.#textBlocks().length === this.#open.size
  }
}

exports.ResponseFilter = ResponseFilter
