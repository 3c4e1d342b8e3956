// @ts-nocheck It uses the tests' wire formats, and tests have no types.
// The provider of `adapters.mjs`. It answers `/<pace>/<size>/…` with that many healthy deltas, in the path's API.
import { createServer } from 'node:http'
import { ResponsesWriter } from '../__test__/responses/responses-wire.mjs'
import { ChatWriter } from '../__test__/support/wire/chat.mjs'
import { MessagesWriter } from '../__test__/support/wire/messages.mjs'
import { healthyText, toDeltas } from './texts.mjs'

const WRITERS = { completions: ChatWriter, messages: MessagesWriter, responses: ResponsesWriter }
/** Long enough for the client to read each event by itself, as it does at a model's speed. */
const PAUSE_MS = 0.15
const never = new Int32Array(new SharedArrayBuffer(4))
const written = new Map()

function eventsOf(api, size) {
  const writer = new WRITERS[api](0)
  const deltas = toDeltas(healthyText('zh', 4 * size), 4)
  return [writer.start(), ...deltas.map((content) => writer.delta({ content })), writer.finish('stop')]
}

const server = createServer(async ({ url }, response) => {
  const [, pace, size, ...path] = url.split('/')
  if (!written.has(url)) written.set(url, eventsOf(path.at(-1), Number(size)))
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  if (pace === 'burst') return response.end(written.get(url).join(''))
  for (const event of written.get(url)) {
    await new Promise((resolve) => response.write(event, resolve))
    Atomics.wait(never, 0, 0, PAUSE_MS)
  }
  response.end()
})
server.listen(0, '127.0.0.1', () => process.send(`http://127.0.0.1:${server.address().port}`))
process.on('disconnect', () => process.exit())
