// Where the examples send their request: to OPENAI_BASE_URL with OPENAI_API_KEY and OPENAI_MODEL if you set them,
// otherwise to a stand-in on loopback that leaks a closing tag and then repeats itself until the client leaves.
import { once } from 'node:events'
import { createServer } from 'node:http'

async function startStandIn() {
  const server = createServer((_, response) => {
    const send = (/** @type {string} */ content) =>
      response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta: { content } }] })}\n\n`)
    response.writeHead(200, { 'content-type': 'text/event-stream' })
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
