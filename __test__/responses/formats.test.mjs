// `guardStream` on each format, beyond the table of cases.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { ChatOpenAI } from '@langchain/openai'
import { guardStream } from 'dsh-stream-guard'
import { collect, HELD } from '../package/samples.mjs'
import { ANSWER, INTRO, LEAK, LOOP } from '../support/samples.mjs'
import { signatureOf } from '../support/wire/messages.mjs'
import { READ, TRIMMED, WITH_CLOSERS } from './cases.mjs'
import { APIS, startProvider } from './provider.mjs'

async function itemsOf(t, api, reply) {
  const { client, request } = APIS[api]
  return collect(await client(await startProvider(t, [reply])).create({ ...request, stream: true }))
}
const guarded = (items, options) => guardStream(ReadableStream.from(items), options)

for (const [api, { client, request }] of Object.entries(APIS)) {
  test(`${api}: healthy items pass as the same objects`, async (t) => {
    const original = await itemsOf(t, api, { reasoning: INTRO, text: ANSWER, calls: [READ] })
    const items = await collect(guarded(original))
    assert.equal(items.length, original.length)
    assert.ok(items.every((item, at) => item === original[at]))
  })

  test(`${api}: the SDK's stream helper is guarded too`, async (t) => {
    const provider = await startProvider(t, [{ text: LOOP, end: 'endless' }])
    const stream = guardStream(client(provider).stream(request))
    assert.deepEqual([await stream.finalText(), stream.loop.kind], [TRIMMED, 'text'])
    assert.equal(await provider.requests[0].closedEarly, true)
  })

  test(`${api}: a stream that breaks off gives its held text, and then its error`, async (t) => {
    const original = await itemsOf(t, api, { text: [HELD] })
    async function* breaking() {
      yield* original.slice(0, original.findIndex((item) => JSON.stringify(item).includes(HELD)) + 1)
      throw new Error('connection reset')
    }
    const items = []
    await assert.rejects(collect(guardStream(breaking()), items), /connection reset/)
    assert.match(JSON.stringify(items.at(-1)), /"<"/)
  })
}

for (const api of ['messages', 'responses']) {
  test(`${api}: no event of a refused call reaches the reader`, async (t) => {
    const stream = guarded(await itemsOf(t, api, { calls: [READ, WITH_CLOSERS] }))
    const events = JSON.stringify(await collect(stream))
    assert.deepEqual([events.includes('"read"'), events.includes('"write"')], [true, false])
    assert.equal(stream.refused[0].name, 'write')
  })
}

test('messages: only reasoning that is as it came keeps its signature', async (t) => {
  const thinkingOf = async (reasoning) =>
    (await guarded(await itemsOf(t, 'messages', { reasoning, text: ANSWER })).finalMessage()).content[0]
  assert.deepEqual(await thinkingOf(INTRO), { type: 'thinking', thinking: INTRO, signature: signatureOf(INTRO) })
  assert.deepEqual(await thinkingOf(INTRO + LEAK), { type: 'thinking', thinking: INTRO, signature: '' })
})

test("messages: the provider's own tools and citations reach the final message", async () => {
  const block = (index, content_block, ...deltas) => [
    { type: 'content_block_start', index, content_block },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ]
  const search = { type: 'server_tool_use', id: 'a', name: 'web_search', input: {} }
  const call = { type: 'tool_use', id: 'b', name: 'list', input: {} }
  const stream = guarded([
    { type: 'message_start', message: { content: [] } },
    ...block(0, search, { type: 'input_json_delta', partial_json: '{"query":"port"}' }),
    ...block(
      1,
      { type: 'text', text: '' },
      { type: 'citations_delta', citation: { url: 'u' } },
      { type: 'text_delta', text: ANSWER },
    ),
    ...block(2, call),
    { type: 'message_delta', delta: { stop_reason: 'tool_use' } },
    { type: 'message_stop' },
  ])
  assert.deepEqual((await stream.finalMessage()).content, [
    { ...search, input: { query: 'port' } },
    { type: 'text', text: ANSWER, citations: [{ url: 'u' }] },
    call,
  ])
})

test('responses: only reasoning that is as it came keeps its encrypted copy', async (t) => {
  const sealOf = async (reasoning) =>
    (await guarded(await itemsOf(t, 'responses', { reasoning, text: ANSWER })).finalOutput())[0].encrypted_content
  assert.deepEqual([await sealOf(INTRO), await sealOf(INTRO + LEAK)], ['sealed', undefined])
})

test('responses: events with no indexes and no numbers, as llama.cpp sends them, are guarded', async (t) => {
  const original = await itemsOf(t, 'responses', { text: LOOP })
  const stream = guarded(
    original.map(({ output_index: _, content_index: __, sequence_number: ___, ...event }) => event),
  )
  const { type, response } = (await collect(stream)).at(-1)
  assert.deepEqual([type, response.output[0].content[0].text], ['response.incomplete', TRIMMED])
})

test('strings: markup is gone from what is yielded, and held text comes at the end', async () => {
  assert.equal((await collect(guarded([...`${LEAK}${HELD}`]))).join(''), HELD)
})

test('LangChain chunks are refused with a pointer to guardFetch, and the request is closed', async (t) => {
  const { url, requests } = await startProvider(t, [{ text: LOOP, end: 'endless' }])
  const model = new ChatOpenAI({ model: 'scripted', apiKey: 'none', configuration: { baseURL: url } })
  await assert.rejects(collect(guardStream(await model.stream('Go'))), /cannot read a LangChain chunk.*guardFetch\(\)/)
  assert.equal(await requests[0].closedEarly, true)
})

test('any other item that cannot be read throws, wherever it comes', async () => {
  const streams = [
    [null],
    [7],
    [new Uint8Array(1)],
    [{ type: 'text-delta', text: 'a' }],
    [{ choices: [{ text: 'a' }] }],
    ['a', { choices: [] }],
    [{ choices: [] }, 'a'],
    [{ choices: [] }, { content: 'a' }],
    [{ type: 'message_start' }, { choices: [] }],
  ]
  for (const items of streams) await assert.rejects(guarded(items).finalText(), /guardStream cannot read/)
})
