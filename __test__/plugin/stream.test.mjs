// What the host gets for one response, in the shapes that adapters and other plugins can produce.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { native } from '../../lib/native.js'
import { ANSWER, CLOSERS, count, INTRO, LEAK, LOOP, prose, REFRAIN } from '../support/samples.mjs'
import { assemble, assertGrammar, block, callBlock, deltas, end, finish, response, start, USAGE } from './chunks.mjs'
import { collect, startHost } from './stand-in.mjs'

const MARKER = /^\[\d+ characters removed]$/

async function guarded(t, source, config) {
  const chunks = await collect((await startHost(t, config)).createAgent([]).stream(source))
  assertGrammar(chunks)
  return { ...assemble(chunks), chunks }
}

test('healthy chunks pass as the same objects, each delta before the next is read', async (t) => {
  const chunks = response({ reasoning: prose(2000), text: prose(2000, 2), call: true })
  const received = []
  function* source() {
    for (const chunk of chunks) {
      yield chunk
      if (chunk.type.endsWith('-delta')) assert.equal(received.at(-1), chunk)
    }
  }
  for await (const chunk of (await startHost(t)).createAgent([]).stream(source())) received.push(chunk)
  assert.equal(received.length, chunks.length)
  assert.ok(received.every((chunk, at) => chunk === chunks[at]))
})

test('a cut closes the source without reading further', async (t) => {
  let closed = false
  function* source() {
    try {
      yield start(0, 'text')
      for (;;) yield* deltas(0, 'text', REFRAIN)
    } finally {
      closed = true
    }
  }
  const { content, reason } = await guarded(t, source())
  assert.deepEqual([closed, reason.kind, count(content[0].text, REFRAIN)], [true, 'stop', 1])
})

test('a reader that leaves closes the source, and what was removed is still recorded', async (t) => {
  const host = await startHost(t)
  const source = response({ text: `${CLOSERS}\n${prose(500)}` }).values()
  source.return = t.mock.fn(() => ({ done: true }))
  for await (const { text } of host.createAgent([]).stream(source)) if (text?.trim()) break
  assert.equal(source.return.mock.callCount(), 1)
  assert.match((await host.incidents())[0].removed, /DSML/)
})

test('a source that throws has its held text released first', async (t) => {
  function* source() {
    yield* [start(0, 'text'), ...deltas(0, 'text', 'So a <')]
    throw new Error('broken wrapper')
  }
  const received = []
  await assert.rejects(async () => {
    for await (const chunk of (await startHost(t)).createAgent([]).stream(source())) received.push(chunk)
  }, /broken wrapper/)
  assert.equal(assemble(received).live, 'So a <')
})

test('the text of a block-end counts, with other deltas or with none', async (t) => {
  for (const streamed of ['', 'Something else.']) {
    const closing = (text) => [start(0, 'text'), ...deltas(0, 'text', streamed), end(0, 'text', text), finish()]
    assert.equal((await guarded(t, closing(ANSWER))).content[0].text, ANSWER)
    assert.equal((await guarded(t, closing(ANSWER + CLOSERS))).content[0].text.trimEnd(), ANSWER)
    assert.match((await guarded(t, closing(LEAK))).content[0].text, MARKER)
    assert.equal((await guarded(t, closing(LOOP), { marker: false })).content[0].text, INTRO + REFRAIN)
  }
})

test('a loop that shows only at the end of its block costs neither usage nor the later answer', async (t) => {
  const host = await startHost(t)
  const late = [start(0, 'reasoning'), end(0, 'reasoning', LOOP), ...block(1, 'text', ANSWER), USAGE, finish()]
  const agent = host.createAgent([late])
  await agent.run()
  const [{ content, chunks }] = agent.responses
  assert.deepEqual([count(content[0].text, REFRAIN), content[1].text, agent.notices], [1, ANSWER, []])
  assert.ok(chunks.includes(USAGE))
})

test('a block that is never closed keeps its held text and loses its markup', async (t) => {
  const { content } = await guarded(t, [start(0, 'text'), ...deltas(0, 'text', 'One.</｜DSML｜invoke> Two <')])
  assert.deepEqual(content, [{ type: 'text', text: 'One. Two <' }])
})

test('a cut in text keeps the reasoning that is still open', async (t) => {
  const thought = `${prose(300)}<`
  const open = [start(0, 'reasoning'), ...deltas(0, 'reasoning', thought)]
  const { content } = await guarded(t, [...open, ...block(1, 'text', LOOP)])
  assert.deepEqual([content[0].text, count(content[1].text, REFRAIN)], [thought, 1])
})

test('a loop after a complete call is cut, the call runs, and the notice follows its result', async (t) => {
  const agent = (await startHost(t)).createAgent([[...callBlock(0), ...block(1, 'text', LOOP)], ANSWER])
  assert.equal(await agent.run(), 'completed')
  assert.deepEqual([agent.responses[0].reason.kind, agent.requests.length], ['tool-calls', 2])
  assert.match(agent.requests[1].messages.at(-1).content[0].text, /false alarm/)
})

