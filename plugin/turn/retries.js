// Makes a failed request again once the host has given up on it.
const { setTimeout: sleep } = require('node:timers/promises')
const host = require('../host.js')

/** @import { Agent } from '../dsh' */
/** @import { Agents } from './agents.js' */

/** The host's own defaults, for a provider with no retry policy. */
const BACK_OFF = { initialDelayMs: 500, maxDelayMs: 10_000 }
/** How often a back-off checks whether the user has spoken, which ends it. */
const POLL_MS = 100

/**
 * Resolves to whether the wait was not aborted.
 * @type {(agent: Agent, ms: number, signal: AbortSignal) => Promise<boolean>}
 */
async function backOff(agent, ms, signal) {
  const end = performance.now() + ms
  for (let left = ms; left > 0 && !host.isSteered(agent) && !signal.aborted; left = end - performance.now()) {
    await sleep(Math.min(left, POLL_MS), undefined, { signal }).catch(() => {})
  }
  return !signal.aborted
}

/** @param {Agents} agents */
function watchFailures(agents) {
  // First in line, so that not even retry mode `always` sees the guard's own errors.
  agents.ctx.on(
    'agent/request-error',
    async ({ agent, failure, retryPolicy, signal }, next) => {
      const state = agents.stateOf(agent)
      if (state.halt) return undefined
      const action = await next()
      if (action || signal.aborted) return action
      const wait = agents.attempt(agent, () => {
        const config = agents.rulesFor(agent)?.config
        if (!config) return undefined
        const { initialDelayMs = BACK_OFF.initialDelayMs, maxDelayMs = BACK_OFF.maxDelayMs } = retryPolicy ?? {}
        const { code, message, providerRetryAfterMs: retryAfterMs = 0 } = failure
        const failed = { code, message, retryAfterMs, initialDelayMs, maxDelayMs }
        const verdict = state.session.judgeFailure(config, failed, agents.situation(agent))
        agents.record(verdict)
        return verdict.retryAfterMs
      })
      state.isRetrying = wait !== undefined && (await backOff(agent, wait, AbortSignal.any([signal, agents.unloading])))
      return state.isRetrying ? { kind: 'retry' } : undefined
    },
    { prepend: true },
  )
}

module.exports = { watchFailures }
