// Keeps each agent's state, including its `Session` in the native core, and carries out that session's verdicts.
const { toJson } = require('../../lib/core/options.js')
const { native } = require('../../lib/native.js')
const host = require('../host.js')
const { lineage } = require('../lineage.js')
const { WORDS, messageOf } = require('../messages.js')

/** @import { Context } from '@deepseek-ai/cordis' */
/** @import { NativeConfig, NativeSession, Notice, Situation, Verdict } from '../../lib/addon' */
/** @import { Settings } from '../../lib/options' */
/** @import { Agent, CallConfig, Failure, Request } from '../dsh' */

/**
 * @typedef {object} Services
 * @property {() => Settings} settings
 * @property {ReturnType<typeof import('../language.js').createLanguage>} language
 * @property {import('../incidents.js').IncidentLog} incidents
 * @property {ReturnType<typeof import('../guard-command.js').registerGuardCommand>} command
 *
 * @typedef {object} AgentState
 * @property {NativeSession} session
 * @property {{ turn?: number, step?: number, signal?: AbortSignal }} position of the step that is running
 * @property {CallConfig} route of the last request
 * @property {{ system?: string, count: number, last?: string }} heard how much of the history the session has read
 * @property {Notice[]} notices for the next step
 * @property {Notice[]} ofSubagents notices that outlive the turn, since a subagent can end between two
 * @property {boolean} continues whether a next step must be taken to deliver the notices
 * @property {Failure} [halt] the turn is to end in this error
 * @property {Map<string, string>} refusals why a call of the last response must not run, by its id
 * @property {boolean} wasReminded DSH itself has told the model that it repeats a call, since the user last spoke
 * @property {boolean} isRetrying the next request is the guard's retry of a failed one
 *
 * @typedef {{ settings: Settings, config: NativeConfig }} Rules
 */

class Agents {
  /** The same as `unloading.aborted`, but cheap enough to read for every chunk. */
  isOff = false
  #lifetime = new AbortController()
  /** @type {WeakMap<Agent, AgentState>} */
  #states = new WeakMap()
  /** @type {Rules | undefined} */
  #parsed
  #faultReported = false
  #registry

  /**
   * @param {Context} ctx
   * @param {Services} services
   */
  constructor(ctx, services) {
    this.ctx = ctx
    this.services = services
    // Looked up once: each look-up through `ctx` costs as much as guarding dozens of chunks.
    this.#registry = /** @type {import('../dsh').Agents} */ (ctx.get('agents'))
    ctx.effect(() => () => {
      this.isOff = true
      this.#lifetime.abort()
    })
  }

  /** Aborted when the plugin is unloaded. */
  get unloading() {
    return this.#lifetime.signal
  }

  /** @param {string | undefined} sessionId */
  find(sessionId) {
    return sessionId === undefined ? undefined : this.#registry.get(sessionId)
  }

  /** @param {Agent} agent */
  stateOf(agent) {
    let state = this.#states.get(agent)
    if (!state) {
      state = {
        ...freshSession(),
        position: {},
        route: { provider: '', model: '' },
        notices: [],
        ofSubagents: [],
        continues: false,
        refusals: new Map(),
        wasReminded: false,
        isRetrying: false,
      }
      this.#states.set(agent, state)
    }
    return state
  }

  /**
   * The settings for this agent, unless it is not to be guarded.
   * @param {Agent} agent
   * @returns {Rules | undefined}
   */
  rulesFor(agent) {
    const settings = this.services.settings()
    if (!settings.enabled || this.isOff || this.services.command.isOff(agent)) return undefined
    if (this.#parsed?.settings !== settings)
      this.#parsed = { settings, config: new (native().Config)(toJson(settings)) }
    return this.#parsed
  }

  /**
   * @param {Agent} agent
   * @param {CallConfig} [route]
   * @returns {Situation}
   */
  situation(agent, { provider, model } = this.stateOf(agent).route) {
    const { ctx } = this
    const state = this.stateOf(agent)
    const [session, ...parents] = lineage(ctx, agent)
    const root = parents.at(-1)
    const { turn } = this.stateOf(this.find(root) ?? agent).position
    return {
      language: this.services.language.of(agent),
      isSteered: host.isSteered(agent),
      isPlanning: host.isPlanning(agent),
      showsLastOnly: host.showsLastOnly(ctx, agent),
      hasCommands: host.hasChat(ctx) && !host.isSubagent(agent),
      wasReminded: state.wasReminded,
      origin: { session, root, turn, step: state.position.step, provider, model },
    }
  }

  /** @param {Verdict} verdict */
  record({ incidents }) {
    for (const line of incidents) this.services.incidents.record({ ...JSON.parse(line), line })
  }

  /**
   * Records a verdict on a step, and notes what is to follow it.
   * @type {(agent: Agent, verdict: Verdict) => void}
   */
  carryOut(agent, verdict) {
    const { notice, continues, failure, warning } = verdict
    const state = this.stateOf(agent)
    this.record(verdict)
    if (notice) state.notices.push(notice)
    state.continues ||= continues
    // The chat shows the warning under the turn.
    if (warning && !host.hasChat(this.ctx)) console.error(warning)
    if (!failure) return
    state.halt = failure
    // The host tells a parent only that its subagent failed.
    const parent = host.isSubagent(agent) && this.find(agent.session.header.parentSession)
    if (!parent) return
    this.stateOf(parent).ofSubagents.push(native().stoppedSubagent(failure.message, this.services.language.of(agent)))
  }

  /**
   * Runs `work`, so that a fault of the guard costs the turn nothing.
   * @type {<Result>(agent: Agent, work: () => Result) => Result | undefined}
   */
  attempt(agent, work) {
    try {
      return work()
    } catch (error) {
      this.reportFault(agent, error)
    }
  }

  /** @type {(agent: Agent, error: unknown) => void} */
  reportFault(agent, error) {
    const isFirst = !this.#faultReported
    this.#faultReported = true
    if (isFirst) console.error(WORDS[this.services.language.of(agent)].failed(messageOf(error)))
    try {
      // A session that may have panicked is not used again.
      Object.assign(this.stateOf(agent), freshSession())
      const config = isFirst && this.#parsed?.config
      if (config) this.record(native().guardFailure(config, messageOf(error), this.situation(agent)))
    } catch {
      // The core cannot even record its own failure. It has been reported above.
    }
  }
}

const freshSession = () => ({ session: new (native().Session)(), heard: { count: 0 } })

/**
 * Lets a session read the messages of a request that it has not read yet.
 * @param {Pick<AgentState, 'session' | 'heard'>} state
 * @param {Request} request
 */
function hearRequest(state, { system, messages }) {
  const { session, heard } = state
  // If the last message that was read has moved or gone, the history has been compacted.
  const hasGrown = messages[heard.count - 1]?.id === heard.last
  if (!hasGrown) session.forgetHeard()
  if (system && !(hasGrown && system === heard.system)) session.hear(system, true)
  for (const message of messages.slice(hasGrown ? heard.count : 0)) {
    if (message.role !== 'assistant') session.hear(host.textOf(message.content), !host.isToolResult(message))
  }
  state.heard = { system, count: messages.length, last: messages.at(-1)?.id }
}

exports.Agents = Agents
exports.freshSession = freshSession
exports.hearRequest = hearRequest
