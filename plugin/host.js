// What differs between DSH 0.1.0 and 0.2.x, and what stands in for the `dsh-*` helpers that a plugin cannot import.

/** @import { Context } from '@deepseek-ai/cordis' */
/** @import { Agent, Agents, CallConfig, Message, Request } from './dsh' */
/** @import { Notice } from './messages.js' */

const NAME = 'stream-guard'
/** Hosts after 0.2.2-rc.1 throw one of these when an agent that is being disposed gets input. */
const CLOSED_CODES = ['AGENT_CLOSED', 'AGENT_INPUT_CLOSED']

/**
 * The agent that a request was made for. Title and compaction calls name a session too, but they have a purpose.
 * @param {Agents} agents
 * @param {Request} request
 * @returns {Agent | undefined}
 */
function agentOf(agents, request) {
  const { purpose, sessionId } = request
  if (purpose === undefined && sessionId !== undefined && Object.isFrozen(request)) return agents.get(sessionId)
}

/**
 * Session format 4 refuses the kind `plugin`, and an earlier log with any other kind cannot be migrated.
 * @param {Agent} agent
 * @param {Notice} notice
 * @returns {Message}
 */
function toMessage(agent, { summary, text }) {
  const author = agent.session.header.version >= 4 ? { kind: `plugin:${NAME}` } : { kind: 'plugin', plugin: NAME }
  const source = { ...author, form: 'notice', summary }
  return { id: crypto.randomUUID(), role: 'user', content: [{ type: 'text', text }], source }
}

/**
 * Runs one more step of the turn, unless the agent is being disposed.
 * @param {Agent} agent
 * @param {Notice} notice
 */
function steer(agent, notice) {
  try {
    agent.steer(toMessage(agent, notice))
  } catch (error) {
    if (!CLOSED_CODES.includes(/** @type {{ code: string }} */ (error).code)) throw error
  }
}

/** @param {Message} message */
const isFromUser = (message) => message.source.kind === 'user'

/** @param {Message} message */
const isFromGuard = ({ source }) => source.plugin === NAME || source.kind === `plugin:${NAME}`

/** @param {Agent} agent */
const eventsOf = ({ session }) => session.snapshotEvents?.() ?? session.events ?? []

/** @param {Agent} agent */
const userIsWaiting = ({ inbox }) => inbox.nextStep.some(isFromUser) || inbox.nextTurn.some(isFromUser)

/**
 * A headless run prints only the last message, and a subagent returns only that.
 * @param {Context} ctx
 * @param {Agent} agent
 */
function deliversLastMessageOnly(ctx, agent) {
  return agent.session.header.origin === 'subagent' || ctx.get('headlessStartup') !== undefined
}

/**
 * Whether one request may use `effort`. A model that lacks it fails the turn. So does a host with `agent.model`, where
 * the only other way would store the effort as the user's own choice.
 * @param {Context} ctx
 * @param {Agent} agent
 * @param {CallConfig} config
 * @param {string} effort
 * @param {AbortSignal} signal
 */
async function takesEffort(ctx, agent, { provider, model }, effort, signal) {
  if (agent.model?.select) return false
  try {
    /** @type {{ reasoning?: { efforts: { id: string }[] } }} */
    const info = await ctx.get('llm').resolveModelInfo(provider, model, signal)
    return info.reasoning?.efforts.some(({ id }) => id === effort) ?? false
  } catch {
    return false
  }
}

module.exports = {
  NAME,
  agentOf,
  toMessage,
  steer,
  isFromUser,
  isFromGuard,
  eventsOf,
  userIsWaiting,
  deliversLastMessageOnly,
  takesEffort,
}
