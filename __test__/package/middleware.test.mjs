import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import {
  convertToModelMessages,
  extractReasoningMiddleware,
  generateText,
  jsonSchema,
  readUIMessageStream,
  stepCountIs,
  streamText,
  wrapLanguageModel,
} from 'ai'
import { guardMiddleware } from 'dsh-stream-guard'
import { startModel } from '../support/model.mjs'
import { ANSWER, collect, HELD, INTRO, LEAK, LEAKED_CALL, LOOP, TRIMMED } from './samples.mjs'

const tools = { write: { inputSchema: jsonSchema({ type: 'object' }), execute: async () => 'written' } }
const guarded = (model, options) => wrapLanguageModel({ model, middleware: guardMiddleware(options) })

async function scripted(t, replies, options) {
  const server = await startModel(replies)
  t.after(() => server.close())
  const plain = createOpenAICompatible({ name: 'scripted', baseURL: server.url })('scripted')
  return { plain, model: guarded(plain, options), requests: server.requests }
}

/** The real provider over one complete response. */
function answering(message) {
  const fetch = async () => Response.json({ choices: [{ message, finish_reason: 'stop' }], usage: { total_tokens: 9 } })
  return createOpenAICompatible({ name: 'scripted', baseURL: 'http://127.0.0.1', fetch })('scripted')
}

/** A model of the SDK's own generation that streams exactly these parts. */
const streaming = (parts) =>
  Object.assign(answering({}), { doStream: async () => ({ stream: ReadableStream.from(parts) }) })

const partsOf = async (model, into) => collect((await model.doStream({ prompt: [] })).stream, into)
const textOf = (parts) => parts.reduce((text, part) => (part.type === 'text-delta' ? text + part.delta : text), '')

test('a healthy stream has the same parts with and without the guard', async (t) => {
  const { plain, model } = await scripted(t, [{ reasoning: 'Short thought.', text: 'The port is 8080.' }])
  assert.deepEqual(await partsOf(model), await partsOf(plain))
})

for (const kind of ['text', 'reasoning']) {
  test(`a loop in ${kind} aborts the request and is absent from the next one`, async (t) => {
    const reports = []
    const onLoop = (loop, kept) => reports.push([loop.kind, kept])
    const { model, requests } = await scripted(t, [{ [kind]: LOOP, end: 'hold' }, ANSWER], { onLoop })
    const result = streamText({ model, prompt: 'Go' })
    const [{ text }] = await result.content
    assert.equal(await requests[0].closedEarly, true)
    assert.ok(text.startsWith(TRIMMED) && text.length < LOOP.length / 4)
    assert.equal(await result.finishReason, 'length')
    assert.deepEqual(reports, [[kind, TRIMMED]])
    const { streamGuard } = await result.providerMetadata
    assert.deepEqual([streamGuard.loop.kind, streamGuard.text], [kind, kind === 'text' ? TRIMMED : ''])

    const messages = [...(await result.response).messages, { role: 'user', content: 'Go on' }]
    assert.equal(await streamText({ model, messages }).text, ANSWER)
    assert.equal(requests[1].body.messages[0][kind === 'text' ? 'content' : 'reasoning_content'], TRIMMED)
  })
}

test('a loop stored in a UI message is absent from the next request, unless the text was edited', async (t) => {
  const { model, requests } = await scripted(t, [{ text: LOOP, end: 'hold' }, ANSWER])
  const stream = streamText({ model, prompt: 'Go' }).toUIMessageStream()
  const stored = JSON.parse(JSON.stringify((await collect(readUIMessageStream({ stream }))).at(-1)))
  const resend = async () => {
    await streamText({ model, messages: await convertToModelMessages([stored]) }).text
    return requests.at(-1).body.messages[0].content
  }
  assert.equal(await resend(), TRIMMED)
  stored.parts.find((part) => part.type === 'text').text = 'Edited.'
  assert.equal(await resend(), 'Edited.')
})

