// Translates between DSH's chunks and the core, and keeps DSH's stream grammar whatever the core takes out.
//
// A healthy response goes out at once and as the same objects, with two exceptions that show nothing: `usage` waits
// for the finish, and a block's start waits for its first content.
const { CallBlock, TextBlock } = require('./blocks.js')
const { Message } = require('./message.js')
const { followBlocks } = require('./replay.js')

/** @import { Ending, Verdict } from '../../lib/addon' */
/** @import { GuardedResponse } from '../../lib/core/response.js' */
/** @import { Block, BlockEnd, BlockStart, Chunk, Finish, ReplayState } from '../dsh' */

/**
 * @typedef {object} Turn What the translation needs of the turn that it is part of.
 * @property {(ending: Ending) => Verdict | undefined} judge ends the response; called once
 * @property {(callId: string, reason: string) => void} refuse
 * @property {(blocks: Message['blocks']) => ReplayState | undefined} replayOfCut
 */

/** How the official adapter of DSH 0.2 fails on arguments that are no JSON object. */
const BAD_INPUT = /tool input is invalid JSON|expected a JSON object/

/** @type {(finish: Finish) => Ending} */
function endingOf({ reason }) {
  if (reason.kind === 'error') return BAD_INPUT.test(reason.failure?.message ?? '') ? 'bad-input' : 'failed'
  return reason.kind === 'aborted' ? 'failed' : reason.kind === 'max-tokens' ? 'token-limit' : 'stop'
}

class ChunkTranslation {
  outbox = new Message()

  #response
  #turn
  #ended = false
  /** @type {Map<number, TextBlock | CallBlock | undefined>} In order of arrival. A type that only the host knows has none. */
  #blocks = new Map()
  /** @type {TextBlock | CallBlock | undefined} The block that got the last delta, if it is open and not hidden. */
  #current
  /** @type {Chunk | undefined} */
  #usage

  /**
   * @param {GuardedResponse} response
   * @param {Turn} turn
   */
  constructor(response, turn) {
    this.#response = response
    this.#turn = turn
  }

  get stops() {
    return this.#response.stops && !this.#ended
  }

