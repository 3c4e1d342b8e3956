// A real model, which nobody scripted, with and without `guardFetch`. SmolLM2 loops by itself under greedy decoding.
// Set STREAM_GUARD_MODEL_SIZE=360M for the larger one. The run takes about half an hour on one idle core.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { guardFetch } from 'dsh-stream-guard'
import OpenAI from 'openai'
import { collect } from '../package/samples.mjs'
import { APIS, ROUTES } from '../responses/provider.mjs'
import { startLlama } from './llama.mjs'

/** This model spends a token or more on each Chinese character, and a short cycle is a loop only after 600 of them. */
const MAX_TOKENS = 900
/** The temperature of the request after a loop. At 0 the model has only the notice to go on. */
const RETRY_TEMPERATURES = [0, 0.7]
/** How many tokens the server may make between the cut and its noticing that the client has left. */
const MAX_TOKENS_AFTER_CUT = 50

const PROMPTS = [
  'Write a long poem about a lighthouse in winter.',
  '请详细介绍一下长江沿岸的主要城市。',
  'List as many uses for an empty glass jar as you can.',
  'Write the lyrics of a song about missing the last train.',
  '写一篇关于秋天的长作文。',
  'Write a long dialogue between a baker and a customer who cannot decide.',
  'Explain step by step how to find a memory leak in a Node.js server.',
  '请一步一步说明如何配置 nginx 反向代理。',
  'Suggest fifty names for a bicycle repair shop.',
  'Tell a long bedtime story about a fox who is afraid of the dark.',
  'Write a detailed packing list for three weeks of hiking.',
  '列出学习编程的二十条建议。',
  'Think aloud about whether 391 is a prime number, and check your work.',
  'Write a bash script that backs up a folder, with many comments.',
  'Describe every room of an old castle in detail.',
  'Schreibe eine lange Geschichte über einen Hund, der das Meer sucht.',
  'Write a weekly meal plan with breakfast, lunch and dinner for each day.',
  'Write a sea shanty with ten verses.',
  '讲一个关于小猫找妈妈的长故事。',
  'Write unit tests for a function that parses dates.',
  'Give thirty interview questions for a junior database administrator.',
  'Write the minutes of a long meeting about moving to a new office.',
  'Écris un long poème sur la pluie en ville.',
  'Compare trains and planes in as many ways as you can.',
]

/** Streams one answer through the real client. */
async function ask({ url, model }, content, fetch) {
  const { completions } = new OpenAI({ baseURL: `${url}/v1`, apiKey: 'none', fetch, maxRetries: 0 }).chat
  const request = { model, messages: [{ role: 'user', content }], max_tokens: MAX_TOKENS, temperature: 0, seed: 1 }
  const chunks = []
  for await (const chunk of await completions.create({ ...request, stream: true })) chunks.push(chunk)
  const reasons = chunks.flatMap(({ choices }) => choices[0]?.finish_reason ?? [])
  assert.equal(reasons.length, 1, 'the caller sees one finish')
  assert.equal(new Set(chunks.map(({ id }) => id)).size, 1, 'the caller sees one response')
  const texts = chunks.flatMap(({ choices }) => choices[0]?.delta.content || [])
  return { chunks, deltas: texts.length, text: texts.join(''), endsByItself: reasons[0] === 'stop' }
}

