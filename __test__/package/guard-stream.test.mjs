import assert from 'node:assert/strict'
import { test } from 'node:test'
import { guardStream } from 'dsh-stream-guard'
import * as fc from 'fast-check'
import OpenAI from 'openai'
import { startModel } from '../support/model.mjs'
import { ANSWER, collect, HELD, INTRO, LEAK, LEAKED_CALL, LOOP, REFRAIN, TRIMMED } from './samples.mjs'

const REQUEST = { model: 'scripted', messages: [{ role: 'user', content: 'Go' }], stream: true }

async function scripted(t, reply) {
  const model = await startModel([reply])
  t.after(() => model.close())
  const { completions } = new OpenAI({ baseURL: model.url, apiKey: 'scripted', logLevel: 'off' }).chat
  return { completions, open: () => completions.create(REQUEST), closedEarly: () => model.requests[0].closedEarly }
}

/** The real client over a response of exactly these chunks. */
function withChunks(chunks) {
  const events = chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`)
  const fetch = async () => new Response(`${events.join('')}data: [DONE]\n\n`)
  return new OpenAI({ baseURL: 'http://127.0.0.1', apiKey: 'scripted', fetch }).chat.completions.create(REQUEST)
}

const withChoices = (choices) => withChunks(choices.map((choice) => ({ id: 'reply', choices: [choice] })))
const says = (index, content, finish_reason = null) => ({ index, delta: { content }, finish_reason })
const choicesOf = (chunks, index = 0) => chunks.flatMap(({ choices }) => choices.filter((it) => it.index === index))
const joined = (chunks, field = 'content', index = 0) =>
  choicesOf(chunks, index).reduce((text, { delta }) => text + (delta[field] ?? ''), '')

test('a healthy stream passes chunk for chunk', async (t) => {
  const calls = [{ name: 'read', arguments: { path: 'a.txt' } }]
  const { open } = await scripted(t, { reasoning: 'Short thought.', text: 'Reading it now.', calls })
  const original = await collect(await open())
  const stream = guardStream(ReadableStream.from(original))
  const chunks = await collect(stream)
  assert.equal(chunks.length, original.length)
  assert.ok(chunks.every((chunk, at) => chunk === original[at]))
  assert.equal(stream.loop, null)
  assert.deepEqual(await stream.finalMessage(), {
    role: 'assistant',
    content: 'Reading it now.',
    reasoning_content: 'Short thought.',
    tool_calls: [{ id: 'call_0_0', type: 'function', function: { name: 'read', arguments: '{"path":"a.txt"}' } }],
  })
})

for (const size of [1, 8, 100_000]) {
  test(`a loop in deltas of ${size} aborts the request and is trimmed from the message`, async (t) => {
    const { open, closedEarly } = await scripted(t, { text: LOOP, size, end: 'hold' })
    const reports = []
    const stream = guardStream(await open(), { onLoop: (...report) => reports.push(report) })
    const chunks = await collect(stream)
    assert.equal(await closedEarly(), true)
    assert.ok(joined(chunks).startsWith(TRIMMED) && joined(chunks).length < LOOP.length / 4)
    assert.equal(choicesOf(chunks).at(-1).finish_reason, 'length')
    assert.deepEqual(await stream.finalMessage(), { role: 'assistant', content: TRIMMED })
    assert.deepEqual(reports, [[stream.loop, TRIMMED]])
  })
}

for (const field of ['reasoning_content', 'reasoning']) {
  test(`a loop in ${field} is cut, with nothing but finalMessage() reading`, async (t) => {
    const deltas = LOOP.split(/(?<=\n)/).map((line) => ({ [field]: line }))
    const { open, closedEarly } = await scripted(t, { deltas, end: 'hold' })
    const stream = guardStream(await open())
    assert.deepEqual(await stream.finalMessage(), { role: 'assistant', content: '', [field]: TRIMMED })
    assert.equal(stream.loop.kind, 'reasoning')
    assert.equal(await closedEarly(), true)
  })
}

test('the stream helper of the openai package is guarded too', async (t) => {
  const { completions, closedEarly } = await scripted(t, { text: LOOP, end: 'hold' })
  assert.equal((await guardStream(completions.stream(REQUEST)).finalMessage()).content, TRIMMED)
  assert.equal(await closedEarly(), true)
})

test('markup is gone from chunks and message, and is reported', async (t) => {
  const { open } = await scripted(t, { reasoning: `${INTRO}${LEAK}`, text: `${ANSWER}\n${LEAK}`, size: 3 })
  const reports = []
  const stream = guardStream(await open(), { onLeak: (report) => reports.push(report) })
  const chunks = await collect(stream)
  assert.equal(joined(chunks), `${ANSWER}\n`)
  assert.equal(joined(chunks, 'reasoning_content'), INTRO)
  assert.equal(chunks.at(-1).usage.total_tokens, 120)
  const [{ message, leaks, finish_reason }] = await stream.finalChoices()
  assert.deepEqual(message, { role: 'assistant', content: `${ANSWER}\n`, reasoning_content: INTRO })
  assert.equal(finish_reason, 'stop')
  const report = (kind) => ({ kind, leak: 'invoke-block', calls: [LEAKED_CALL], removed: LEAK })
  assert.deepEqual(leaks, [report('reasoning'), report('text')])
  assert.deepEqual(reports, leaks)
})

test('held reasoning comes before the answer, and held text no later than the finish', async (t) => {
  const { open } = await scripted(t, { reasoning: HELD, text: HELD })
  const chunks = await collect(guardStream(await open()))
  const answerBegins = chunks.findIndex((chunk) => joined([chunk]))
  assert.equal(joined(chunks.slice(0, answerBegins + 1), 'reasoning_content'), HELD)
  assert.equal(joined(chunks), HELD)
  assert.equal(choicesOf(chunks).at(-1).finish_reason, 'stop')
})

test('held text is given out when the stream is dropped', async (t) => {
  const { open } = await scripted(t, { text: HELD, end: 'drop' })
  const stream = guardStream(await open())
  assert.equal(joined(await collect(stream)), HELD)
  assert.equal((await stream.finalChoices())[0].finish_reason, null)
})

test('held text is given out before the error of a broken stream', async (t) => {
  const { open } = await scripted(t, { text: HELD, end: 'garbage' })
  const stream = guardStream(await open())
  const chunks = []
  await assert.rejects(collect(stream, chunks), SyntaxError)
  assert.equal(joined(chunks), HELD)
  await assert.rejects(stream.finalMessage(), SyntaxError)
})

test('a reader that leaves closes the request, and the message has all that came', async (t) => {
  const { open, closedEarly } = await scripted(t, { text: HELD, size: 100, end: 'hold' })
  const stream = guardStream(await open())
  for await (const chunk of stream) if (joined([chunk])) break
  assert.equal(await closedEarly(), true)
  assert.equal((await stream.finalMessage()).content, HELD)
  await assert.rejects(collect(stream), /only once/)
})

test('a tool call that holds markup is untouched, and nothing is cut while it is open', async (t) => {
  const input = JSON.stringify({ text: LEAK + TRIMMED })
  const piece = (text, start) => ({
    tool_calls: [{ index: 0, ...start, function: { ...start?.function, arguments: text } }],
  })
  const start = { id: 'call', type: 'function', function: { name: 'write' }, extra_content: { signature: 'abc' } }
  const deltas = [piece(input.slice(0, 20), start), { content: LOOP }, piece(input.slice(20))]
  const { open, closedEarly } = await scripted(t, { deltas })
  const stream = guardStream(await open())
  assert.deepEqual(await stream.finalMessage(), {
    role: 'assistant',
    content: LOOP,
    tool_calls: [{ ...start, function: { name: 'write', arguments: input } }],
  })
  assert.equal(stream.loop, null)
  assert.equal(await closedEarly(), false)
})

for (const index of [undefined, 0]) {
  test(`tool calls that all have the index ${index} are told apart by their ids`, async () => {
    const call = (id, piece) => ({ index: 0, delta: { tool_calls: [{ index, id, function: piece }] } })
    const source = await withChoices([
      call('a', { name: 'read', arguments: '{' }),
      call(undefined, { arguments: '}' }),
      call('b', { name: 'list', arguments: '{}' }),
    ])
    const { content, tool_calls } = await guardStream(source).finalMessage()
    assert.equal(content, null)
    assert.deepEqual(
      tool_calls.map((it) => `${it.id} ${it.function.name} ${it.function.arguments}`),
      ['a read {}', 'b list {}'],
    )
  })
}

test('a refusal and a call in the older format reach the message', async () => {
  const deltas = [{ refusal: 'No' }, { refusal: '.' }, { function_call: { name: 'list', arguments: '{' } }]
  const source = await withChoices([...deltas, { function_call: { arguments: '}' } }].map((delta) => ({ delta })))
  assert.deepEqual(await guardStream(source).finalMessage(), {
    role: 'assistant',
    content: null,
    refusal: 'No.',
    function_call: { name: 'list', arguments: '{}' },
  })
})

test('healthy choices keep their text and every other field, however they are split and interleaved', async () => {
  const pieces = fc.array(fc.constantFrom('a <', '</', 'b> ', '`', '\n', '端口', '\ud83c', '\udf89', ''), {
    maxLength: 6,
  })
  const step = fc.record({ index: fc.nat(2), field: fc.constantFrom('content', 'reasoning_content'), pieces })
  const withoutText = (chunks) => JSON.stringify(chunks, (key, value) => (key.endsWith('content') ? undefined : value))
  const holds = async (steps) => {
    const original = [
      ...steps.map(({ index, field, pieces }, at) => ({
        vendor: at,
        choices: [{ index, logprobs: { at }, delta: { [field]: pieces.join(''), vendor: at }, finish_reason: null }],
      })),
      { choices: [0, 1, 2].map((index) => says(index, null, 'stop')) },
      { choices: [], usage: { total_tokens: 7 } },
    ]
    const stream = guardStream(await withChunks(original))
    const chunks = await collect(stream)
    assert.equal(withoutText(chunks), withoutText(original))
    for (const { index, message } of await stream.finalChoices()) {
      for (const field of ['content', 'reasoning_content']) {
        assert.equal(joined(chunks, field, index), joined(original, field, index))
        assert.equal(message[field] ?? '', joined(original, field, index))
      }
    }
  }
  await fc.assert(fc.asyncProperty(fc.array(step, { maxLength: 12 }), holds), { seed: 8 })
})

