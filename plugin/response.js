// Turns the chunks of one response into those that the host gets: no markup, no loop, and DSH's stream grammar kept.
//
// Chunks go out at once and as the same objects, with two exceptions that show nothing. `usage` waits for the finish.
// A text block's start waits for its first visible character, because a block that held only markup must not be stored
// and a block that has started cannot be taken back.
const { OtherBlock, TextBlock } = require('./blocks.js')

/** @import { LeakedCall, StreamGuardOptions } from '../lib/classes.js' */
/** @import { Examined } from './blocks.js' */
/** @import { Block, BlockEnd, BlockStart, Chunk, Failure, Finish, TextDelta, TextKind } from './dsh' */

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

/** @type {(text: string) => boolean} */
const isBlank = (text) => text.trim() === ''
/** @type {(block: Examined) => boolean} */
const isChanged = ({ raw, text, trimmed }) => trimmed || text !== raw
/** @type {(block: Examined) => number} */
const removedChars = ({ raw, text }) => raw.length - text.length

class ResponseFilter {
  /** @type {Chunk[]} Ready for the host; the reader empties it. */
  out = []
  /** A loop is waiting for `cut()`. */
  looping = false
  ended = false

  #policy
  /** @type {Map<number, TextBlock | OtherBlock>} */
  #open = new Map()
  /** @type {Map<number, string>} Every block's type, in the order of arrival. */
  #arrived = new Map()
  /** @type {Map<number, string>} The same for the blocks that the host has been told of. */
  #started = new Map()
  /** @type {Examined[]} */
  #examined = []
  /** @type {TextBlock | undefined} The block that got the last delta, if it is open and started. */
  #current
  /** @type {Chunk | undefined} */
  #usage

  /** @param {Policy} policy */
  constructor(policy) {
    this.#policy = policy
  }

  /**
   * Takes the next chunk. If this throws, the chunk was not taken.
   * @param {Chunk} chunk
   * @returns {boolean} true if the chunk goes out as it is and nothing else is to be done; otherwise see `out`
   */
  push(chunk) {
    const block = this.#current
    if (block !== undefined && chunk.type === block.deltaType && chunk.index === block.index) {
      const shown = block.push(chunk.text)
      if (shown === chunk.text && (block.guard.loop === null || block.spared)) return true
      this.#show(block, chunk, shown)
    } else if (!this.ended) {
      this.#route(chunk)
    }
    return false
  }

  /** Ends the response at the loop. */
  cut() {
    this.#end({ type: 'finish', reason: { kind: this.#hasCall() ? 'tool-calls' : 'stop' } }, 'cut')
  }

  /** The source has run out. With no finish, that counts as `stop`. */
  close() {
    if (!this.ended) this.#end({ type: 'finish', reason: { kind: 'stop' } })
  }

  /** The source threw or the reader left, so no finish goes out. */
  abandon() {
    if (this.ended) return
    this.#end({ type: 'finish', reason: { kind: 'aborted' } })
    this.out.pop()
  }

