// The one owner of what happens after a response, with one agent's counts. It decides and does nothing itself, so a
// loop, a leak and an error in the same response come to one continuation.
const { readReport } = require('./findings.js')
const { mayRecover } = require('./recovery.js')

/** @import { Examined } from '../stream/blocks.js' */
/** @import { Settings } from '../config.js' */
/** @import { Failure, Request, RetryPolicy } from '../dsh' */
/** @import { Action } from '../incidents.js' */
/** @import { Limit, Notice, Words } from '../messages.js' */
/** @import { Report, Verdict } from '../stream/response.js' */
/** @import { BlockFinding, Finding } from './findings.js' */

/**
 * @typedef {Verdict & { action: Action }} Ruling
 *
 * @typedef {object} Case
 * @property {Report} report
 * @property {Request} request
 * @property {Settings} settings
 * @property {() => Words} words
 * @property {boolean} userIsWaiting whose message then takes the place of any continuation
 * @property {() => boolean} lastMessageOnly whether an earlier part of the answer would be lost
 */

const LOOP_CODE = 'REPEATER_DETECT'
const LEAK_CODE = 'DSML_LEAK'
const MAX_TOLERATED = 8
/** The host's own defaults, for a provider with no retry policy. */
const BACK_OFF = { initialDelayMs: 500, maxDelayMs: 10_000 }
const MAX_RETRY_AFTER_MS = 60_000

class Referee {
  /** @type {string[]} Samples of the loops since the user last spoke. Repeating one of them may be wanted. */
  tolerate = []
  /** How many more requests use the retry temperature and effort. */
  retunedRequests = 0

  /** @type {{ notice: Notice, wakes: boolean } | undefined} */
  #pending
  #turn = -1
  #spentInTurn = 0
  #loopsInSession = 0
  // These count in a row.
  #rescues = 0
  #continuations = 0
  #stalls = 0
  /** @type {string[]} */
  #retriedCodes = []

