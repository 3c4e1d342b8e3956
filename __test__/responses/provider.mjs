// A scripted provider on loopback, which speaks all three APIs, streamed and whole, and the real clients for it.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { text as readText } from 'node:stream/consumers'
import Anthropic from '@anthropic-ai/sdk'
import OpenAI from 'openai'
import { ChatWriter, readChat } from '../support/wire/chat.mjs'
import { MessagesWriter, readMessages, signatureOf } from '../support/wire/messages.mjs'
import { ResponsesWriter, readResponses } from './responses-wire.mjs'

export const PROMPT = 'Please fix the build.'

/** A string goes eight characters at a time, and a list as it is. */
export const deltasOf = (text = []) => (Array.isArray(text) ? text : (text.match(/.{1,8}/gsu) ?? []))
const wholeOf = (text) => deltasOf(text).join('')
const idOf = (number, index) => `call_${number}_${index}`

/**
 * `script` lists the replies, and its last one repeats. Each is an answer as a string, a function
 * `(response, request)` that answers by itself, or has any of:
 *
 * - `reasoning`, `text`, and `calls`: `[{ name, arguments }]` with the arguments as text
 * - `end`: `'length'`, `'refusal'`, `'drop'` for a stream with no finish, or `'endless'`, which stays open if streamed and else reaches the token limit
 * - `status`, `message`: an HTTP error
 *
 * Each of `requests` has its `url`, `headers`, `body`, `history` as `readChat` gives it, and `closedEarly`, a promise.
 */
