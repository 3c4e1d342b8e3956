// The plugin on cordis 4, under a small stand-in for DSH's agent loop. It serves where a real host cannot: for
// thousands of responses, chunks that no adapter sends, and what hosts after 0.2.1 are known to refuse.
import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import plugin from '../../index.js'
import { createContext } from '../support/context.mjs'
import { count, prose } from '../support/samples.mjs'
import { readIncidents } from '../support/task.mjs'
import { assemble, assertGrammar, response } from './chunks.mjs'

class LlmError extends Error {
  constructor(message, code) {
    super(message)
    this.failure = { message, code }
  }
}

export const userMessage = (text, kind = 'user') => ({
  id: randomUUID(),
  role: 'user',
  content: [{ type: 'text', text }],
  source: { kind },
})

/** Loads the plugin for the test `t`. `incidents()` unloads it, which flushes the log, and reads that. */
export async function startHost(t, config = {}) {
  const llm = {
    async resolveModelInfo(provider) {
      if (provider !== 'route') throw new LlmError('no such provider', 'NO_ADAPTER')
      return { reasoning: { efforts: [{ id: 'low' }, { id: 'high' }] } }
    },
  }
  const { ctx, home, agents, guard } = createContext(t, { llm })
  const load = (values) => ctx.plugin(plugin, { language: 'en', ...values })
  let fiber = load(config)
  await fiber
  return {
    ctx,
    guard,
    createAgent(script, options) {
      const agent = new Agent(ctx, script, options)
      agents.set(agent.session.header.id, agent)
      return agent
    },
    async reload(values) {
      await fiber.dispose()
      fiber = load(values)
      await fiber
    },
    /** Waits for the log to have this many lines. */
    async logged(lines) {
      const file = join(home, 'stream-guard', 'incidents.jsonl')
      const signal = AbortSignal.timeout(60_000)
      while (!existsSync(file) || count(readFileSync(file, 'latin1'), '\n') < lines) await sleep(20, null, { signal })
    },
    async incidents() {
      await fiber.dispose()
      return readIncidents(home)
    },
  }
}

/**
 * `script` lists the model's responses, and its last one repeats. Each is an answer as a string, the argument of
 * `response()`, an iterable of chunks, or a function that gives one of these.
 */
class Agent {
  inbox = { nextTurn: [], nextStep: [] }
  messages = []
  requests = []
  /** What `assemble` made of each response, and its `chunks`. */
  responses = []
  /** For each tool call, `'ran'` or why it was denied. */
  results = []
  toolOutput = () => prose(200, 1 + this.results.length)
  config = { provider: 'route', model: 'scripted' }
  #ctx
  #script
  #turn = 0
  #signal

  constructor(ctx, script, { version = 4, selectsModel = false } = {}) {
    this.#ctx = ctx
    this.#script = script
    this.session = { header: { id: randomUUID(), version } }
    if (selectsModel) this.model = { select: () => assert.fail("the user's choice of model was changed") }
  }

  /** The texts that the plugin has sent to the model. */
  get notices() {
    return this.messages.filter(({ source }) => source.form === 'notice').map(({ content }) => content[0].text)
  }

  steer(message) {
    this.inbox.nextStep.push(message)
  }

  /** Runs one turn. Returns `'completed'`, `'max-tokens'` or the code of the error that ended it. */
  async run(input = 'Please fix the build.') {
    const position = { agent: this, turn: ++this.#turn, signal: new AbortController().signal }
    this.#signal = position.signal
    this.steer(typeof input === 'string' ? userMessage(input) : input)
    let ending
    do {
      const messages = this.inbox.nextStep.splice(0)
      const enter = async () => ({ kind: 'enter', messages })
      const decision = await this.#ctx.waterfall('agent/pre-step', { ...position, messages }, enter)
      for (const message of decision.messages) this.#append(message)
      const stepEnding = await this.#step(position)
      if (stepEnding?.code) return stepEnding.code
      if (ending !== 'max-tokens') ending = stepEnding
      try {
        if (ending && this.inbox.nextStep.length === 0) await this.#ctx.serial('agent/turn-stopping', position)
      } catch (error) {
        this.error = error
        return error.failure.code
      }
    } while (!ending || this.inbox.nextStep.length > 0)
    return ending
  }

  /** Passes a source of chunks through the plugin, as one request of this agent. */
  stream(source, fields) {
    const { config, messages, session } = this
    const base = { ...config, messages: [...messages], tools: [{ name: 'read' }], sessionId: session.header.id }
    const request = Object.freeze({ ...base, signal: this.#signal, ...fields })
    async function* adapter() {
      yield* source
    }
    return this.#ctx.waterfall('llm/stream', request, () => {
      this.requests.push(request)
      return adapter()
    })
  }

  async #step(position) {
    const config = await this.#ctx.waterfall('agent/request', position, async () => Object.freeze(this.config))
    if (this.model)
      assert.equal(config.reasoningEffort, this.config.reasoningEffort, 'agent/request changed the effort')
    this.config = config
    const chunks = await collect(this.stream(this.#nextReply()))
    assertGrammar(chunks)
    const result = { ...assemble(chunks), chunks }
    this.responses.push(result)
    const { content, reason } = result
    if (reason.failure) {
      const retryPolicy = { initialDelayMs: 1, maxDelayMs: 1 }
      const error = { ...position, failure: reason.failure, retryPolicy }
      const action = await this.#ctx.waterfall('agent/request-error', error, async () => undefined)
      return action?.kind === 'retry' ? this.#step(position) : reason.failure
    }
    this.messages.push({ role: 'assistant', content, source: { kind: 'model' } })
    if (reason.kind === 'max-tokens') return 'max-tokens'
    const calls = content.filter(({ type }) => type === 'tool-call')
    for (const call of calls) await this.#runTool(call)
    return calls.length > 0 ? undefined : 'completed'
  }

  async #runTool({ id: callId, name, arguments: args }) {
    const execution = { agent: this, callId, name, arguments: args }
    const { reason } = await this.#ctx.waterfall('tools/pre-execute', execution, async () => ({ kind: 'allow' }))
    this.results.push(reason ?? 'ran')
    const content = [{ type: 'text', text: reason ?? this.toolOutput() }]
    this.#ctx.emit('tools/result', execution, { isError: reason !== undefined, content })
  }

  #nextReply() {
    const entry = this.#script[Math.min(this.requests.length, this.#script.length - 1)]
    const reply = typeof entry === 'function' ? entry(this) : entry
    if (typeof reply === 'string') return response({ text: reply })
    return Symbol.iterator in reply || Symbol.asyncIterator in reply ? reply : response(reply)
  }

  #append(message) {
    const { kind, summary = '' } = message.source
    if (this.session.header.version >= 4) assert.notEqual(kind, 'plugin', 'format 4 refuses this kind')
    else assert.doesNotMatch(kind, /^plugin:/, 'the log could not be migrated')
    assert.ok(summary.length <= 120)
    this.messages.push(message)
  }
}

export async function collect(stream) {
  const chunks = []
  for await (const chunk of stream) chunks.push(chunk)
  return chunks
}
