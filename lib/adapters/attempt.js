// One response of the provider's, in no particular format: its blocks, and what the core has decided about them.
const { CallBlock, OtherBlock, TextBlock } = require('./blocks.js')

/** @import { Ending, Verdict } from '../addon' */
/** @import { GuardedResponse } from '../core/response.js' */
/** @import { Piece } from './blocks.js' */
/** @import { Exchange } from './exchange.js' */

class Attempt {
  /** In the order in which they opened. @type {(TextBlock | CallBlock | OtherBlock)[]} */
  blocks = []
  /** The core has failed, and the rest of the response passes as it is. */
  isBroken = false
  /** The response holds something that the core cannot weigh, such as an image or a refusal, so it is not continued. */
  stands = false
  /** Set once it has ended. @type {Ending | undefined} */
  ending
  /** What the model is to be told, if it is to be asked again. @type {Verdict['notice']} */
  notice
  /** How the response ends for the reader, if not as the provider said. @type {'length' | 'calls' | undefined} */
  stop
  /** The whole answer up to the end of this attempt, without loops, markup or markers. */
  answer = ''

  #exchange
  #response
  /** @type {Verdict | undefined} */
  #verdict

  /**
   * @param {Exchange} exchange
   * @param {() => GuardedResponse} respond
   */
  constructor(exchange, respond) {
    this.#exchange = exchange
    this.setup = exchange.setup
    this.#response = this.withCore(respond)
  }

  /** Whether nothing more is to be read. It must then end as `'cut'`. */
  get stops() {
    return this.#response?.stops === true && !this.ending && !this.isBroken
  }

  get texts() {
    return this.blocks.filter((block) => block instanceof TextBlock)
  }

  get calls() {
    return this.blocks.filter((block) => block instanceof CallBlock)
  }

  get loop() {
    return this.texts.flatMap((block) => block.loops)[0] ?? null
  }

  get leaks() {
    return this.texts.flatMap((block) => block.leaks)
  }

  get refused() {
    return this.calls.flatMap((call) => call.refusal ?? [])
  }

  /** Whether the reader gets anything but what the provider sent. */
  get isChanged() {
    return this.stop !== undefined || this.#exchange.earlier.length > 0 || this.texts.some((block) => block.isEdited)
  }

  /**
   * @param {'text' | 'reasoning'} kind
   * @param {any} [source] what stands for the block in its format
   */
  openText(kind, source) {
    // JSON repeats itself honestly, and any cut ruins it. It gets the far stricter rules for a call's arguments.
    const isJson = kind === 'text' && this.#exchange.asked.isStructured
    this.stands ||= Boolean(isJson)
    const part = this.withCore(() => (isJson ? this.#response?.openCall() : this.#response?.openText(kind)))
    return this.#add(new TextBlock(this, part, source, kind))
  }

  /** @param {any} [source] */
  openCall(source) {
    const part = this.withCore(() => this.#response?.openCall())
    return this.#add(new CallBlock(this, part, source))
  }

  /** @param {any} source a block that passes unread */
  addOther(source) {
    return this.#add(new OtherBlock(source))
  }

  /**
   * Close the text blocks first, to get their held text.
   * @param {Ending} ending
   */
  end(ending) {
    if (this.ending) return
    const { calls, texts } = this
    for (const block of [...texts, ...calls]) block.close()
    const last = this.blocks.at(-1)
    const half = ending === 'token-limit' && last instanceof CallBlock && !last.isSound ? last : undefined
    const { mayResume = false, hasOwnLimit } = this.#exchange.asked
    const isAsLongAsWanted = ending === 'token-limit' && hasOwnLimit && !half && !this.loop
    const isFinal = !mayResume || this.stands || Boolean(isAsLongAsWanted)
    const situation = () => ({ language: this.#exchange.language, isSteered: isFinal, withholdsCalls: true })
    const verdict = this.withCore(() => this.#response?.end(ending, situation))
    this.#verdict = verdict
    this.ending = ending

    const own = texts.reduce((text, block) => (block.kind === 'text' ? text + block.kept : text), '')
    this.answer = verdict?.answer ?? [this.#exchange.answer, own].filter(Boolean).join('\n\n')
    for (const call of calls) call.judge(verdict, { isHalf: call === half || ending === 'cut', isFinal })
    const runs = calls.some((call) => !call.refusal)
    if (verdict?.continues && !isFinal && !runs) this.notice = verdict.notice
    else if (ending === 'cut' || verdict?.failure || calls.some((call) => call.refusal)) {
      this.stop = ending === 'failed' ? undefined : runs ? 'calls' : 'length'
    }
    const reason = verdict?.failure?.message ?? verdict?.warning
    if (reason && !isFinal) this.setup.onGiveUp?.(reason)
  }

  /**
   * Makes this the last attempt, since a follow-up request has failed.
   * @param {string} problem
   */
  giveUp(problem) {
    this.notice = undefined
    this.stop ??= 'length'
    this.setup.onGiveUp?.(`Asking the model again failed: ${problem}.`)
  }

  /**
   * What is kept of the response: no loop, no markup, no emptied text and no refused call.
   * @param {{ marked?: boolean }} [how] `marked` leaves a line where text was cut
   * @returns {Piece[]}
   */
  pieces(how) {
    return this.blocks.flatMap((block) => this.piecesOf(block, how))
  }

  /** @type {(block: Attempt['blocks'][number], how?: { marked?: boolean }) => Piece[]} */
  piecesOf(block, how) {
    return block.pieces(how?.marked ? this.#verdict : undefined)
  }

  /** What stands in the history for a response that left no answer, since providers refuse an empty message. */
  get placeholder() {
    return this.#verdict?.placeholder ?? ''
  }

  /**
   * Runs `work` unless the core has failed or is done with this response.
   * @template Result
   * @param {() => Result} work
   * @returns {Result | undefined}
   */
  withCore(work) {
    try {
      if (!this.isBroken && !this.ending) return work()
    } catch (error) {
      this.fail(error)
    }
  }

  /** @param {unknown} error */
  fail(error) {
    this.isBroken = true
    process.emitWarning(`dsh-stream-guard failed, so this response passes unguarded: ${error}`)
  }

  /** @type {<Block extends TextBlock | CallBlock | OtherBlock>(block: Block) => Block} */
  #add(block) {
    this.blocks.push(block)
    return block
  }
}

exports.Attempt = Attempt