export async function startProvider(t, script) {
  const requests = []
  const server = createServer(async (incoming, response) => {
    const closedEarly = new Promise((resolve) => response.on('close', () => resolve(!response.writableEnded)))
    const raw = await readText(incoming)
    const { url, headers } = incoming
    const wire = WIRES[url.split('/').at(-1)]
    const body = wire && JSON.parse(raw)
    const request = { url, headers, raw, body, history: wire?.read(body), closedEarly }
    const number = requests.push(request) - 1
    const entry = script[Math.min(number, script.length - 1)]
    if (typeof entry === 'function') return entry(response, request)
    const reply = typeof entry === 'string' ? { text: entry } : entry
    const isStream = body.stream && !reply.status
    const type = isStream ? 'text/event-stream' : 'application/json'
    response.writeHead(reply.status ?? 200, { 'content-type': type, 'x-request-id': `request-${number}` })
    if (reply.status) return response.end(JSON.stringify({ error: { message: reply.message ?? 'Scripted error' } }))
    if (!isStream) return response.end(JSON.stringify(wire.whole(reply, number)))
    const writer = new wire.Writer(number)
    for (const event of eventsOf(writer, reply, number)) response.write(event)
    if (reply.end === 'drop') response.end()
    else if (reply.end !== 'endless') response.end(writer.finish(endingOf(reply)))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.after(() => {
    server.closeAllConnections()
    server.close()
  })
  return { url: `http://127.0.0.1:${server.address().port}`, requests }
}

const endingOf = ({ end, calls }) => (end === 'endless' ? 'length' : (end ?? (calls ? 'calls' : 'stop')))

function* eventsOf(writer, { reasoning, text, calls = [] }, number) {
  yield writer.start()
  for (const piece of deltasOf(reasoning)) yield writer.delta({ reasoning_content: piece })
  if (text) yield writer.endBlocks()
  for (const piece of deltasOf(text)) yield writer.delta({ content: piece })
  for (const [index, { name, arguments: input }] of calls.entries()) {
    yield writer.endBlocks()
    const start = { index, id: idOf(number, index), type: 'function', function: { name, arguments: '' } }
    yield writer.delta({ tool_calls: [start] })
    for (const piece of deltasOf(input)) yield writer.delta({ tool_calls: [{ index, function: { arguments: piece } }] })
  }
}

function wholeChat(reply, number) {
  const tool_calls = reply.calls?.map((call, index) => ({ id: idOf(number, index), type: 'function', function: call }))
  const reasoning_content = reply.reasoning && wholeOf(reply.reasoning)
  const message = { role: 'assistant', content: wholeOf(reply.text), reasoning_content, tool_calls }
  const ending = endingOf(reply)
  const finish_reason = { calls: 'tool_calls', refusal: 'content_filter' }[ending] ?? ending
  const usage = { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 }
  return {
    id: 'reply',
    object: 'chat.completion',
    model: 'scripted',
    choices: [{ index: 0, message, finish_reason }],
    usage,
  }
}

function wholeMessage(reply, number) {
  const [thinking, text] = [wholeOf(reply.reasoning), wholeOf(reply.text)]
  const inputOf = (json) => JSON.parse(json.endsWith('}') ? json : `${json}"}`)
  const content = [
    thinking && { type: 'thinking', thinking, signature: signatureOf(thinking) },
    text && { type: 'text', text },
    ...(reply.calls ?? []).map((it, at) => ({
      type: 'tool_use',
      id: idOf(number, at),
      name: it.name,
      input: inputOf(it.arguments),
    })),
  ].filter(Boolean)
  const stop_reason = { stop: 'end_turn', calls: 'tool_use', length: 'max_tokens', refusal: 'refusal' }[endingOf(reply)]
  const usage = { input_tokens: 100, output_tokens: 20 }
  return { id: 'reply', type: 'message', role: 'assistant', model: 'scripted', content, stop_reason, usage }
}

function wholeResponse(reply, number) {
  const writer = new ResponsesWriter(number)
  Array.from(eventsOf(writer, reply, number))
  writer.finish(endingOf(reply))
  return writer.whole
}

const WIRES = {
  completions: { read: readChat, Writer: ChatWriter, whole: wholeChat },
  messages: { read: readMessages, Writer: MessagesWriter, whole: wholeMessage },
  responses: { read: readResponses, Writer: ResponsesWriter, whole: wholeResponse },
}

const ofType = (list, type) => list.filter((it) => it.type === type)
const schema = { type: 'object' }
const clientOptions = ({ url }, fetch) => ({ baseURL: url, apiKey: 'secret', maxRetries: 0, logLevel: 'off', fetch })

/**
 * Each API through its real SDK. `digest` turns a final response into `{ reasoning, text, calls, ending, outputTokens }`.
 * The SDKs' `stream()` helpers build that response from the events, and throw at one that is out of place.
 */
export const APIS = {
  chat: {
    client: (provider, fetch) => new OpenAI(clientOptions(provider, fetch)).chat.completions,
    request: {
      model: 'scripted',
      messages: [{ role: 'user', content: PROMPT }],
      tools: [{ type: 'function', function: { name: 'read', parameters: schema } }],
    },
    async assemble(stream) {
      // The helper keeps only the last delta of a field that it does not know.
      let reasoning_content = ''
      stream.on('chunk', ({ choices }) => {
        reasoning_content += choices[0]?.delta.reasoning_content ?? ''
      })
      const completion = await stream.finalChatCompletion()
      Object.assign(completion.choices[0].message, { reasoning_content })
      return completion
    },
    digest: ({ choices: [{ message, finish_reason }], usage }) => ({
      reasoning: message.reasoning_content ?? '',
      text: message.content ?? '',
      calls: (message.tool_calls ?? []).map(({ function: call }) => ({ name: call.name, arguments: call.arguments })),
      ending: { tool_calls: 'calls', content_filter: 'refusal' }[finish_reason] ?? finish_reason,
      outputTokens: usage?.completion_tokens,
    }),
  },
  messages: {
    client: (provider, fetch) => new Anthropic(clientOptions(provider, fetch)).messages,
    request: {
      model: 'scripted',
      max_tokens: 4096,
      messages: [{ role: 'user', content: PROMPT }],
      tools: [{ name: 'read', input_schema: schema }],
    },
    assemble: (stream) => stream.finalMessage(),
    digest: ({ content, stop_reason, usage }) => ({
      reasoning: ofType(content, 'thinking').reduce((all, { thinking }) => all + thinking, ''),
      text: ofType(content, 'text').reduce((all, { text }) => all + text, ''),
      calls: ofType(content, 'tool_use').map(({ name, input }) => ({ name, arguments: JSON.stringify(input) })),
      ending: { end_turn: 'stop', tool_use: 'calls', max_tokens: 'length' }[stop_reason] ?? stop_reason,
      outputTokens: usage?.output_tokens,
    }),
  },
  responses: {
    client: (provider, fetch) => new OpenAI(clientOptions(provider, fetch)).responses,
    request: { model: 'scripted', input: PROMPT, tools: [{ type: 'function', name: 'read', parameters: schema }] },
    assemble: (stream) => stream.finalResponse(),
    digest({ output, incomplete_details, usage }) {
      const textOf = (type) => ofType(output, type).flatMap(({ content }) => content.map(({ text }) => text))
      const calls = ofType(output, 'function_call').map((call) => ({ name: call.name, arguments: call.arguments }))
      const ending = { max_output_tokens: 'length', content_filter: 'refusal' }[incomplete_details?.reason]
      return {
        reasoning: textOf('reasoning').join(''),
        text: textOf('message').join(''),
        calls,
        ending: ending ?? (calls.length > 0 ? 'calls' : 'stop'),
        outputTokens: usage?.output_tokens,
      }
    },
  },
}

/** Every API, streamed and whole. `send` resolves to the SDK's final response, and `ask` to its digest. */
export const ROUTES = Object.entries(APIS).flatMap(([api, { client, request, assemble, digest }]) =>
  [true, false].map((isStreamed) => {
    function send(provider, fetch, fields, options) {
      const [resource, body] = [client(provider, fetch), { ...request, ...fields }]
      return isStreamed ? assemble(resource.stream(body, options)) : resource.create(body, options)
    }
    const name = `${api}, ${isStreamed ? 'streamed' : 'whole'}`
    return { name, api, isStreamed, send, ask: async (...args) => digest(await send(...args)) }
  }),
)