test('markup is gone from streamed text and reasoning, and is reported', async (t) => {
  const { model } = await scripted(t, [{ reasoning: INTRO + LEAK, text: `${ANSWER}\n${LEAK}`, size: 3 }])
  const result = streamText({ model, prompt: 'Go' })
  assert.equal((await collect(result.textStream)).join(''), `${ANSWER}\n`)
  assert.equal(await result.reasoningText, INTRO)
  assert.equal((await result.usage).totalTokens, 120)
  const { loop, leaks } = (await result.providerMetadata).streamGuard
  assert.equal(loop, null)
  assert.deepEqual(leaks.at(-1), { kind: 'text', leak: 'invoke-block', calls: [LEAKED_CALL], removed: LEAK })
})

for (const end of [undefined, 'drop', 'garbage']) {
  test(`held text is given out at the end: ${end ?? 'finish'}`, async (t) => {
    const { model } = await scripted(t, [{ text: HELD, end }])
    assert.equal(textOf(await partsOf(model)), HELD)
  })
}

test('held text is given out before the error of a broken stream', async () => {
  async function* breaking() {
    yield { type: 'text-start', id: 'a' }
    yield { type: 'text-delta', id: 'a', delta: HELD }
    throw new Error('connection reset')
  }
  const model = guarded(streaming(breaking()))
  const parts = []
  await assert.rejects(partsOf(model, parts), /connection reset/)
  assert.equal(textOf(parts), HELD)
})

test('a reader that leaves closes the request', async (t) => {
  const { model, requests } = await scripted(t, [{ text: ANSWER, end: 'hold' }])
  for await (const part of (await model.doStream({ prompt: [] })).stream) if (part.type === 'text-delta') break
  assert.equal(await requests[0].closedEarly, true)
})

test('a tool call that holds markup is untouched, and nothing is cut while it is open', async (t) => {
  const input = { text: LEAK + TRIMMED }
  const json = JSON.stringify(input)
  const deltas = [
    { tool_calls: [{ index: 0, id: 'call', function: { name: 'write', arguments: json.slice(0, 20) } }] },
    { content: LOOP },
    { tool_calls: [{ index: 0, function: { arguments: json.slice(20) } }] },
  ]
  const { model, requests } = await scripted(t, [{ deltas }])
  const result = streamText({ model, tools, prompt: 'Go' })
  assert.deepEqual((await result.toolResults)[0].input, input)
  assert.equal(await result.text, LOOP)
  assert.equal(await requests[0].closedEarly, false)
})

test('a tool call that was complete before the loop still runs', async () => {
  const parts = [
    { type: 'tool-input-start', id: 'call', toolName: 'write' },
    { type: 'tool-call', toolCallId: 'call', toolName: 'write', input: '{}' },
    { type: 'text-start', id: 'a' },
    { type: 'text-delta', id: 'a', delta: LOOP },
  ]
  const model = guarded(streaming(parts))
  const result = streamText({ model, tools, prompt: 'Go' })
  assert.equal((await result.toolResults)[0].output, 'written')
  assert.equal(await result.text, TRIMMED)
  assert.equal(await result.finishReason, 'tool-calls')
})

test('a generated answer loses its markup and its loops, and keeps what follows them', async () => {
  const model = guarded(answering({ reasoning_content: LOOP, content: `${LOOP}${ANSWER}\n${LEAK}` }), { marker: false })
  const result = await generateText({ model, prompt: 'Go' })
  assert.equal(result.reasoningText, TRIMMED)
  assert.equal(result.text, `${TRIMMED}${ANSWER}\n`)
  assert.equal(result.finishReason, 'stop')
  const { loop, text } = result.providerMetadata.streamGuard
  assert.deepEqual([loop.cut, text], [TRIMMED.length, result.text])
})

