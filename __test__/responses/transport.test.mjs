// `guardFetch` as a `fetch`: bytes, headers, errors and aborts.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { test } from 'node:test'
import { guardFetch } from 'dsh-stream-guard'
import * as fc from 'fast-check'
import { ANSWER, INTRO, LEAK, LOOP, prose, REFRAIN } from '../support/samples.mjs'
import { READ, TRIMMED } from './cases.mjs'
import { APIS, ROUTES, startProvider } from './provider.mjs'

const PATHS = { chat: '/chat/completions', messages: '/v1/messages', responses: '/responses' }
const LOOPS = { text: LOOP, end: 'endless' }
const post = (api, fields, init) => ({
  method: 'POST',
  body: JSON.stringify({ ...APIS[api].request, ...fields }),
  ...init,
})
const chunk = (index, content, finish_reason = null) =>
  `data: ${JSON.stringify({ choices: [{ index, delta: { content }, finish_reason }] })}\n\n`

/** What the caller reads of a chat stream whose body comes in these pieces. */
async function through(pieces, fields) {
  let requests = 0
  async function fetch() {
    assert.equal(++requests, 1)
    return new Response(ReadableStream.from(pieces.map((piece) => Buffer.from(piece))))
  }
  const guarded = guardFetch({ fetch, onGiveUp: assert.fail })
  return (await guarded(`http://127.0.0.1${PATHS.chat}`, post('chat', { stream: true, ...fields }))).text()
}
const choicesIn = (body) => (body.match(/(?<=^data: )\{.*/gm) ?? []).flatMap((json) => JSON.parse(json).choices)
const contentIn = (body) => choicesIn(body).reduce((text, { delta }) => text + (delta.content ?? ''), '')

for (const { name, api, isStreamed, send } of ROUTES) {
  test(`${name}: a healthy response keeps its bytes, headers and URL, and so does its request`, async (t) => {
    const script = [{ reasoning: INTRO, text: `${ANSWER} 端口已经改好了 🎉`, calls: [READ] }]
    const seen = []
    for (const each of [fetch, guardFetch()]) {
      const { url, requests } = await startProvider(t, script)
      const response = await each(url + PATHS[api], post(api, { stream: isStreamed }))
      assert.equal(response.url, url + PATHS[api])
      seen.push([await response.text(), response.headers.get('x-request-id'), requests[0].raw])
    }
    assert.deepEqual(seen[1], seen[0])
  })

  test(`${name}: an error passes untouched`, async (t) => {
    for (const status of [400, 429]) {
      const provider = await startProvider(t, [{ status, message: 'Not now' }])
      await assert.rejects(send(provider, guardFetch()), { status, message: /Not now/ })
      assert.equal(provider.requests.length, 1)
    }
  })

  test(`${name}: an abort reaches a follow-up request`, async (t) => {
    const controller = new AbortController()
    const provider = await startProvider(t, [LOOPS, () => controller.abort()])
    await assert.rejects(send(provider, guardFetch(), {}, { signal: controller.signal }), /abort/i)
    assert.equal(await provider.requests[1].closedEarly, true)
  })
}

test('a reader that leaves closes the request, also while a read is pending', async (t) => {
  const { url, requests } = await startProvider(t, [{ text: [ANSWER], end: 'endless' }])
  const reader = (await guardFetch()(url + PATHS.chat, post('chat', { stream: true }))).body.getReader()
  while (!Buffer.from((await reader.read()).value).includes(ANSWER));
  const pending = reader.read()
  await reader.cancel()
  assert.deepEqual([(await pending).done, await requests[0].closedEarly, requests.length], [true, true, 1])
})

test('a reader that leaves aborts a follow-up request that has no answer yet', async (t) => {
  let reader
  const { url, requests } = await startProvider(t, [LOOPS, () => reader.cancel()])
  reader = (await guardFetch()(url + PATHS.chat, post('chat', { stream: true }))).body.getReader()
  while (!(await reader.read()).done);
  assert.equal(await requests[1].closedEarly, true)
})

test('an abort in the middle of a follow-up is an abort, and a reader who leaves then is no failure', async (t) => {
  for (const aborts of [true, false]) {
    const { url, requests } = await startProvider(t, [LOOPS, { text: [prose(900)], end: 'endless' }])
    const controller = new AbortController()
    const gaveUp = []
    const fetch = guardFetch({ onGiveUp: (reason) => gaveUp.push(reason) })
    const { body } = await fetch(url + PATHS.chat, post('chat', { stream: true }, { signal: controller.signal }))
    const reader = body.getReader()
    while (!Buffer.from((await reader.read()).value).includes(prose(900).slice(0, 30)));
    const pending = reader.read()
    if (aborts) controller.abort()
    await (aborts ? assert.rejects(pending, { name: 'AbortError' }) : reader.cancel())
    assert.deepEqual([await requests[1].closedEarly, gaveUp], [true, []])
  }
})

test('a Request is guarded and resumed, without the headers that describe its old body', async (t) => {
  const { url, requests } = await startProvider(t, [LOOPS, ANSWER])
  const headers = { authorization: 'Bearer secret', 'idempotency-key': 'once' }
  const response = await guardFetch()(new Request(url + PATHS.chat, post('chat', {}, { headers })))
  assert.equal((await response.json()).choices[0].message.content, `${TRIMMED}\n${ANSWER}`)
  const { authorization, 'idempotency-key': key } = requests[1].headers
  assert.deepEqual([authorization, key], [headers.authorization, undefined])
})

test('any other request is handed on, and its response handed back', async () => {
  const response = new Response(LOOP)
  for (const call of [
    ['http://127.0.0.1/chat/completions'],
    ['http://127.0.0.1/embeddings', post('chat')],
    ['http://127.0.0.1/v1/messages/count_tokens', post('messages')],
    ['http://127.0.0.1/threads/1/messages', { method: 'POST', body: '{"content":"Hello"}' }],
    ['http://127.0.0.1/responses', post('responses', { background: true, stream: true })],
    ['http://127.0.0.1/chat/completions', { method: 'POST', body: 'not JSON' }],
  ]) {
    const fetch = async (input, init) => (input === call[0] && init === call[1] ? response : undefined)
    assert.equal(await guardFetch({ fetch })(...call), response)
  }
})

test('where the bytes are split makes no difference, nor do CRLF, a BOM and comments', async () => {
  const text = `端口 🎉 ${INTRO}`
  const body = `: waiting\n\n${[...text, LEAK, ANSWER].map((it) => chunk(0, it)).join('')}${chunk(0, '', 'stop')}data: [DONE]\n\n`
  const holds = async (hasBom, hasCrlf, cuts) => {
    const bytes = Buffer.from((hasBom ? '\uFEFF' : '') + (hasCrlf ? body.replaceAll('\n', '\r\n') : body))
    const ends = [...cuts.map((cut) => cut % bytes.length).sort((a, b) => a - b), bytes.length]
    const pieces = ends.map((end, at) => bytes.subarray(ends[at - 1] ?? 0, end))
    const seen = await through(pieces, { n: 2 })
    assert.equal(contentIn(seen), text + ANSWER)
    assert.match(seen, /^: waiting\r?\n.*data: \[DONE\]\r?\n\r?\n$/s)
  }
  await fc.assert(
    fc.asyncProperty(fc.boolean(), fc.boolean(), fc.array(fc.nat(), { maxLength: 200, size: 'max' }), holds),
    { seed: 18 },
  )
})

test('a body that is no event stream, and data that is no JSON, reach the client', async () => {
  assert.equal(await through(['{"error":', '"Overloaded"}']), '{"error":"Overloaded"}')
  assert.equal(await through([chunk(0, 'a'), 'data: {"cho\n\n']), `${chunk(0, 'a')}data: {"cho\n\n`)
})

test('a stream that ends with no finish, or in an error event, gives its held text and is not asked again', async () => {
  assert.equal(contentIn(await through([chunk(0, 'a <').trimEnd()])), 'a <')
  const error = 'data: {"error":{"message":"Overloaded"}}\n\n'
  assert.equal(await through([chunk(0, 'a <'), error]), chunk(0, 'a ') + chunk(0, '<') + error)
})

test('of several choices, one that loops is cut, and none is resumed', async () => {
  const body = await through([chunk(0, LOOP), chunk(1, ANSWER), chunk(0, REFRAIN), chunk(1, '', 'stop')], { n: 2 })
  const seen = choicesIn(body).map(({ index, delta, finish_reason }) => [index, delta.content, finish_reason])
  assert.deepEqual(seen, [
    [0, TRIMMED, 'length'],
    [1, ANSWER, null],
    [1, '', 'stop'],
  ])

  const choices = [LOOP, ANSWER].map((content, index) => ({ index, message: { content }, finish_reason: 'length' }))
  const fetch = guardFetch({ fetch: async () => Response.json({ choices }), marker: false })
  const whole = await (await fetch(`http://127.0.0.1${PATHS.chat}`, post('chat', { n: 2 }))).json()
  assert.deepEqual([whole.choices[0].message.content, whole.choices[1]], [TRIMMED, choices[1]])
})

test('a reply that is only a refusal or a sound is not taken for a blank one', async () => {
  for (const delta of [{ refusal: 'No.' }, { audio: { data: 'AAAA' } }]) {
    const body = `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason: 'stop' }] })}\n\n`
    assert.equal(await through([body]), body)
  }
})

test('mistakes are named at once', () => {
  assert.throws(() => guardFetch(fetch), /options must be an object/)
  assert.throws(() => guardFetch({ fetch: 'undici' }), /fetch must be a function/)
  assert.throws(() => guardFetch({ resume: 'no' }), /resume must be true or false/)
  assert.throws(() => guardFetch({ retryTemperature: 3 }), /retryTemperature/)
  assert.throws(() => guardFetch({ maxRescues: 3 }), /maxRescues/)
})

test('no ES module is loaded by `require`, which throws while the program is importing the same one', () => {
  const body = chunk(0, ANSWER, 'stop')
  const program = `require('dsh-stream-guard')
    .guardFetch({ fetch: async () => new Response(${JSON.stringify(body)}) })
    .call(null, 'http://127.0.0.1${PATHS.chat}', ${JSON.stringify(post('chat', { stream: true }))})
    .then(async (response) => process.stdout.write(await response.text()))`
  const options = { cwd: import.meta.dirname, encoding: 'utf8' }
  assert.equal(execFileSync(process.execPath, ['--no-experimental-require-module', '--eval', program], options), body)
})
