// Where the examples send their request: to OPENAI_BASE_URL with OPENAI_API_KEY and OPENAI_MODEL if you set them,
// otherwise to a stand-in on loopback that leaks a closing tag and then repeats itself until the client leaves.
// Told that it repeats itself, the stand-in gives its answer.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'

async function startStandIn() {
  const server = createServer(async (request, response) => {
    const send = (/** @type {string} */ content, finish_reason = /** @type {string | null} */ (null)) =>
      response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta: { content }, finish_reason }] })}\n\n`)
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    if ((await text(request)).includes('began to repeat')) {
      send('Run npm install to refresh it.\n', 'stop')
      return response.end('data: [DONE]\n\n')
    }
    send('The build fails because the lock file is stale.</｜DSML｜parameter>\n')
    const timer = setInterval(send, 20, 'Let me check the lock file one more time to be sure.\n')
    response.on('close', () => clearInterval(timer))
  })
  server.on('connection', (socket) => socket.unref())
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  return `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`
}

export const baseURL = process.env.OPENAI_BASE_URL ?? (await startStandIn())
export const apiKey = process.env.OPENAI_API_KEY ?? 'none'
export const modelId = process.env.OPENAI_MODEL ?? 'deepseek-chat'