test('one looping choice is cut, and the request is aborted once the healthy one is complete', async () => {
  const steps = Array.from({ length: 40 }, (_, step) => String.fromCharCode(0x4e00 + step * 7))
  const source = await withChoices([
    ...steps.flatMap((word) => [says(0, REFRAIN), says(1, word)]),
    says(1, '', 'stop'),
    ...steps.map(() => says(0, REFRAIN)),
  ])
  const stream = guardStream(source)
  const chunks = await collect(stream)
  assert.equal(source.controller.signal.aborted, true)
  assert.equal(joined(chunks, 'content', 1), steps.join(''))
  assert.equal(choicesOf(chunks).at(-1).finish_reason, 'length')
  assert.deepEqual(
    (await stream.finalChoices()).map(({ message, finish_reason }) => [message.content, finish_reason]),
    [
      [REFRAIN, 'length'],
      [steps.join(''), 'stop'],
    ],
  )
})

test('with n, a choice that starts after the looping one is waited for', async () => {
  const source = await withChoices([says(0, LOOP), says(0, REFRAIN, 'length'), says(1, ANSWER, 'stop')])
  const choices = await guardStream(source, { n: 2 }).finalChoices()
  assert.deepEqual(
    choices.map(({ message }) => message.content),
    [TRIMMED, ANSWER],
  )
})