  /** @param {Chunk} chunk */
  push(chunk) {
    const block = this.#current
    if (block instanceof TextBlock && chunk.type === block.deltaType && chunk.index === block.index) {
      const shown = block.part.push(chunk.text)
      if (shown === chunk.text && !this.#response.stops && this.outbox.isEmpty) return true
      block.show(shown, chunk)
    } else if (block instanceof CallBlock && chunk.type === 'tool-call-delta' && block.goesOnIn(chunk)) {
      block.part.push(chunk.argumentsDelta)
      return !this.#response.stops
    } else if (!this.#ended) {
      this.#route(chunk)
    }
    return false
  }

  cut() {
    this.#end('cut', { type: 'finish', reason: { kind: 'stop' } })
  }

  /** With no finish, the host takes the response to have stopped. */
  close() {
    if (!this.#ended) this.#end('stop', { type: 'finish', reason: { kind: 'stop' } })
  }

  abandon() {
    if (!this.#ended) this.#end('failed')
  }

  release() {
    if (this.#ended) return
    for (const block of this.#known()) block.release()
    if (this.#usage) this.outbox.send(this.#usage)
  }

  /**
   * Chunks that break the grammar are treated as the host's assembler treats them: opened on demand, or ignored.
   * @param {Chunk} chunk
   */
  #route(chunk) {
    /** @type {TextBlock | CallBlock | undefined} */
    let block
    switch (chunk.type) {
      case 'block-start':
        this.#blockAt(chunk.index, chunk.blockType, chunk)
        break
      case 'text-delta':
      case 'reasoning-delta':
        block = this.#blockAt(chunk.index, chunk.type === 'text-delta' ? 'text' : 'reasoning')
        if (block instanceof TextBlock) block.show(block.part.push(chunk.text), chunk)
        break
      case 'tool-call-delta':
        block = this.#blockAt(chunk.index, 'tool-call')
        if (block instanceof CallBlock) block.push(chunk)
        break
      case 'block-end':
        this.#endBlock(chunk)
        break
      case 'usage':
        this.#usage = chunk
        break
      case 'finish':
        this.#end(endingOf(chunk), chunk)
        break
      default:
        this.outbox.send(chunk)
    }
    this.#current = block?.isHidden ? undefined : block
  }

  /**
   * The open block at `index`, which is opened if it is new.
   * @param {number} index
   * @param {Block['type']} type
   * @param {BlockStart} [given]
   */
  #blockAt(index, type, given) {
    if (!this.#blocks.has(index)) {
      for (const earlier of this.#known()) earlier.makeWay()
      this.#open(given ?? { type: 'block-start', index, blockType: type })
    }
    const block = this.#blocks.get(index)
    return block?.part.closed === undefined ? block : undefined
  }

  /** @param {BlockStart} start */
  #open(start) {
    const { index, blockType: type } = start
    /** @type {TextBlock | CallBlock | undefined} */
    let block
    if (type === 'text' || type === 'reasoning')
      block = new TextBlock(start, this.outbox, this.#response.openText(type))
    else if (type === 'tool-call') block = new CallBlock(start, this.outbox, this.#response.openCall())
    else this.outbox.send(start)
    this.#blocks.set(index, block)
    return block
  }

  /** @param {BlockEnd} chunk */
  #endBlock(chunk) {
    const { index, block: given } = chunk
    let block = this.#blockAt(index, given.type)
    if (!block && this.#blocks.get(index)) return
    // The host stores what the end says, so that is what is examined.
    if (block && block.type !== given.type) {
      block.part.discard()
      block = this.#open({ type: 'block-start', index, blockType: given.type })
    }
    if (block) block.end(/** @type {any} */ (chunk))
    else this.outbox.send(chunk)
  }

  /**
   * Whatever can throw comes before the first end goes out, so that `release()` can still take over.
   * @param {Ending} ending
   * @param {Finish} [finish]
   */
  #end(ending, finish) {
    const blocks = this.#known()
    for (const block of blocks) {
      const rest = block.part.close()
      if (block instanceof TextBlock) block.show(rest)
    }
    const verdict = this.#turn.judge(ending)
    this.#ended = true
    this.#current = undefined

    const isStored = ending === 'bad-input' ? verdict?.isMended : ending !== 'failed'
    if (isStored) this.#store(blocks, verdict)
    else for (const block of blocks) if (block.heldEnd) block.settle(undefined, undefined)
    if (this.#usage) this.outbox.send(this.#usage)
    if (finish) this.outbox.send(isStored ? this.#amend(finish, ending, verdict) : finish)
  }

  /** @type {(blocks: (TextBlock | CallBlock)[], verdict?: Verdict) => void} */
  #store(blocks, verdict) {
    let added = verdict?.added
    for (const block of blocks) {
      const stored = verdict?.parts[block.part.number]
      if (block.settle(stored, verdict)) added = undefined
      if (block instanceof CallBlock && stored?.refusal) this.#turn.refuse(block.id, stored.refusal)
    }
    if (added) this.outbox.add({ type: 'text', text: added })
    for (const call of verdict?.recovered ?? []) {
      this.outbox.add({ type: 'tool-call', id: `call_${crypto.randomUUID().replaceAll('-', '')}`, ...call })
    }
  }

  /** @type {(finish: Finish, ending: Ending, verdict?: Verdict) => Finish} */
  #amend(finish, ending, verdict) {
    const { blocks } = this.outbox
    let { reason, replayState } = finish
    if (ending === 'cut' || verdict?.isMended || verdict?.recovered.length) {
      reason = { kind: [...blocks.values()].some(({ type }) => type === 'tool-call') ? 'tool-calls' : 'stop' }
    }
    if (replayState) replayState = followBlocks(replayState, [...this.#blocks.keys()], blocks)
    else if (ending === 'cut') replayState = this.#turn.replayOfCut(blocks)
    const isSame = reason === finish.reason && replayState === finish.replayState
    return isSame ? finish : { ...finish, reason, ...(replayState && { replayState }) }
  }

  #known() {
    return [...this.#blocks.values()].filter((block) => block !== undefined)
  }
}

exports.ChunkTranslation = ChunkTranslation
