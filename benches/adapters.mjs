// What each adapter adds to a chunk, beside a wrapper that only passes chunks on, or beside a plain `fetch`:
// node benches/adapters.mjs [filter]
import { fork } from 'node:child_process'
import { once } from 'node:events'
import { cpus } from 'node:os'
import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import Anthropic from '@anthropic-ai/sdk'
import { streamText, wrapLanguageModel } from 'ai'
import OpenAI from 'openai'
import { guardFetch, guardMiddleware, guardStream } from '../index.js'
import { noteTarget } from './targets.mjs'
import { healthyText, toDeltas } from './texts.mjs'
import { median, printTable } from './timing.mjs'

const ROUNDS = 11
const WARM_UP_ROUNDS = 8
const SIZES = [200, 10_000]
const FETCH_SIZE = 1000
/** A round reads this many chunks, so that short responses are timed over many. */
const CHUNKS_PER_ROUND = 10_000

/** The provider has a process of its own, so that only the client's time is counted. */
const provider = fork(new URL('provider.mjs', import.meta.url))
const [origin] = await once(provider, 'message')

/** @param {AsyncIterable<any>} stream */
async function* passOn(stream) {
  for await (const chunk of stream) yield chunk
}

/** @type {import('ai').LanguageModelMiddleware} */
const passOnMiddleware = {
  specificationVersion: 'v3',
  async wrapStream({ doStream }) {
    const result = await doStream()
    return { ...result, stream: result.stream.pipeThrough(new TransformStream()) }
  },
}

/** @param {any[]} list */
async function* items(list) {
  for (const item of list) yield item
}

/** @param {unknown[]} list */
const readable = (list) => /** @type {any} */ (ReadableStream).from(items(list))

/** @param {number} size the number of chunks, each of four characters */
function jobs(size) {
  const deltas = toDeltas(healthyText('zh', 4 * size), 4)
  const chunks = deltas.map((content, at) => ({
    id: 'reply',
    choices: [{ index: 0, delta: { content }, finish_reason: at === size - 1 ? 'stop' : null }],
  }))
  const events = [...chunks.map((chunk) => JSON.stringify(chunk)), '[DONE]'].map((it) => Buffer.from(`data: ${it}\n\n`))
  const endpoint = { baseURL: 'http://127.0.0.1', apiKey: 'none', fetch: async () => new Response(readable(events)) }
  const { completions } = new OpenAI(endpoint).chat
  const model = createOpenAICompatible({ name: 'provider', ...endpoint })('model')
  const parts = deltas.map((delta) => ({ type: 'text-delta', id: 'text', delta }))
  /** @type {any} */
  const inMemory = { specificationVersion: 'v3', doStream: async () => ({ stream: readable(parts) }) }

  /** @type {((stream: AsyncIterable<any>) => AsyncIterable<any>)[]} */
  const wrappers = [passOn, guardStream]
  const middlewares = [passOnMiddleware, guardMiddleware()]
  return {
    'guardStream, chunks in memory': wrappers.map((wrap) => async () => wrap(items(chunks))),
    'guardStream, through openai': wrappers.map((wrap) => async () => {
      return wrap(await completions.create({ model: 'model', messages: [], stream: true }))
    }),
    'middleware, parts in memory': middlewares.map((middleware) => async () => {
      return (await wrapLanguageModel({ model: inMemory, middleware }).doStream({ prompt: [] })).stream
    }),
    'middleware, through streamText': middlewares.map((middleware) => async () => {
      return streamText({ model: wrapLanguageModel({ model, middleware }), prompt: 'Go' }).textStream
    }),
  }
}

/**
 * Each SDK over loopback. A provider either flushes each event by itself, as while a model is writing, or sends them
 * in a burst.
 * @param {number} size
 * @param {'paced' | 'burst'} pace
 */
function fetchJobs(size, pace) {
  const endpoints = [fetch, guardFetch()].map((fetch) => ({
    baseURL: `${origin}/${pace}/${size}`,
    apiKey: 'none',
    fetch,
  }))
  const [openai, anthropic] = [endpoints.map((it) => new OpenAI(it)), endpoints.map((it) => new Anthropic(it))]
  const request = /** @type {const} */ ({ model: 'model', stream: true })
  const messages = [{ role: /** @type {const} */ ('user'), content: 'Go' }]
  return {
    [`guardFetch, chat, ${pace}`]: openai.map((it) => () => it.chat.completions.create({ ...request, messages })),
    [`guardFetch, messages, ${pace}`]: anthropic.map(
      (it) => () => it.messages.create({ ...request, messages, max_tokens: 1 << 16 }),
    ),
    [`guardFetch, responses, ${pace}`]: openai.map((it) => () => it.responses.create({ ...request, input: 'Go' })),
  }
}

/**
 * Microseconds of processor time per chunk.
 * @param {() => Promise<any>} open
 * @param {number} size
 * @param {number} chunks how many to read in all
 */
async function time(open, size, chunks) {
  const before = process.cpuUsage()
  let count = 0
  for (let read = 0; read < chunks; read += size) for await (const _ of await open()) count++
  if (count < 0.99 * chunks) throw new Error('the stream was cut')
  const { user, system } = process.cpuUsage(before)
  return (user + system) / chunks
}

const groups = [
  ...SIZES.map((size) => ({ size, chunks: CHUNKS_PER_ROUND, pairs: jobs(size) })),
  { size: FETCH_SIZE, chunks: CHUNKS_PER_ROUND, pairs: fetchJobs(FETCH_SIZE, 'burst') },
  { size: FETCH_SIZE, chunks: FETCH_SIZE, pairs: fetchJobs(FETCH_SIZE, 'paced') },
]
const rows = []
for (const { size, chunks, pairs } of groups) {
  for (const [job, pair] of Object.entries(pairs)) {
    if (!job.includes(process.argv[2] ?? '')) continue
    /** @type {number[][]} */
    const times = [[], []]
    for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
      for (const [side, open] of pair.entries()) times[side].push(await time(open, size, chunks))
    }
    const [passThrough, guarded] = times.map((all) => median(all.slice(WARM_UP_ROUNDS)))
    const more = 100 * (guarded / passThrough - 1)
    rows.push({ job, chunks: size, passThrough, guarded, 'more, %': more })
    if (job.endsWith('burst')) noteTarget(job, more, { atMost: 10, unit: '% more CPU' })
  }
}
provider.kill()
printTable(`µs per chunk on ${cpus()[0].model}, Node ${process.version}`, rows)
