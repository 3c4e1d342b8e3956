// The hooks around a step: what the model is told before it, its tool calls, and the end of the turn.
const host = require('../host.js')
const { applyOverride, undoOverride } = require('./sampling.js')

/** @import { Notice } from '../../lib/addon' */
/** @import { Agent, Message, Position } from '../dsh' */
/** @import { Agents } from './agents.js' */

/** @param {Agents} agents */
function watchSteps(agents) {
  const { ctx, services } = agents

  /** @type {(position: Position, messages: Message[]) => Notice[]} */
  function enterStep({ agent, turn, step, signal }, messages) {
    const state = agents.stateOf(agent)
    const startsTurn = turn !== state.position.turn
    const spoken = messages.filter(host.isFromUser)
    state.position = { turn, step, signal }
    state.refusals.clear()
    state.isRetrying = state.continues = false
    state.wasReminded = (state.wasReminded && spoken.length === 0) || messages.some(host.isRepeatReminder)
    if (startsTurn || spoken.length > 0) Object.assign(state, { notices: [], halt: undefined })
    state.session.startStep(startsTurn)
    if (spoken.length > 0) state.session.userSpoke()
    for (const { content } of spoken) services.language.heard(agent, content.map(({ text }) => text ?? '').join('\n'))
    judgeProgress(agent)
    const notices = [...state.ofSubagents.splice(0), ...state.notices.splice(0)]
    return state.halt ? [] : notices
  }

  /** @param {Agent} agent */
  function judgeProgress(agent) {
    const { session } = agents.stateOf(agent)
    const config = agents.rulesFor(agent)?.config
    if (config && session.endStep(config))
      agents.carryOut(agent, session.judgeProgress(config, agents.situation(agent)))
  }

  ctx.on('agent/pre-step', async (position, next) => {
    const { agent, messages } = position
    const notices = agents.attempt(agent, () => enterStep(position, messages)) ?? []
    const decision = await next()
    if (notices.length === 0 || decision.kind !== 'enter') return decision
    return { ...decision, messages: [...decision.messages, ...notices.map((it) => host.toMessage(agent, it))] }
  })

  ctx.on(
    'agent/request',
    async ({ agent, signal }, next) => {
      const { retryTemperature: temperature, retryReasoningEffort: effort } = services.settings()
      const config = undoOverride(agent, await next(), effort)
      if (!agents.attempt(agent, () => agents.stateOf(agent).session.takeRetuning() && agents.rulesFor(agent)))
        return config
      return applyOverride(agent, config, {
        ...(temperature !== undefined && { temperature }),
        ...(effort && (await host.takesEffort(ctx, agent, config, effort, signal)) && { reasoningEffort: effort }),
      })
    },
    { prepend: true },
  )

  // First in line, so that the user is not asked to approve a call that cannot run.
  ctx.on(
    'tools/pre-execute',
    async ({ agent, callId }, next) => {
      const reason = agent && agents.stateOf(agent).refusals.get(callId)
      return reason ? { kind: 'deny', reason } : next()
    },
    { prepend: true },
  )

  // Calls inside `run_code` come here too.
  ctx.on('tools/result', ({ agent, name, arguments: args }, { content, isError }) => {
    if (!agent) return
    agents.attempt(agent, () => {
      const json = typeof args === 'string' ? args : (JSON.stringify(args) ?? '')
      agents.stateOf(agent).session.noteResult(name, json, host.textOf(content), Boolean(isError))
    })
  })

  // The last moment at which a headless run or a subagent can be kept going. A halt is thrown here, and not given as
  // the response's finish, because the host leaves a failed response out of the conversation.
  ctx.on('agent/turn-stopping', async ({ agent, signal }) => {
    const state = agents.stateOf(agent)
    if (signal.aborted || host.isSteered(agent)) return
    if (state.halt) throw await host.turnError(ctx, state.halt)
    if (!state.continues) return
    state.continues = false
    for (const notice of state.notices.splice(0)) agents.attempt(agent, () => host.steer(agent, notice))
  })
}

module.exports = { watchSteps }