test('an answer that arrives complete keeps what follows its loop', async () => {
  const stream = guardStream(await withChoices([says(0, LOOP + ANSWER, 'stop')]))
  assert.equal((await stream.finalMessage()).content, TRIMMED + ANSWER)
})

test("the guard's options apply", async () => {
  const source = await withChoices([says(0, LOOP), says(0, LEAK, 'stop')])
  const off = { enabled: false }
  const stream = guardStream(source, { detector: off, repeater: off, dsml: off })
  assert.equal((await stream.finalMessage()).content, LOOP + LEAK)
})

test('an emptied reasoning_content stays beside tool calls, as DeepSeek requires', async (t) => {
  const { open } = await scripted(t, { reasoning: LEAK, calls: [{ name: 'read', arguments: {} }] })
  assert.equal((await guardStream(await open()).finalMessage()).reasoning_content, '')
})

test('a loop after a complete call is cut, and the call is kept', async (t) => {
  const calls = [{ name: 'read', arguments: { path: 'a.txt' } }]
  const { open, closedEarly } = await scripted(t, { calls, deltas: [{ content: LOOP }], end: 'hold' })
  const [{ message, finish_reason }] = await guardStream(await open()).finalChoices()
  assert.deepEqual([message.content, message.tool_calls.length, finish_reason], [TRIMMED, 1, 'tool_calls'])
  assert.equal(await closedEarly(), true)
})

test('arguments that run away abort the request, and the call is reported', async (t) => {
  const calls = [{ name: 'write', arguments: `{"text":"${JSON.stringify(LOOP).slice(1, -1)}` }]
  const { open, closedEarly } = await scripted(t, { calls, end: 'hold' })
  const reports = []
  const stream = guardStream(await open(), { language: 'en', onRefusal: (call) => reports.push(call) })
  const [{ message, finish_reason, refused }] = await stream.finalChoices()
  assert.deepEqual([message, finish_reason], [{ role: 'assistant', content: '' }, 'length'])
  assert.deepEqual([refused, stream.refused], [reports, reports])
  assert.deepEqual([reports[0].id, reports[0].name], ['call_0_0', 'write'])
  assert.match(reports[0].reason, /repeat without end/)
  assert.equal(await closedEarly(), true)
})

test('leading thinking stays in the answer unless the option asks for its move', async () => {
  const text = `<think>${INTRO}</think>${ANSWER}`
  assert.equal((await guardStream(await withChoices([says(0, text, 'stop')])).finalMessage()).content, text)
})

test('mistakes are named at once', () => {
  const source = ReadableStream.from([])
  assert.throws(() => guardStream(Promise.resolve(source)), /await a request made with `stream: true`/)
  assert.throws(() => guardStream(source, 'fast'), /options must be an object/)
  assert.throws(() => guardStream(source, { onLoop: true }), /onLoop must be a function/)
  assert.throws(() => guardStream(source, { n: 0 }), /n must be a whole number/)
  assert.throws(() => guardStream(source, { repeater: { threshold: 1 } }), /threshold/)
  assert.throws(() => guardStream(source, { onloop() {} }), /onloop/)
})