test('without a marker, a message that would be empty still gets one line', async (t) => {
  for (const reply of [{ reasoning: LOOP }, { reasoning: LEAK }, { text: LEAK }, { text: '\n'.repeat(50_000) }]) {
    const { content } = await guarded(t, response(reply), { marker: false })
    const texts = content.filter(({ type }) => type === 'text')
    assert.equal(texts.length, 1)
    assert.match(texts[0].text, MARKER)
  }
})

test('the replay state follows the blocks that are dropped, added and edited', async (t) => {
  const signed = (type) => ({ type, sig: 's' })
  const cases = [
    [{ reasoning: 'Go.', text: ANSWER + CLOSERS }, [signed('reasoning'), signed('text')]],
    [{ reasoning: 'Go.', text: LEAK, call: true }, [signed('reasoning'), signed('tool-call')]],
    [{ reasoning: 'Go.', text: LEAK }, [signed('reasoning'), { type: 'tool-call' }]],
    [{ reasoning: `Go.${CLOSERS}` }, [{ type: 'reasoning' }, { type: 'text' }]],
  ]
  for (const [reply, blocks] of cases) {
    const { replayState, content } = await guarded(t, response(reply), { dsml: { recover: true } })
    assert.deepEqual(replayState, { response: { id: 'r' }, blocks })
    assert.equal(content.length, blocks.length)
  }
})

test('mode observe passes every chunk as it is, and records each finding', async (t) => {
  const host = await startHost(t, { mode: 'observe', dsml: { recover: true } })
  const chunks = response({ reasoning: LOOP, text: `Reading.\n${LEAK}` })
  const received = await collect(host.createAgent([]).stream(chunks))
  assert.ok(received.length === chunks.length && received.every((chunk, at) => chunk === chunks[at]))
  const findings = (await host.incidents()).map(({ kind, action }) => `${kind} ${action}`)
  assert.deepEqual(findings, ['reasoning observed', 'text observed'])
})

for (const [method, healthyCalls] of [
  ['push', 0],
  ['push', 3],
  ['close', 0],
  ['end', 0],
]) {
  test(`when ${method} throws after ${healthyCalls} calls, the text passes whole`, async (t) => {
    const report = t.mock.method(console, 'error', () => {})
    const owner = method === 'push' ? native() : native().Response.prototype
    const original = owner[method]
    let calls = 0
    t.mock.method(owner, method, function (...args) {
      if (calls++ >= healthyCalls) throw new Error('fault')
      return original.apply(this, args)
    })
    for (const text of [`${ANSWER}\n${LEAK}`, `${LOOP}<`]) {
      const { content, live, replayState } = await guarded(t, response({ text }))
      assert.deepEqual([content[0].text, live, replayState.blocks.length], [text, text, 1])
    }
    assert.equal(report.mock.callCount(), 2)
  })
}

test('/guard off in mid-answer lets that answer through', async (t) => {
  const host = await startHost(t)
  const agent = host.createAgent([])
  async function* source() {
    yield* [start(0, 'text'), ...deltas(0, 'text', INTRO)]
    await host.guard(agent, 'off')
    yield* [...deltas(0, 'text', REFRAIN.repeat(300)), end(0, 'text', LOOP), finish()]
  }
  const { content, live } = assemble(await collect(agent.stream(source())))
  assert.deepEqual([content[0].text, live], [LOOP, LOOP])
})

test('a loop beside a call that stays open is spared for a while, and then stopped without running it', async (t) => {
  const open = callBlock(0, 'write', '{"content":"a').slice(0, 2)
  const rest = { ...open[1], argumentsDelta: '"}' }
  const brief = await guarded(t, [...open, ...block(1, 'text', LOOP), rest, finish('tool-calls')])
  assert.deepEqual([brief.content[0].arguments, brief.content[1].text], ['{"content":"a"}', LOOP])

  const agent = (await startHost(t)).createAgent([[...open, ...block(1, 'text', LOOP + REFRAIN.repeat(600))], ANSWER])
  await agent.run()
  assert.equal(count(agent.responses[0].content[1].text, REFRAIN), 1)
  assert.match(agent.results[0], /did not run/)
})

test('a line that arrives in the same delta as the end of a loop is never cut with it', async (t) => {
  const numbered = Array.from({ length: 2000 }, (_, n) => `Checked item ${n} and found it in order.\n`).join('')
  for (const text of [`${INTRO}${REFRAIN.repeat(5)}OK: 42\n`, numbered]) {
    const source = [start(0, 'text'), ...deltas(0, 'text', text, 5000), ...deltas(0, 'text', REFRAIN.repeat(400))]
    const { content, live } = await guarded(t, source)
    const lost = live.split('\n').filter((line) => !content[0].text.includes(line))
    assert.deepEqual([lost, count(content[0].text, REFRAIN) <= 2], [[], true])
    assert.ok(content[0].text.includes(text === numbered ? 'item 300 ' : 'OK: 42'))
  }
})