  /** Gives up all that is held, without the guard's help. The rest of the source can then pass as it is. */
  release() {
    if (this.ended) return
    for (const block of this.#textBlocks()) {
      this.#reveal(block)
      const withheld = block.withheld()
      if (withheld) this.out.push(block.delta(withheld))
    }
    if (this.#usage) this.out.push(this.#usage)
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
        this.out.push(chunk)
        break
      }
      case 'block-end':
        this.#endBlock(chunk)
        break
      case 'usage':
        this.#usage = chunk
        break
      case 'finish':
        this.#end(chunk)
        break
      default:
        this.out.push(chunk)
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
    const block =
      type === 'text' || type === 'reasoning'
        ? new TextBlock(index, type, this.#policy.options[type])
        : new OtherBlock(index, type)
    // An earlier block keeps its place, unless it is holding what may be markup.
    for (const earlier of this.#textBlocks()) if (earlier.edited === undefined) this.#reveal(earlier)
    this.#arrived.set(index, type)
    this.#open.set(index, block)
    const start = given ?? { type: 'block-start', index, blockType: type }
    if (block instanceof TextBlock && type === 'text') {
      block.unsent = [start]
    } else {
      this.#started.set(index, type)
      this.out.push(start)
    }
    return block
  }

  /** @param {TextBlock} block */
  #reveal(block) {
    if (!block.unsent) return
    this.#started.set(block.index, block.type)
    for (const chunk of block.unsent) this.out.push(chunk)
    block.unsent = undefined
  }

  /** @type {(block: TextBlock, chunk: TextDelta, shown: string) => void} */
  #show(block, chunk, shown) {
    if (block.unsent && !isBlank(shown)) this.#reveal(block)
    const queue = block.unsent ?? this.out
    if (shown === chunk.text && chunk.type === block.deltaType) queue.push(chunk)
    else if (shown) queue.push(block.delta(shown))
    this.#current = block.unsent ? undefined : block
    if (block.guard.loop === null || block.spared) return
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
      this.#closeText(block, examined, this.#policy.marker, chunk)
    } else {
      this.out.push(chunk)
    }
    this.#open.delete(chunk.index)
    this.#current = undefined
  }

  /**
   * @param {TextBlock} block
   * @param {Examined} examined
   * @param {boolean} marker
   * @param {BlockEnd} [original]
   */
  #closeText(block, examined, marker, original) {
    const { kind, trimmed } = examined
    let { text } = examined
    const emptied = kind === 'text' && isBlank(text) && (isChanged(examined) || !original)
    if (emptied && block.unsent) return
    this.#showTail(block, examined)
    if (emptied && isChanged(examined)) text = this.#policy.line(removedChars(examined))
    else if (trimmed && marker) text = `${text.trimEnd()}\n\n${this.#policy.line(removedChars(examined))}`
    if (original && text === examined.raw) this.out.push(original)
    else this.out.push({ type: 'block-end', index: block.index, block: { ...original?.block, type: kind, text } })
  }

  /** @type {(block: TextBlock, examined: Examined) => void} */
  #showTail(block, { raw, trimmed, finished }) {
    this.#reveal(block)
    if (finished.tail && !trimmed && raw === block.raw) this.out.push(block.delta(finished.tail))
  }

  /**
   * Whatever can throw comes before the first chunk goes out, so that `release()` can still take over.
   * @param {Finish} finish
   * @param {Report['ending']} [ending]
   */
  #end(finish, ending = finish.reason.kind) {
    const failed = ending === 'error' || ending === 'aborted'
    const mayCut = this.#mayCut()
    const unclosed = new Map(this.#textBlocks().map((block) => [block, block.examine(mayCut)]))
    const blocks = [...this.#examined, ...unclosed.values()]
    const texts = blocks.filter(({ kind }) => kind === 'text').map(({ text }) => text)
    const hasCall = this.#hasCall() && ending !== 'max-tokens'
    const report = { ending, blocks, answer: texts.join('').trim(), hasCall }
    const { failure, calls = [], continues } = this.#policy.judge(report)
    this.ended = true
    this.#current = undefined

    if (failed) {
      for (const [block, examined] of unclosed) this.#showTail(block, examined)
    } else {
      this.#closeAll(unclosed, report, calls)
    }
    if (this.#usage) this.out.push(this.#usage)

    let { reason } = finish
    if (calls.length > 0) reason = { kind: 'tool-calls' }
    // `max-tokens` would stick to the turn and end it after the next step. It also keeps half a call from running.
    else if (continues && ending === 'max-tokens' && !this.#hasCall()) reason = { kind: 'stop' }
    this.out.push(failure ? { type: 'finish', reason: { kind: 'error', failure } } : this.#finishWith(finish, reason))
  }

  /**
   * Closes the open blocks, and adds the recovered calls or the line that keeps the message from being empty.
   * @param {Map<TextBlock, Examined>} unclosed
   * @param {Report} report
   * @param {LeakedCall[]} calls
   */
  #closeAll(unclosed, { blocks, answer, hasCall }, calls) {
    const changed = blocks.filter(isChanged)
    const hasText = [...this.#started.values()].includes('text')
    const hasLine = hasText && changed.some(({ kind }) => kind === 'text')
    // Reasoning alone goes back to the provider as a message with no content.
    const needsLine = changed.length > 0 && !answer && !hasLine && !hasCall && calls.length === 0
    for (const [block, examined] of unclosed) this.#closeText(block, examined, this.#policy.marker && !needsLine)
    for (const block of this.#open.values()) {
      if (block instanceof OtherBlock && block.type === 'tool-call') {
        this.out.push({ type: 'block-end', index: block.index, block: block.toCall() })
      }
    }
    if (needsLine) {
      const chars = changed.reduce((sum, block) => sum + removedChars(block), 0)
      this.#addBlock({ type: 'text', text: this.#policy.line(chars) })
    }
    for (const call of calls) {
      this.#addBlock({ type: 'tool-call', id: `call_${crypto.randomUUID().replaceAll('-', '')}`, ...call })
    }
  }

  /** @param {Block} block */
  #addBlock(block) {
    const index = Math.max(...this.#arrived.keys(), ...this.#started.keys()) + 1
    /** @type {Chunk} */
    const delta =
      block.type === 'tool-call'
        ? { type: 'tool-call-delta', index, id: block.id, name: block.name, argumentsDelta: block.arguments }
        : { type: 'text-delta', index, text: block.text }
    this.#started.set(index, block.type)
    this.out.push({ type: 'block-start', index, blockType: block.type }, delta, { type: 'block-end', index, block })
  }

  /**
   * The host drops a replay state whose blocks do not match the message's.
   * @type {(finish: Finish, reason: Finish['reason']) => Finish}
   */
  #finishWith(finish, reason) {
    const { replayState } = finish
    const arrived = [...this.#arrived.keys()]
    const entries = replayState?.blocks
    if (!replayState || entries?.length !== arrived.length || `${arrived}` === `${[...this.#started.keys()]}`) {
      return reason === finish.reason ? finish : { ...finish, reason }
    }
    const blocks = [...this.#started].map(([index, type]) => entries[arrived.indexOf(index)] ?? { type })
    return { ...finish, reason, replayState: { ...replayState, blocks } }
  }

  #textBlocks() {
    return [...this.#open.values()].filter((block) => block instanceof TextBlock)
  }

  #hasCall() {
    return [...this.#arrived.values()].includes('tool-call')
  }

  /** Closing half a tool call would run it. */
  #mayCut() {
    return this.#policy.cuts && [...this.#open.values()].every((block) => block instanceof TextBlock)
  }
}

exports.ResponseFilter = ResponseFilter
