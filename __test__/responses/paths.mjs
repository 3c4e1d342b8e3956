// Every path that a response can take through the product. Each `run` gives what is kept of the first response.
import assert from 'node:assert/strict'
import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { generateText, jsonSchema, streamText, wrapLanguageModel } from 'ai'
import { guardFetch, guardMiddleware, guardStream } from 'dsh-stream-guard'
import { scratchHome } from '../command/home.mjs'
import { end, finish, start, USAGE } from '../plugin/chunks.mjs'
import { startHost } from '../plugin/stand-in.mjs'
import { count } from '../support/samples.mjs'
import { APIS, deltasOf, PROMPT, ROUTES, startProvider } from './provider.mjs'

export const SECOND_ANSWER = 'All that was left is done now, and the tests pass.'
const MOVES_THINKING = { dsml: { thinkingTags: true } }

const joined = (parts, type) => parts.reduce((all, part) => (part.type === type ? all + part.text : all), '')
const isPlainAnswer = ({ reply }) => !reply.reasoning && !reply.calls

async function assertAborted({ requests }, { end }) {
  if (end === 'endless') assert.equal(await requests[0].closedEarly, true)
}

function hostChunks({ reasoning, text, calls = [], end: ending }) {
  const blocks = Object.entries({ reasoning, text }).filter(([, it]) => it)
  const chunks = blocks.flatMap(([type, it], index) => [
    start(index, type),
    ...deltasOf(it).map((text) => ({ type: `${type}-delta`, index, text })),
    end(index, type, deltasOf(it).join('')),
  ])
  for (const [at, call] of calls.entries()) {
    const [index, named] = [blocks.length + at, { id: `call_${at}`, name: call.name }]
    const deltas = deltasOf(call.arguments).map((argumentsDelta) => ({
      type: 'tool-call-delta',
      index,
      ...named,
      argumentsDelta,
    }))
    chunks.push(start(index, 'tool-call'), ...deltas, {
      type: 'block-end',
      index,
      block: { type: 'tool-call', ...named, ...call },
    })
  }
  return [...chunks, USAGE, finish(ending ? 'max-tokens' : calls.length > 0 ? 'tool-calls' : 'stop')]
}

const plugin = {
  name: 'the plugin',
  async run(t, { reply }) {
    const agent = (await startHost(t)).createAgent([hostChunks(reply), SECOND_ANSWER])
    assert.equal(await agent.run(PROMPT), 'completed')
    const { content } = agent.responses[0]
    // A refused call is stored with no arguments.
    const calls = content.filter((block) => block.type === 'tool-call' && block.arguments !== '{}')
    const askedAgain = calls.length === 0 && agent.requests.length > 1
    return { reasoning: joined(content, 'reasoning'), text: joined(content, 'text'), calls, askedAgain }
  },
}

const command = {
  name: 'the command',
  // It reads one answer, and has no reasoning to move anything to.
  takes: (it) => isPlainAnswer(it) && !it.kept?.reasoning,
  run(t, { reply }) {
    const { stdout, stderr } = scratchHome(t).run(['clean', '-'], { input: deltasOf(reply.text).join('') })
    assert.doesNotMatch(stderr, /error/i)
    return { text: stdout }
  },
}

const FINALS = {
  chat: async (stream) => ({ choices: await stream.finalChoices() }),
  messages: (stream) => stream.finalMessage(),
  responses: async (stream) => ({ output: await stream.finalOutput() }),
}

const streams = Object.entries(APIS).map(([api, { client, request, digest }]) => ({
  name: `guardStream, ${api}`,
  async run(t, { reply }) {
    const provider = await startProvider(t, [reply])
    const stream = guardStream(await client(provider).create({ ...request, stream: true }), MOVES_THINKING)
    const kept = digest(await FINALS[api](stream))
    assert.equal((await stream.finalText()).trim(), kept.text.trim())
    await assertAborted(provider, reply)
    return kept
  },
}))

const strings = {
  name: 'guardStream, strings',
  takes: isPlainAnswer,
  async run(_, { reply }) {
    const message = await guardStream(ReadableStream.from(deltasOf(reply.text)), MOVES_THINKING).finalMessage()
    return { reasoning: message.reasoning_content, text: message.content }
  },
}

const middlewares = Object.entries({ streamText, generateText }).map(([name, call]) => ({
  name: `guardMiddleware, ${name}`,
  showsLoopStart: call === streamText,
  async run(t, { reply }) {
    const provider = await startProvider(t, [reply])
    const plain = createOpenAICompatible({ name: 'scripted', baseURL: provider.url })('scripted')
    const calls = []
    const tool = (name) => ({
      inputSchema: jsonSchema({ type: 'object' }),
      execute: (input) => calls.push({ name, arguments: JSON.stringify(input) }),
    })
    const model = wrapLanguageModel({ model: plain, middleware: guardMiddleware() })
    const content = await (await call({ model, prompt: PROMPT, tools: { read: tool('read'), write: tool('write') } }))
      .content
    if (call === streamText) await assertAborted(provider, reply)
    return { reasoning: joined(content, 'reasoning'), text: joined(content, 'text'), calls }
  },
}))

const cutting = ROUTES.map(({ name, api, isStreamed, ask }) => ({
  name: `guardFetch without resume, ${name}`,
  showsLoopStart: isStreamed && api !== 'responses',
  async run(t, { reply }) {
    const provider = await startProvider(t, [reply])
    const kept = await ask(provider, guardFetch({ resume: false }))
    assert.equal(provider.requests.length, 1)
    if (isStreamed) await assertAborted(provider, reply)
    return kept
  },
}))

const resuming = ROUTES.map(({ name, api, isStreamed, ask }) => ({
  name: `guardFetch, ${name}`,
  showsLoopStart: isStreamed && api !== 'responses',
  async run(t, { reply, kept = reply }) {
    const provider = await startProvider(t, [reply, SECOND_ANSWER])
    const seen = await ask(provider, guardFetch())
    if (isStreamed) await assertAborted(provider, reply)
    if (provider.requests.length === 1) return { ...seen, askedAgain: false }
    assert.deepEqual([provider.requests.length, seen.ending, seen.calls], [2, 'stop', []])
    assert.ok(seen.text.startsWith((kept.text ?? '').trim()) && seen.text.endsWith(SECOND_ANSWER), seen.text)
    assert.equal(count(seen.text, SECOND_ANSWER), 1)
    assert.ok(seen.reasoning.startsWith((kept.reasoning ?? '').trim()))
    return { ...provider.requests[1].history.at(-2), askedAgain: true, isHistory: true }
  },
}))

export const PATHS = [plugin, command, ...streams, strings, ...middlewares, ...cutting, ...resuming]
