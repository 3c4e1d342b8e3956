// Puts the guard on each response that the host asks a model for.
const { pump } = require('../../lib/core/pump.js')
const { GuardedResponse } = require('../../lib/core/response.js')
const { native } = require('../../lib/native.js')
const host = require('../host.js')
const { Message } = require('../stream/message.js')
const { replayOfCut } = require('../stream/replay.js')
const { ChunkTranslation } = require('../stream/translation.js')
const { freshSession, hearRequest } = require('./agents.js')

/** @import { Ending, NativeSession, Verdict } from '../../lib/addon' */
/** @import { Agent, Chunk, Failure, Request } from '../dsh' */
/** @import { Agents, Rules } from './agents.js' */
/** @typedef {{ agent: Agent, request: Request, rules: Rules, next: () => AsyncIterable<Chunk> }} Call */

/** @type {Record<string, 'summary' | 'title' | undefined>} */
const SIDES = { compaction: 'summary', 'session-title': 'title' }

/** @type {(failure: Failure) => Chunk} */
const failing = (failure) => ({ type: 'finish', reason: { kind: 'error', failure } })

/** @param {Chunk[]} chunks */
async function* streamOf(chunks) {
  yield* chunks
}

/** @param {Agents} agents */
function watchResponses(agents) {
  const { ctx, services } = agents
  /** @type {Map<Agent, { isOff: boolean }>} For each response that is streaming, the switch that its pump reads. */
  const powers = new Map()

  /** Lets responses pass after `/guard off`, and once the plugin is unloaded, since it could then not resume a turn. */
  function switchOff() {
    for (const [agent, power] of powers) {
      power.isOff = agents.isOff || services.command.isOff(agent)
      if (power.isOff) powers.delete(agent)
    }
  }
  ctx.effect(() => services.command.onSwitch(switchOff))
  agents.unloading.addEventListener('abort', switchOff)

  /**
   * @param {Call} call
   * @param {NativeSession} session
   * @param {(response: GuardedResponse, ending: Ending) => Verdict | undefined} judge
   */
  function translate({ agent, request, rules }, session, judge) {
    const tools = request.tools?.map(({ name }) => name) ?? []
    const response = new GuardedResponse(session.respond(rules.config, tools, services.command.allowed(agent), false))
    return new ChunkTranslation(response, {
      judge: (ending) => judge(response, ending),
      refuse: (callId, reason) => agents.stateOf(agent).refusals.set(callId, reason),
      replayOfCut: (blocks) => replayOfCut(request, host.routeApi(ctx, request), blocks),
    })
  }

  /** @type {(call: Call, translation: ChunkTranslation | undefined, power?: { isOff: boolean }) => AsyncIterable<Chunk>} */
  function guarded({ agent, rules, next }, translation, power = agents) {
    if (!translation) return next()
    const onFault = (/** @type {unknown} */ error) => {
      if (powers.get(agent) === power) powers.delete(agent)
      agents.reportFault(agent, error)
    }
    return pump(next(), translation, { onFault, power, observe: rules.settings.mode === 'observe' })
  }

  /** @param {Call} call */
  function guardStep(call) {
    const { agent, request, rules } = call
    const state = agents.stateOf(agent)
    state.route = { provider: request.provider, model: request.model }
    if (state.halt) return streamOf([failing(state.halt)])
    if (state.isRetrying && host.isSteered(agent)) return yieldToUser(agent)
    const situation = () => {
      const inputs = rules.settings.dsml.recover ? request.messages.filter(({ role }) => role !== 'assistant') : []
      return { ...agents.situation(agent), inputs: inputs.map(({ content }) => host.textOf(content)) }
    }
    const translation = agents.attempt(agent, () => {
      hearRequest(state, request)
      return translate(call, state.session, (response, ending) => {
        powers.delete(agent)
        const verdict = response.end(ending, situation)
        if (verdict) agents.carryOut(agent, verdict)
        return verdict
      })
    })
    const power = { isOff: false }
    if (translation) powers.set(agent, power)
    return guarded(call, translation, power)
  }

  /**
   * The host would send a retried request as it was, without what the user has said since. Ending the step here lets
   * their message in by the usual way.
   * @param {Agent} agent
   */
  function yieldToUser(agent) {
    const message = new Message()
    message.add({ type: 'text', text: native().noAnswer(services.language.of(agent)) })
    message.send({ type: 'finish', reason: { kind: 'stop' } })
    return streamOf(message.takeAll())
  }

  /**
   * Nobody watches a summary or a title stream, so it is read whole, and passed on only if it is sound.
   * @param {Call} call
   * @param {'summary' | 'title'} side
   */
  async function* guardSide(call, side) {
    const { agent, request } = call
    const state = agents.attempt(agent, () => {
      const fresh = freshSession()
      hearRequest(fresh, request)
      return fresh
    })
    for (;;) {
      /** @type {Verdict | undefined} */
      let verdict
      /** @type {Parameters<typeof translate>[2]} */
      const judge = (response, ending) => {
        verdict = response.endSide(side, ending, () => agents.situation(agent, request))
        if (verdict) agents.record(verdict)
        return verdict
      }
      const translation = state && agents.attempt(agent, () => translate(call, state.session, judge))
      const chunks = []
      for await (const chunk of guarded(call, translation)) chunks.push(chunk)
      if (verdict?.retryAfterMs === undefined) return yield* verdict?.failure ? [failing(verdict.failure)] : chunks
    }
  }

  ctx.on('llm/stream', (request, next) => {
    const agent = agents.find(request.sessionId)
    const rules = agent && agents.attempt(agent, () => agents.rulesFor(agent))
    if (!rules) return next()
    const call = { agent, request, rules, next }
    if (request.purpose !== undefined) {
      const side = SIDES[request.purpose]
      return side && rules.settings.compaction.enabled ? guardSide(call, side) : next()
    }
    // Only the agent's own steps are guarded. Another plugin's request under the same session id is either not frozen
    // or has another signal.
    const { signal = request.signal } = agents.stateOf(agent).position
    return Object.isFrozen(request) && signal === request.signal ? guardStep(call) : next()
  })
}

module.exports = { watchResponses }