/** Greedy decoding gives the same answer again, so a run's first response is replayed, and only its follow-ups are made. */
function replayingFirst({ chunks }) {
  const events = chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`)
  let isFirst = true
  return async (input, init) => {
    if (!isFirst) return fetch(input, init)
    isFirst = false
    return new Response(`${events.join('')}data: [DONE]\n\n`)
  }
}

/** The SDK's `responses.stream()` cannot read this server's first event, with or without the guard. */
async function askForEvents(provider, fetch, fields) {
  const { client, request, digest } = APIS.responses
  const events = await collect(await client(provider, fetch).create({ ...request, ...fields, stream: true }))
  return digest(events.at(-1).response)
}

test("a real server's three APIs take a follow-up, and the SDKs take the joined response", async (t) => {
  const llama = await startLlama()
  t.after(() => llama.stop())
  const messages = [{ role: 'user', content: PROMPTS[3] }]
  const requests = {
    chat: { messages, max_tokens: 300 },
    messages: { messages, max_tokens: 300 },
    responses: { input: PROMPTS[3], max_output_tokens: 300 },
  }
  for (const { name, api, isStreamed, ask } of ROUTES) {
    await t.test(name, async () => {
      const [kept, statuses] = [[], []]
      async function noting(input, init) {
        const response = await fetch(input, init)
        statuses.push(response.status)
        return response
      }
      const guarded = guardFetch({ fetch: noting, maxConsecutiveRescues: 1, onLoop: (_, text) => kept.push(text) })
      const url = api === 'messages' ? llama.url : `${llama.url}/v1`
      const fields = { ...requests[api], tools: undefined, temperature: 0 }
      const { text } = await (api === 'responses' && isStreamed ? askForEvents : ask)({ url }, guarded, fields)
      assert.deepEqual(statuses, [200, 200])
      assert.ok(text.length > kept[0].length, text)
      if (isStreamed) assert.ok(text.startsWith(kept[0]), text)
    })
  }
})

test('a small real model, unguarded and through guardFetch', async (t) => {
  const llama = await startLlama({ size: process.env.STREAM_GUARD_MODEL_SIZE })
  t.after(() => llama.stop())
  // The server may close an idle connection just as it is used again.
  const totalTokens = () => llama.totalTokens().catch(llama.totalTokens)
  async function counted(prompt, fetch) {
    const before = await totalTokens()
    const answer = await ask(llama, prompt, fetch)
    return { ...answer, tokens: (await totalTokens()) - before }
  }

  const totals = {}
  function add(run, { endsByItself, tokens }, requests = 1) {
    console.log(
      `  ${run}: ${tokens} tokens in ${requests} requests, ${endsByItself ? 'ends' : 'does not end'} by itself`,
    )
    totals[run] ??= { prompts: 0, endsByItself: 0, tokens: 0, requests: 0 }
    const row = totals[run]
    Object.assign(row, {
      prompts: row.prompts + 1,
      endsByItself: row.endsByItself + Number(endsByItself),
      tokens: row.tokens + tokens,
      requests: row.requests + requests,
    })
  }

  const overruns = []
  for (const prompt of PROMPTS) {
    console.log(prompt)
    const plain = await counted(prompt)
    let loops = false
    const onLoop = () => {
      loops = true
    }
    const replayed = await ask(llama, prompt, guardFetch({ fetch: replayingFirst(plain), resume: false, onLoop }))
    add(loops ? 'a loop: unguarded' : 'no loop found', plain)
    console.log(`    …${JSON.stringify(plain.text.slice(-160))}`)
    if (!loops) {
      assert.equal(replayed.text, plain.text)
      continue
    }

    const cut = await counted(prompt, guardFetch({ resume: false }))
    overruns.push(cut.tokens - cut.deltas)
    add('a loop: cut only', cut)
    console.log(`    ${overruns.at(-1)} more tokens than deltas`)
    for (const retryTemperature of RETRY_TEMPERATURES) {
      let requests = 1
      const options = { fetch: replayingFirst(plain), retryTemperature, onResume: () => requests++ }
      const resumed = await counted(prompt, guardFetch(options))
      add(`a loop: resumed at ${retryTemperature}`, { ...resumed, tokens: cut.tokens + resumed.tokens }, requests)
      console.log(`    …${JSON.stringify(resumed.text.slice(-160))}`)
    }
  }

  console.table(totals)
  assert.ok(overruns.length > 0, 'the model loops by itself')
  assert.ok(totals['a loop: cut only'].tokens < totals['a loop: unguarded'].tokens, 'a cut saves tokens')
  assert.ok(
    overruns.toSorted((a, b) => a - b)[overruns.length >> 1] < MAX_TOKENS_AFTER_CUT,
    'the server stops at a cut',
  )
})
