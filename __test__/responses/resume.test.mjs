// How `guardFetch` asks again, and what the caller sees of that, through the real SDKs.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { guardFetch } from 'dsh-stream-guard'
import { native } from '../../lib/native.js'
import { collect, HELD } from '../package/samples.mjs'
import { ANSWER, count, INTRO, LEAK, LOOP, prose, REFRAIN } from '../support/samples.mjs'
import { READ, RUNAWAY, TRIMMED, WITH_CLOSERS } from './cases.mjs'
import { APIS, PROMPT, ROUTES, startProvider } from './provider.mjs'

const LOOPS = { text: LOOP, end: 'endless' }
const NOT_JSON = { name: 'write', arguments: '{"content": "a" "b"}' }
const STRUCTURED = {
  chat: { response_format: { type: 'json_object' } },
  messages: { output_config: { format: { type: 'json_schema', schema: {} } } },
  responses: { text: { format: { type: 'json_object' } } },
}
const LIMITED = { chat: { max_tokens: 50 }, messages: { max_tokens: 50 }, responses: { max_output_tokens: 50 } }

for (const { name, api, isStreamed, ask } of ROUTES) {
  describe(name, () => {
    /** Resolves to the digest of what the caller got, with the provider's `requests` and the reasons of `onGiveUp`. */
    async function run(t, script, options, fields) {
      const provider = await startProvider(t, script)
      const gaveUp = []
      const fetch = guardFetch({ onGiveUp: (reason) => gaveUp.push(reason), ...options })
      return { ...(await ask(provider, fetch, fields)), requests: provider.requests, gaveUp }
    }

    test('the usage of all requests is summed', async (t) => {
      const { outputTokens, text } = await run(t, [INTRO + LEAK, { reasoning: INTRO }, ANSWER])
      assert.deepEqual([outputTokens, text], [60, `${INTRO}\n${ANSWER}`])
    })

    test('a model that starts over is not heard twice', async (t) => {
      const start = prose(600)
      const { text } = await run(t, [{ text: `${start}\n${LEAK}` }, `${start}\n${ANSWER}`])
      assert.deepEqual([count(text, start.trim()), count(text, ANSWER)], [1, 1])
    })

    test('a call after a loop comes with the answer so far', async (t) => {
      const { text, calls, ending } = await run(t, [LOOPS, { text: ANSWER, calls: [READ] }])
      assert.ok(text.startsWith(TRIMMED) && text.endsWith(ANSWER))
      assert.deepEqual([calls, ending], [[READ], 'calls'])
    })

    test('at the cap, the kept text ends as a length stop', async (t) => {
      const { text, ending, requests, gaveUp } = await run(t, [LOOPS], { maxConsecutiveRescues: 2 })
      assert.ok(text.startsWith(TRIMMED))
      if (!isStreamed || api === 'responses') assert.ok(count(text, REFRAIN) <= 3, text)
      assert.deepEqual([ending, requests.length, gaveUp.length], ['length', 3, 1])
      assert.match(gaveUp[0], /maxConsecutiveRescues/)
    })

    test('a model that stays blank is asked twice more', async (t) => {
      const { ending, requests, gaveUp } = await run(t, [''])
      assert.deepEqual([ending, requests.length, gaveUp.length], ['stop', 3, 1])
    })

    for (const [how, failure] of Object.entries({
      'an error': { status: 500 },
      'a broken connection': (response) => response.destroy(),
      'a body of the wrong kind': (response) =>
        response.writeHead(200, { 'content-type': 'application/json' }).end('{}'),
    })) {
      test(`a follow-up that ends in ${how} leaves the kept text, as a length stop`, async (t) => {
        const { text, ending, outputTokens, gaveUp } = await run(t, [INTRO + LEAK, failure])
        assert.deepEqual([text, ending, outputTokens, gaveUp.length], [INTRO, 'length', 20, 1])
      })
    }

    const BREAKAGES = {
      'is empty': (response) => response.writeHead(200).end(),
      'is reset': (response) => response.writeHead(200).write(': waiting\n\n', () => response.destroy()),
      'holds an error': (response) =>
        response.writeHead(200).write('event: error\ndata: {"type":"error","error":{}}\n\n'),
      'stops inside a call': { calls: [{ name: 'write', arguments: '{"content":"The first' }], end: 'drop' },
    }
    for (const [how, breakage] of isStreamed ? Object.entries(BREAKAGES) : []) {
      test(`a follow-up whose stream ${how} leaves the kept text, as a length stop`, async (t) => {
        const { text, calls, ending, outputTokens, gaveUp } = await run(t, [INTRO + LEAK, breakage])
        assert.deepEqual([text, calls, ending, outputTokens, gaveUp.length], [INTRO, [], 'length', 20, 1])
      })
    }

    test('a follow-up carries the credentials, and follows no redirect', async (t) => {
      const elsewhere = await startProvider(t, [ANSWER])
      const redirect = (response, { url }) => response.writeHead(307, { location: elsewhere.url + url }).end()
      const { ending, requests } = await run(t, [LOOPS, redirect])
      assert.match(requests[1].headers.authorization ?? requests[1].headers['x-api-key'], /secret/)
      assert.deepEqual([ending, elsewhere.requests], ['length', []])
    })

    test('a follow-up that is rejected goes again without reasoning and retry sampling', async (t) => {
      const script = [{ reasoning: LOOP, end: 'endless' }, { status: 400 }, ANSWER]
      const { text, requests } = await run(t, script, { retryTemperature: 1.2, retryReasoningEffort: 'low' })
      const sent = requests.slice(1).map(({ body, history }) => [body.temperature, history.at(-2).reasoning])
      assert.deepEqual([text, ...sent], [ANSWER, [1.2, TRIMMED], [undefined, '']])
      assert.match(requests[1].raw, /effort":"low"/)
    })

    test('by default, only a cold request is made warmer after a loop', async (t) => {
      const retriedAt = async (temperature) =>
        (await run(t, [LOOPS, ANSWER], {}, { temperature })).requests[1].body.temperature
      assert.deepEqual([await retriedAt(0), await retriedAt(1), await retriedAt(undefined)], [0.7, 1, undefined])
    })

    test('the model is told why its call was refused, and may insist on it', async (t) => {
      const { calls, requests } = await run(t, [{ calls: [WITH_CLOSERS] }])
      assert.match(requests[1].history.at(-1).text, /write.*did not run/)
      assert.deepEqual([calls, requests.length], [[WITH_CLOSERS], 2])
    })

    test('a call that always runs away never reaches the caller', async (t) => {
      const { calls, ending } = await run(t, [{ calls: [RUNAWAY], end: 'endless' }], { maxConsecutiveRescues: 0 })
      assert.deepEqual([calls, ending], [[], 'length'])
    })

    test('a flood of the same call reaches the caller once', async (t) => {
      const { calls, ending } = await run(t, [{ calls: Array(60).fill(READ) }])
      assert.deepEqual([calls, ending], [[READ], 'calls'])
    })

    if (isStreamed || api !== 'messages') {
      test('the call after one that is no JSON takes its place', async (t) => {
        assert.deepEqual((await run(t, [{ calls: [NOT_JSON, READ] }])).calls, [READ])
      })
    }

    test('half a call at the token limit is asked for in parts', async (t) => {
      const half = { calls: [{ name: 'write', arguments: '{"content":"The first half' }], end: 'length' }
      const { calls, requests } = await run(t, [half, { calls: [READ] }], {}, LIMITED[api])
      assert.match(requests[1].history.at(-1).text, /in parts/)
      assert.deepEqual(calls, [READ])
    })

    test("an answer ends at the request's own token limit, unless it is told to go on", async (t) => {
      const script = [{ text: INTRO, end: 'length' }, ANSWER]
      const stopped = await run(t, script, {}, LIMITED[api])
      assert.deepEqual([stopped.text, stopped.ending], [INTRO, 'length'])
      const continued = await run(t, script, { unfinished: { enabled: true } }, LIMITED[api])
      assert.deepEqual([continued.text, continued.ending], [INTRO + ANSWER, 'stop'])
    })

    test('a refusal is not asked again', async (t) => {
      const { ending, requests } = await run(t, [{ end: 'refusal' }])
      assert.deepEqual([ending, requests.length], ['refusal', 1])
    })

    test('an answer in JSON is left whole, however its rows resemble each other', async (t) => {
      const rows = Array.from({ length: 30 }, () => ({ status: 'The check has not been run yet.' }))
      const json = JSON.stringify(rows, null, 1)
      const { text, requests } = await run(t, [json], {}, STRUCTURED[api])
      assert.deepEqual([text, requests.length], [json, 1])
    })

    if (isStreamed) {
      for (const [what, piece] of Object.entries({ words: 'and once more ', 'white space': '\n  ' })) {
        test(`JSON that runs away in ${what} is stopped, and not continued`, async (t) => {
          const text = (piece.trim() ? '{"note":"' : '{"note":') + piece.repeat(6000)
          const { ending, requests } = await run(t, [{ text, end: 'endless' }], {}, STRUCTURED[api])
          assert.deepEqual([ending, requests.length, await requests[0].closedEarly], ['length', 1, true])
        })
      }
    }

    test('if the core fails, the response passes whole', async (t) => {
      const addon = native()
      const { push } = addon
      t.mock.method(process, 'emitWarning', () => {})
      t.mock.method(addon, 'push', (handle, delta) =>
        delta.includes('{') ? assert.fail('a fault') : push(handle, delta),
      )
      const reply = { text: [HELD, '{', LOOP], calls: [READ] }
      const { text, calls } = await run(t, [reply])
      assert.deepEqual(calls, [READ])
      if (isStreamed) assert.equal(text, reply.text.join(''))
      assert.equal(process.emitWarning.mock.callCount(), 1)
    })
  })
}

async function eventsOf(t, api, script) {
  const { client, request } = APIS[api]
  return collect(await client(await startProvider(t, script), guardFetch()).create({ ...request, stream: true }))
}
const RESUMED_TWICE = [{ reasoning: INTRO, ...LOOPS }, LEAK, { text: ANSWER, calls: [READ] }]

test('messages: the events of three requests are those of one message', async (t) => {
  const events = await eventsOf(t, 'messages', RESUMED_TWICE)
  const outline = events.map(({ type, index = '' }) => type.replace('content_block_', '') + index)
  assert.equal(
    outline.filter((it, at) => it !== outline[at - 1] || !it.startsWith('delta')).join(' '),
    'message_start start0 delta0 stop0 start1 delta1 stop1 start2 delta2 stop2 message_delta message_stop',
  )
  assert.equal(events.at(-2).usage.input_tokens, 300)
})

test('responses: the events of three requests are those of one response', async (t) => {
  const events = await eventsOf(t, 'responses', RESUMED_TWICE)
  const ofType = (name) => events.filter(({ type }) => type === `response.${name}`)
  assert.ok(events.every(({ sequence_number }, at) => sequence_number === at))
  assert.deepEqual([ofType('created').length, ofType('completed').length], [1, 1])
  for (const name of ['output_item.added', 'output_item.done']) {
    assert.deepEqual(
      ofType(name).map((it) => it.output_index),
      [0, 1, 2, 3],
    )
  }
  const { id, last_response_id, output } = events.at(-1).response
  assert.deepEqual(
    output,
    ofType('output_item.done').map(({ item }) => item),
  )
  assert.equal(output[1].content[0].text, TRIMMED)
  assert.deepEqual([events[0].response.id, id, last_response_id], ['resp_0', 'resp_0', 'resp_2'])
})

describe('responses: `previous_response_id`', () => {
  const { client, request } = APIS.responses
  const streamed = (provider) => client(provider, guardFetch()).stream(request).finalResponse()

  async function idSentFor(provider, previous_response_id, fields) {
    await client(provider, guardFetch()).create({ ...request, previous_response_id, ...fields })
    return provider.requests.at(-1).body.previous_response_id
  }

  test('the id of a resumed stream stands for its last request', async (t) => {
    const provider = await startProvider(t, [LOOPS, ANSWER])
    const { id, last_response_id } = await streamed(provider)
    assert.equal(await idSentFor(provider, id), 'resp_1')
    assert.equal(await idSentFor(provider, id, { background: true }), 'resp_1')
    assert.equal(await idSentFor(provider, last_response_id), 'resp_1')
  })

  test('the same id stays as it is at another provider', async (t) => {
    const [resumed, healthy] = [await startProvider(t, [LOOPS, ANSWER]), await startProvider(t, [ANSWER])]
    await streamed(resumed)
    const { id, last_response_id } = await streamed(healthy)
    assert.deepEqual([await idSentFor(healthy, id), last_response_id], ['resp_0', undefined])
  })
})

for (const { name, send } of ROUTES.filter(({ api }) => api === 'messages')) {
  test(`${name}: a provider that checks signatures takes the guard's message back`, async (t) => {
    const complaint = { status: 400, message: 'Invalid `signature` in `thinking` block' }
    const provider = await startProvider(t, [{ reasoning: INTRO + LEAK, text: ANSWER }, complaint, ANSWER])
    const { content } = await send(provider, guardFetch())
    assert.equal(content[0].signature, '')
    const user = { role: 'user', content: PROMPT }
    await send(provider, guardFetch(), { messages: [user, { role: 'assistant', content }, user] })
    assert.deepEqual(provider.requests[2].body.messages[1].content, [{ type: 'text', text: ANSWER }])
  })
}

test('the notice is in the language that the user writes', async (t) => {
  const provider = await startProvider(t, [LOOPS, ANSWER])
  const notices = []
  const fetch = guardFetch({ onResume: ({ text }) => notices.push(text) })
  await ROUTES[0].ask(provider, fetch, { messages: [{ role: 'user', content: '请帮我修复构建。' }] })
  assert.deepEqual(notices, [provider.requests[1].history.at(-1).text])
  assert.match(notices[0], /开始重复/)
})
