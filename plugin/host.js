// What differs between DSH 0.1.0 and 0.2.x, and what stands in for the `dsh-*` helpers that a plugin cannot import.

/** @import { Context } from '@deepseek-ai/cordis' */
/** @import { Notice } from '../lib/addon' */
/** @import { Agent, CallConfig, Content, Failure, Message } from './dsh' */

const NAME = 'stream-guard'
/** Hosts after 0.2.2-rc.1 throw one of these when an agent that is being disposed gets input. */
const CLOSED_CODES = ['AGENT_CLOSED', 'AGENT_INPUT_CLOSED']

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

/** @param {Message} message */
const isToolResult = ({ role, source }) => role === 'tool' || source?.kind === 'tool'

/** @param {Message} message */
const isRepeatReminder = ({ source }) => (source.plugin ?? source.kind) === 'repeat-tool-reminder'

/**
 * The text of a message or a tool result. Other content, such as an image, stands there as its reference.
 * @type {(content: Content[]) => string}
 */
const textOf = (content) =>
  content.map((part) => part.text ?? (part.content ? textOf(part.content) : JSON.stringify(part))).join('\n')

/**
 * Whether the user has spoken into the running turn. A message that is queued for the next turn does not count.
 * @param {Agent} agent
 */
const isSteered = ({ inbox }) => inbox.nextStep.some(isFromUser)

/** @param {Agent} agent */
const isPlanning = (agent) => eventsOf(agent).findLast((event) => event.type === 'plan/mode')?.data.active === true

/** @param {Agent} agent */
const isSubagent = ({ session }) => session.header.origin === 'subagent'

/** @type {(ctx: Context, ...profiles: ('headless' | 'sdkApp' | 'acpApp')[]) => boolean} */
const runsIn = (ctx, ...profiles) => profiles.some((profile) => ctx.get(`${profile}Startup`) !== undefined)

/**
 * A headless run, the SDK and a subagent deliver only a turn's last message, and the chat of session format 4 folds
 * the others away. ACP and the older chat show them all.
 * @type {(ctx: Context, agent: Agent) => boolean}
 */
const showsLastOnly = (ctx, agent) =>
  isSubagent(agent) ||
  runsIn(ctx, 'headless', 'sdkApp') ||
  (agent.session.header.version >= 4 && !runsIn(ctx, 'acpApp'))

/**
 * Only the web and desktop chats run commands. Elsewhere `/guard` would go to the model as a prompt.
 * @param {Context} ctx
 */
const hasChat = (ctx) => !runsIn(ctx, 'headless', 'sdkApp', 'acpApp')

/**
 * The API that a third-party route speaks. No public call tells it, so any failure here means that it is not known.
 * @type {(ctx: Context, route: CallConfig) => string | undefined}
 */
function routeApi(ctx, { provider, model }) {
  try {
    const { adapter } = ctx.get('llm').adapters.get(provider)
    return adapter.modelOf(adapter.current(), provider, model).api
  } catch {
    return undefined
  }
}

/**
 * An error that ends a turn under our code. The host keeps the code only of its own `LlmError`, which a plugin cannot
 * import, so the class is taken from the error for a provider that does not exist.
 * @type {(ctx: Context, failure: Failure) => Promise<Error>}
 */
async function turnError(ctx, { code, message }) {
  try {
    await ctx.get('llm').resolveModelInfo(`${NAME}:none`, 'none')
  } catch (error) {
    if (error instanceof Error && 'failure' in error) return Reflect.construct(error.constructor, [message, code])
  }
  return Object.assign(new Error(`${code}: ${message}`), { code })
}

/**
 * Whether one request may use `effort`. The turn would fail if the model lacks it, or if the host has
 * `agent.model.select`. That method is no way out, since it would store the effort as the user's own choice.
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
  toMessage,
  steer,
  isFromUser,
  isFromGuard,
  isToolResult,
  isRepeatReminder,
  textOf,
  eventsOf,
  isSteered,
  isPlanning,
  isSubagent,
  showsLastOnly,
  hasChat,
  routeApi,
  turnError,
  takesEffort,
}