  /** @param {number} turn */
  enterStep(turn) {
    this.#retriedCodes = []
    if (turn === this.#turn) return
    this.#turn = turn
    this.#spentInTurn = 0
    this.#pending = undefined
  }

  /** Whether the notice for the next step is reason enough for one. After a tool call, the host decides that. */
  get wakesTurn() {
    return this.#pending?.wakes ?? false
  }

  /** What the model is to be told in the next step, once. */
  takeNotice() {
    const notice = this.#pending?.notice
    this.#pending = undefined
    return notice
  }

  /** For when the user speaks, or the guard ends a turn. */
  startAfresh() {
    this.#rescues = this.#continuations = this.retunedRequests = 0
    this.tolerate = []
    this.#pending = undefined
  }

  /**
   * @param {Case} given
   * @returns {Verdict & { findings: Finding[] }}
   */
  judgeResponse(given) {
    const { report, settings } = given
    const { findings, cutShort, lostCall, isHealthy } = readReport(report, settings)
    if (report.ending === 'error' || report.ending === 'aborted') return { findings }
    const stalled = this.#countStall(report, settings)
    if (settings.mode === 'observe') {
      return { findings: stalled ? [...findings, { rule: 'stall', action: 'observed' }] : findings }
    }

    /** @type {(cause: BlockFinding, ruling: Ruling) => Verdict & { findings: Finding[] }} */
    const rule = (cause, { action, ...verdict }) => {
      cause.action = action
      // The host leaves a failed response out of the conversation, so its healthy part is removed too.
      if (verdict.failure) cause.removed = cause.block.raw
      return { ...verdict, findings }
    }
    if (cutShort) return rule(cutShort, this.#afterLoop(cutShort.block, given))
    if (lostCall) return rule(lostCall, this.#afterLostCall(lostCall, given))
    if (stalled) {
      const { action, ...verdict } = this.#afterStall(given)
      return { ...verdict, findings: [...findings, { rule: 'stall', action }] }
    }
    if (isHealthy) this.#rescues = this.#continuations = 0
    return { findings }
  }

  /**
   * Called once the host has given up on a failed request.
   * @param {Failure} failure
   * @param {Settings} settings
   * @param {RetryPolicy} [policy]
   * @returns {number | undefined} how many milliseconds to wait before one more attempt, if there is to be one
   */
  judgeFailure({ code, providerRetryAfterMs = 0 }, { dsml, maxContinuationsPerTurn }, policy) {
    const attempts = this.#retriedCodes.length
    const transient = dsml.retryCodes.includes(code) && !dsml.neverCodes.includes(code)
    if (!dsml.enabled || !dsml.autoContinue || !transient || providerRetryAfterMs > MAX_RETRY_AFTER_MS) return
    if (attempts >= dsml.maxConsecutive || this.#spentInTurn >= maxContinuationsPerTurn) return
    // Some hosts report a refusal with this code.
    if (code === 'MALFORMED_RESPONSE' && this.#retriedCodes.includes(code)) return
    this.#retriedCodes.push(code)
    this.#spentInTurn++
    const { initialDelayMs, maxDelayMs } = { ...BACK_OFF, ...policy }
    return Math.max(Math.min(initialDelayMs * 2 ** attempts, maxDelayMs), providerRetryAfterMs)
  }

  /** @type {(block: Examined, given: Case) => Ruling} */
  #afterLoop({ kind, loop, raw, text }, given) {
    const { settings, words, lastMessageOnly, report } = given
    if (++this.#loopsInSession >= settings.hardStop && settings.hardStop > 0) {
      return this.#stop(LOOP_CODE, words().loopStop('hardStop', settings.hardStop))
    }
    if (loop) this.tolerate = [...new Set([...this.tolerate, loop.sample])].slice(-MAX_TOLERATED)
    if (settings.mode === 'cut' || given.userIsWaiting) return { action: 'cut' }
    const notice = words().resume(kind, raw.length - text.length)
    if (report.answer && lastMessageOnly()) notice.text += words().wholeAnswer
    return this.#rescue('resumed', notice, words().loopStop, given)
  }

  /** @type {(given: Case) => Ruling} */
  #afterStall(given) {
    if (given.settings.mode === 'cut' || given.userIsWaiting) return { action: 'passed' }
    return this.#rescue('nudged', given.words().nudge(this.#stalls), given.words().stallStop, given)
  }

  /** @type {(action: Action, notice: Notice, explain: Words['loopStop'], given: Case) => Ruling} */
  #rescue(action, notice, explain, { settings, report }) {
    const limit = this.#reached('maxConsecutiveRescues', settings.maxConsecutiveRescues, this.#rescues, settings)
    if (limit) return this.#stop(LOOP_CODE, explain(...limit))
    this.#rescues++
    this.retunedRequests = settings.retryRequests
    return this.#carryOn(action, notice, report)
  }

  /** @type {(leak: BlockFinding, given: Case) => Ruling} */
  #afterLostCall({ block, action }, { report, request, settings, words, userIsWaiting }) {
    const { dsml } = settings
    if (dsml.recover && mayRecover(block, report, request)) {
      this.#rescues = this.#continuations = this.#stalls = 0
      return { action: 'recovered', calls: block.finished.calls }
    }
    if (!dsml.autoContinue || userIsWaiting) return { action }
    const limit = this.#reached('dsml.maxConsecutive', dsml.maxConsecutive, this.#continuations, settings)
    if (limit) return this.#stop(LEAK_CODE, words().leakStop(...limit))
    this.#continuations++
    const { summary, text } = words().continuation
    return this.#carryOn('continued', { summary, text: dsml.continueText?.trim() ? dsml.continueText : text }, report)
  }

  /**
   * The given limit or the turn's, if one leaves no room for another continuation.
   * @type {(limit: Limit, value: number, count: number, settings: Settings) => [Limit, number] | undefined}
   */
  #reached(limit, value, count, { maxContinuationsPerTurn }) {
    if (count >= value) return [limit, value]
    if (this.#spentInTurn >= maxContinuationsPerTurn) return ['maxContinuationsPerTurn', maxContinuationsPerTurn]
  }

  /** @type {(action: Action, notice: Notice, report: Report) => Ruling} */
  #carryOn(action, notice, { hasCall }) {
    this.#spentInTurn++
    this.#pending = { notice, wakes: !hasCall }
    return { action, continues: true }
  }

  /** @type {(code: string, message: string) => Ruling} */
  #stop(code, message) {
    this.startAfresh()
    if (code === LOOP_CODE) this.#loopsInSession = this.#stalls = 0
    return { action: 'stopped', failure: { code, message } }
  }

  /**
   * Counts calls that give only reasoning. Only output clears the count.
   * @type {(report: Report, settings: Settings) => boolean}
   */
  #countStall({ blocks, answer, hasCall }, { stallCalls, stallMinReasoningChars }) {
    if (answer || hasCall) {
      this.#stalls = 0
      return false
    }
    const reasoning = blocks.reduce((sum, { kind, text }) => sum + (kind === 'reasoning' ? text.length : 0), 0)
    if (stallCalls === 0 || reasoning < Math.max(stallMinReasoningChars, 1)) return false
    return ++this.#stalls >= stallCalls
  }
}

exports.Referee = Referee
exports.OWN_CODES = [LOOP_CODE, LEAK_CODE]
