// Connects the host's events to the response filter and the referee, and carries out what the referee decides.
const { setTimeout: sleep } = require('node:timers/promises')
const { native } = require('../lib/native.js')
const { registerGuardCommand } = require('./guard-command.js')
const host = require('./host.js')
const { createIncidentLog } = require('./incidents.js')
const { createLanguage } = require('./language.js')
const { WORDS, messageOf } = require('./messages.js')
const { connectSettings } = require('./settings.js')
const { guardStream } = require('./stream/iterator.js')
const { ResponseFilter } = require('./stream/response.js')
const { OWN_CODES, Referee } = require('./turn/referee.js')
const { applyOverride, undoOverride } = require('./turn/sampling.js')
const { registerPage } = require('./web/index.js')

/** @import { Context } from '@deepseek-ai/cordis' */
/** @import { Settings } from './config.js' */
/** @import { Agent, Request, TextKind } from './dsh' */
/** @import { Finding } from './turn/findings.js' */
/** @typedef {{ referee: Referee, provider: string, model: string, signal?: AbortSignal }} AgentState */

/**
 * @param {Context} ctx
 * @param {object} [config]
 */
function installHooks(ctx, config) {
  const currentSettings = connectSettings(ctx, config)
  const language = createLanguage(ctx, currentSettings)
  const incidents = createIncidentLog(ctx, currentSettings)
  const command = registerGuardCommand(ctx, { settings: currentSettings, language, incidents })
  registerPage(ctx, { settings: currentSettings, incidents, command })
  try {
    native()
  } catch (error) {
    // Not `ctx.logger`, which prints nothing in a headless run.
    console.error(WORDS[language.of()].inert(messageOf(error)))
    return
  }

  // Looked up once: each look-up through `ctx` costs as much as guarding dozens of chunks.
  const agents = ctx.get('agents')
  /** @type {WeakMap<Agent, AgentState>} */
  const states = new WeakMap()
  // A flag beside the signal, because it is read for every chunk.
  const plugin = { unloaded: false }
  const lifetime = new AbortController()
  let faultReported = false
  ctx.effect(() => () => {
    plugin.unloaded = true
    lifetime.abort()
  })

  /** @param {Agent} agent */
  function stateOf(agent) {
    const state = states.get(agent) ?? { referee: new Referee(), provider: '', model: '' }
    states.set(agent, state)
    return state
  }

  /**
   * The settings for this agent, unless it is not to be guarded.
   * @param {Agent} agent
   */
  function settingsFor(agent) {
    const settings = currentSettings()
    return settings.enabled && !command.isOff(agent) ? settings : undefined
  }

  /** @type {(agent: Agent, finding: Finding, settings?: Settings) => void} */
  function record(agent, finding, { mode } = currentSettings()) {
    const { provider, model } = stateOf(agent)
    incidents.record(agent, { provider, model, mode, ...finding })
  }

  /** @type {(agent: Agent, error: unknown) => void} */
  function reportFault(agent, error) {
    if (faultReported) return
    faultReported = true
    console.error(WORDS[language.of(agent)].failed(messageOf(error)))
    record(agent, { rule: 'guard-failure', action: 'passed', sample: messageOf(error) })
  }

  /** @type {(agent: Agent, referee: Referee, request: Request, settings: Settings) => ResponseFilter} */
  function createFilter(agent, referee, request, settings) {
    const words = () => WORDS[language.of(agent)]
    return new ResponseFilter({
      options: {
        text: guardOptions('text', settings, referee.tolerate),
        reasoning: guardOptions('reasoning', settings, referee.tolerate),
      },
      cuts: settings.mode !== 'observe',
      marker: settings.marker,
      line: (chars) => words().marker(chars),
      judge(report) {
        const userIsWaiting = host.userIsWaiting(agent)
        const lastMessageOnly = () => host.deliversLastMessageOnly(ctx, agent)
        const verdict = referee.judgeResponse({ report, request, settings, words, userIsWaiting, lastMessageOnly })
        for (const finding of verdict.findings) record(agent, finding, settings)
        return verdict
      },
    })
  }

  ctx.on('agent/pre-step', async ({ agent, turn, messages, signal }, next) => {
    const state = stateOf(agent)
    state.signal = signal
    const { referee } = state
    referee.enterStep(turn)
    for (const { content } of messages.filter(host.isFromUser)) {
      referee.startAfresh()
      language.heard(agent, content.map(({ text }) => text ?? '').join('\n'))
    }
    // Still pending if the turn went on by itself, for a tool result or for other input.
    const notice = referee.takeNotice()
    const decision = await next()
    if (!notice || decision.kind !== 'enter') return decision
    return { ...decision, messages: [...decision.messages, host.toMessage(agent, notice)] }
  })

  ctx.on(
    'agent/request',
    async ({ agent, signal }, next) => {
      const { retryTemperature: temperature, retryReasoningEffort: effort } = currentSettings()
      const config = undoOverride(agent, await next(), effort)
      const { referee } = stateOf(agent)
      if (referee.retunedRequests === 0 || !settingsFor(agent)) return config
      referee.retunedRequests--
      return applyOverride(agent, config, {
        ...(temperature !== undefined && { temperature }),
        ...(effort && (await host.takesEffort(ctx, agent, config, effort, signal)) && { reasoningEffort: effort }),
      })
    },
    { prepend: true },
  )

  ctx.on('llm/stream', (request, next) => {
    const agent = host.agentOf(agents, request)
    const settings = agent && settingsFor(agent)
    if (!settings) return next()
    const state = stateOf(agent)
    // Another plugin's call in the agent's name does not carry the step's signal.
    if (state.signal && state.signal !== request.signal) return next()
    state.provider = request.provider
    state.model = request.model
    return guardStream(next(), createFilter(agent, state.referee, request, settings), {
      observe: settings.mode === 'observe',
      plugin,
      onFault: (error) => reportFault(agent, error),
    })
  })

  // First in line, so that not even retry mode `always` sees the guard's own errors.
  ctx.on(
    'agent/request-error',
    async ({ agent, failure, retryPolicy, signal }, next) => {
      if (OWN_CODES.includes(failure.code)) return undefined
      const action = await next()
      const settings = !action && !signal.aborted && !plugin.unloaded && settingsFor(agent)
      if (!settings) return action
      const delay = stateOf(agent).referee.judgeFailure(failure, settings, retryPolicy)
      if (delay === undefined) return action
      const observe = settings.mode === 'observe'
      const stopped = AbortSignal.any([signal, lifetime.signal])
      if (!observe && !(await sleep(delay, true, { signal: stopped }).catch(() => false))) return action
      record(agent, { rule: `error:${failure.code}`, action: observe ? 'observed' : 'retried' }, settings)
      return observe ? action : { kind: 'retry' }
    },
    { prepend: true },
  )

  // The last moment at which a headless run or a subagent can be kept going.
  ctx.on('agent/turn-stopping', ({ agent, signal }) => {
    const { referee } = stateOf(agent)
    const notice = referee.wakesTurn && referee.takeNotice()
    if (!notice) return
    try {
      if (!signal.aborted && !host.userIsWaiting(agent)) host.steer(agent, notice)
    } catch (error) {
      reportFault(agent, error)
    }
  })
}

/**
 * @param {TextKind} kind
 * @param {Settings} settings
 * @param {string[]} tolerate
 * @returns {import('../lib/classes.js').StreamGuardOptions}
 */
function guardOptions(kind, { watch, detector, repeater, dsml: { enabled, sanitize } }, tolerate) {
  const dsml = { enabled, sanitize }
  if (watch === 'both' || watch === kind) return { detector, repeater, dsml, tolerate }
  return { detector: { enabled: false }, repeater: { enabled: false }, dsml }
}

module.exports = { installHooks }
