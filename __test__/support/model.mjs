// @ts-nocheck
// A scripted model on loopback, which speaks Chat Completions and the Messages API. It needs no DSH.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { ChatWriter, readChat } from './wire/chat.mjs'
import { MessagesWriter, readMessages } from './wire/messages.mjs'

export { textOf } from './wire/chat.mjs'
export { signatureOf } from './wire/messages.mjs'

/** A held or endless response gives up after this long, so that a missing cut fails a test instead of hanging it. */
const HOLD_MS = 60_000
const END_BLOCKS = Symbol('the blocks so far are complete')

export const TITLE = 'A title'
export const SUMMARY = 'The user asked why the build fails, and the notes have been read.'
/** The reply that makes DSH compact the history in mid-turn, and then ask again. */
export const OVERFLOW = {
  status: 400,
  message: "This model's maximum context length is 1000 tokens. However, you requested 2000 tokens.",
}

/**
 * Starts the model. `script` is a list of replies, whose last one repeats, or a function
 * `(request, number) => reply`, which may be async. A reply is an answer as a string, or an object with any of:
 *
 * - `reasoning`, `text`: streamed in that order. A string goes `size` (8) characters at a time; an iterable, such
 *   as `endless()`, goes as it comes.
 * - `calls`: `[{ name, arguments }]`. The arguments are an object, or raw text as a string or an iterable.
 * - `deltas`: Chat Completions deltas to send after those, on either API; any iterable, also async
 * - `end`: `'length'`; `'refusal'`; `'hold'` to stay open until the client leaves; `'drop'` to end with no finish;
 *   `'garbage'` for a malformed event
 * - `status`, `message`: an HTTP error instead of a stream
 *
 * DSH's title and compaction calls have scripts of their own, `title` and `summary`. The result lists the three kinds
 * of request apart, as `requests`, `titles` and `summaries`. Each is a `digest` with the raw `body`, and with
 * `closedEarly`, a promise: did the client leave before the reply's end?
 */
export async function startModel(script, { title = [TITLE], summary = [SUMMARY] } = {}) {
  const scripts = { requests: script, titles: title, summaries: summary }
  const seen = { requests: [], titles: [], summaries: [] }
  const server = createServer(async (incoming, response) => {
    const closedEarly = new Promise((resolve) => response.on('close', () => resolve(!response.writableEnded)))
    const body = await json(incoming).catch(() => undefined)
    if (!body) return response.destroy()
    const isMessages = /\/messages\b/.test(incoming.url)
    const request = { ...digest(body, isMessages ? readMessages(body) : readChat(body)), body, closedEarly }
    const kind = kindOf(request)
    const number = seen[kind].push(request) - 1
    const reply = await replyFrom(scripts[kind], request, number)
    const writer = isMessages ? new MessagesWriter() : new ChatWriter()
    await send(response, writer, typeof reply === 'string' ? { text: reply } : reply, number)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    ...seen,
    close() {
      server.closeAllConnections()
      return new Promise((resolve) => server.close(resolve))
    },
  }
}

/** What a script answers to its request of this number. */
export function replyFrom(script, request, number) {
  return Array.isArray(script) ? script[Math.min(number, script.length - 1)] : script(request, number)
}

/** Text that goes on until the client leaves: `start`, then `piece` for ever. `piece` may be a function of its number. */
export function endless(piece, start = '') {
  return {
    async *[Symbol.asyncIterator]() {
      if (start) yield start
      const deadline = Date.now() + HOLD_MS
      for (let number = 0; Date.now() < deadline; number++) {
        yield typeof piece === 'function' ? piece(number) : piece
        if (number % 10 === 0) await sleep(5)
      }
    },
  }
}

/**
 * A request as it looks on every route:
 *
 * - `history`: every message as `{ role, text }`; the assistant's have `reasoning` and `calls`, a tool's has an `id`
 * - `system`, `user`, `assistant`, `tool`: the texts of each role, and `reasoning`, which lines up with `assistant`
 * - `calls`: `{ id, name, arguments }` for each tool call, with the arguments as JSON text
 * - `thinking`: on the Messages API, `{ thinking, signature }` for each block of reasoning
 * - `temperature` and `effort`
 */
function digest(body, history) {
  const ofRole = (role) => history.filter((message) => message.role === role)
  const texts = (role) => ofRole(role).map(({ text }) => text)
  return {
    history,
    system: texts('system'),
    user: texts('user'),
    assistant: texts('assistant'),
    tool: texts('tool'),
    reasoning: ofRole('assistant').map(({ reasoning }) => reasoning),
    calls: ofRole('assistant').flatMap(({ calls }) => calls),
    thinking: ofRole('assistant').flatMap(({ thinking = [] }) => thinking),
    temperature: body.temperature,
    effort: body.reasoning_effort ?? body.output_config?.effort,
  }
}

function kindOf({ body, system, user }) {
  if (!body.tools?.length && /\btitle\b/.test(system[0])) return 'titles'
  return /acting as a compaction engine/.test(user.at(-1)) ? 'summaries' : 'requests'
}

async function send(response, writer, reply, number) {
  const { status, message = `Scripted status ${status}`, end } = reply
  if (status) {
    response.writeHead(status, { 'content-type': 'application/json' })
    return response.end(JSON.stringify({ error: { message } }))
  }
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  response.write(writer.start())
  for await (const delta of deltasOf(reply, number)) {
    if (response.destroyed) return
    response.write(delta === END_BLOCKS ? writer.endBlocks() : writer.delta(delta))
  }
  if (end === 'drop') return response.end()
  if (end === 'garbage') return response.end(writer.garbage())
  const ending = ['length', 'refusal'].includes(end) ? end : reply.calls ? 'calls' : 'stop'
  const finish = () => response.end(writer.finish(ending))
  if (end !== 'hold') return finish()
  const timer = setTimeout(finish, HOLD_MS).unref()
  response.on('close', () => clearTimeout(timer))
}

/** The last block stays open, as it does while a model is still writing it. */
async function* deltasOf({ reasoning = '', text = '', calls = [], deltas = [], size = 8 }, number) {
  const pieces = (whole) => (typeof whole === 'string' ? (whole.match(new RegExp(`.{1,${size}}`, 'gsu')) ?? []) : whole)
  for await (const piece of pieces(reasoning)) yield { reasoning_content: piece }
  if (text) yield END_BLOCKS
  for await (const piece of pieces(text)) yield { content: piece }
  for (const [index, { name, arguments: input }] of calls.entries()) {
    yield END_BLOCKS
    const id = `call_${number}_${index}`
    yield { tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] }
    const isRaw = input[Symbol.iterator] || input[Symbol.asyncIterator]
    for await (const piece of pieces(isRaw ? input : JSON.stringify(input))) {
      yield { tool_calls: [{ index, function: { arguments: piece } }] }
    }
  }
  yield* deltas
}
