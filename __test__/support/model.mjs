// @ts-nocheck
// A scripted OpenAI-compatible model on loopback. It needs no DSH.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

/** A held response gives up after this long, so that a missing cut fails a test instead of hanging it. */
const HOLD_MS = 60_000

/**
 * Starts the model. `script` is a list of replies, whose last one repeats, or a function
 * `(body, number) => reply`, which may be async. A reply is an answer as a string, or an object with any of:
 *
 * - `reasoning`, `text`: streamed in that order, `size` (8) characters at a time
 * - `calls`: `[{ name, arguments }]`, native tool calls with the arguments as an object
 * - `deltas`: raw `choices[0].delta` objects to send after those; any iterable, also async
 * - `end`: `'length'`; `'hold'` to stay open until the client leaves; `'drop'` to end with no finish;
 *   `'garbage'` for a malformed event
 * - `status`: an HTTP error instead of a stream
 *
 * `requests` holds `{ body, closedEarly }` for each scripted request. `closedEarly` is a promise: did the client leave
 * before the reply's end? DSH's title call is answered apart and not recorded.
 */
export async function startModel(script) {
  const replyTo = Array.isArray(script) ? (_, number) => script[Math.min(number, script.length - 1)] : script
  const requests = []
  const server = createServer(async (request, response) => {
    const closedEarly = new Promise((resolve) => response.on('close', () => resolve(!response.writableEnded)))
    const body = await json(request).catch(() => undefined)
    if (!body) return response.destroy()
    if (isTitleCall(body)) return send(response, { text: 'A title' })
    const number = requests.push({ body, closedEarly }) - 1
    const reply = await replyTo(body, number)
    await send(response, typeof reply === 'string' ? { text: reply } : reply, number)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    close() {
      server.closeAllConnections()
      return new Promise((resolve) => server.close(resolve))
    },
  }
}

/** The text of a request's message, which adapters send as a string or as parts. */
export function textOf({ content }) {
  return Array.isArray(content) ? content.map((part) => part.text ?? '').join('') : (content ?? '')
}

function isTitleCall({ tools, messages = [] }) {
  return !tools && messages[0]?.role === 'system' && /\btitle\b/.test(textOf(messages[0]))
}

async function send(response, reply, number) {
  if (reply.status) {
    response.writeHead(reply.status, { 'content-type': 'application/json' })
    return response.end(JSON.stringify({ error: { message: `Scripted status ${reply.status}` } }))
  }
  const event = (delta, finish_reason = null, usage = undefined) => {
    const choices = [{ index: 0, delta, finish_reason }]
    return `data: ${JSON.stringify({ id: 'reply', object: 'chat.completion.chunk', model: 'scripted', choices, usage })}\n\n`
  }
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  response.write(event({ role: 'assistant' }))
  for await (const delta of deltasOf(reply, number)) {
    if (response.destroyed) return
    response.write(event(delta))
  }
  if (reply.end === 'drop') return response.end()
  if (reply.end === 'garbage') return response.end('data: {"choices": [\n\n')
  const reason = reply.end === 'length' ? 'length' : reply.calls ? 'tool_calls' : 'stop'
  const usage = { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 }
  const finish = () => response.end(`${event({}, reason, usage)}data: [DONE]\n\n`)
  if (reply.end !== 'hold') return finish()
  const timer = setTimeout(finish, HOLD_MS).unref()
  response.on('close', () => clearTimeout(timer))
}

async function* deltasOf({ reasoning = '', text = '', calls = [], deltas = [], size = 8 }, number) {
  const pieces = (whole) => whole.match(new RegExp(`.{1,${size}}`, 'gsu')) ?? []
  for (const piece of pieces(reasoning)) yield { reasoning_content: piece }
  for (const piece of pieces(text)) yield { content: piece }
  for (const [index, call] of calls.entries()) {
    const id = `call_${number}_${index}`
    yield { tool_calls: [{ index, id, type: 'function', function: { name: call.name, arguments: '' } }] }
    for (const piece of pieces(JSON.stringify(call.arguments))) {
      yield { tool_calls: [{ index, function: { arguments: piece } }] }
    }
  }
  yield* deltas
}
