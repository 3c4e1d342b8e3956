// Guards a stream from the `openai` package: node examples/openai.mjs
import { guardStream } from 'dsh-stream-guard'
import OpenAI from 'openai'
import { apiKey, baseURL, modelId } from './endpoint.mjs'

const client = new OpenAI({ baseURL, apiKey })
const stream = guardStream(
  await client.chat.completions.create({
    model: modelId,
    messages: [{ role: 'user', content: 'Why does my build fail?' }],
    stream: true,
  }),
)

for await (const chunk of stream) process.stdout.write(chunk.choices[0]?.delta.content ?? '')

const message = await stream.finalMessage()
if (stream.loop) console.log(`\nStopped a loop (${stream.loop.rule}). The message to keep:\n${message.content}`)