test('a cut in a generated answer leaves a marker, in the language of the prompt', async () => {
  const model = guarded(answering({ content: LOOP + ANSWER }))
  const removed = LOOP.length - TRIMMED.length
  const textFor = async (prompt) => (await generateText({ model, prompt })).text
  assert.equal(await textFor('Why does it fail?'), `${TRIMMED}\n[${removed} characters removed]\n\n${ANSWER}`)
  assert.equal(await textFor('构建为什么失败？'), `${TRIMMED}\n〔已删除 ${removed} 个字符〕\n\n${ANSWER}`)
})

test('a generated answer in JSON is left whole, however it repeats', async () => {
  const content = JSON.stringify(Array(200).fill({ status: 'The check has not been run yet.' }), null, 1)
  const result = await guarded(answering({ content })).doGenerate({ prompt: [], responseFormat: { type: 'json' } })
  assert.equal(result.content[0].text, content)
})

test('a call that runs away does not run, and the model is told why', async (t) => {
  const calls = [{ name: 'write', arguments: `{"text":"${JSON.stringify(LOOP).slice(1, -1)}` }]
  const { model, requests } = await scripted(t, [{ calls, end: 'hold' }, ANSWER], { language: 'en' })
  const write = { ...tools.write, execute: () => assert.fail('the call ran') }
  const result = streamText({ model, tools: { write }, prompt: 'Go', stopWhen: stepCountIs(2) })
  assert.equal(await result.text, ANSWER)
  assert.equal(await requests[0].closedEarly, true)
  assert.match(requests[1].tool[0], /did not run: its arguments began to repeat/)
  assert.doesNotMatch(JSON.stringify(requests[1].body), /config file/)
})

for (const [order, arrange] of Object.entries({ before: (it) => it, after: (it) => it.toReversed() })) {
  for (const opener of ['<think>', '']) {
    test(`extractReasoningMiddleware works ${order} the guard, ${opener ? 'with' : 'without'} an opener`, async (t) => {
      const text = `${opener}${INTRO}</think>${ANSWER}`
      const extract = extractReasoningMiddleware({ tagName: 'think', startWithReasoning: !opener })
      const wrap = (model) => wrapLanguageModel({ model, middleware: arrange([extract, guardMiddleware()]) })
      const streamed = streamText({ model: wrap((await scripted(t, [text])).plain), prompt: 'Go' })
      const generated = await generateText({ model: wrap(answering({ content: text })), prompt: 'Go' })
      for (const result of [streamed, generated]) {
        assert.deepEqual([await result.reasoningText, await result.text], [INTRO, ANSWER])
      }
    })
  }
}

test('thinking tags that the prompt asks for stay in the answer', async () => {
  const content = `<thinking>${INTRO}</thinking>${ANSWER}`
  const result = await generateText({ model: guarded(answering({ content })), prompt: 'Reason in <thinking> tags.' })
  assert.equal(result.text, content)
})

test('edited reasoning loses its signature', async () => {
  const parts = [
    { type: 'reasoning-start', id: 'a' },
    { type: 'reasoning-delta', id: 'a', delta: INTRO + LEAK },
    { type: 'reasoning-delta', id: 'a', delta: '', providerMetadata: { anthropic: { signature: 'old' } } },
    { type: 'reasoning-end', id: 'a' },
  ]
  assert.deepEqual((await partsOf(guarded(streaming(parts)))).at(-1).providerMetadata, { anthropic: {} })
})

test('a healthy generated answer is unchanged', async () => {
  const plain = answering({ reasoning_content: HELD, content: ANSWER })
  assert.deepEqual(await guarded(plain).doGenerate({ prompt: [] }), await plain.doGenerate({ prompt: [] }))
})

test('mistakes are named at once', () => {
  assert.throws(() => guardMiddleware({ detector: { poolWindow: 0 } }), /poolWindow/)
  assert.throws(() => guardMiddleware({ onLeak: 'log' }), /onLeak must be a function/)
})
