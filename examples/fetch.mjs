// Guards a client with one option, and gets the answer finished after a loop: node examples/fetch.mjs
import { guardFetch } from 'dsh-stream-guard'
import OpenAI from 'openai'
import { apiKey, baseURL, modelId } from './endpoint.mjs'

const fetch = guardFetch({ onResume: ({ summary }) => console.log(`\n[${summary}]`) })
const stream = await new OpenAI({ baseURL, apiKey, fetch }).chat.completions.create({
  model: modelId,
  messages: [{ role: 'user', content: 'Why does my build fail?' }],
  stream: true,
})

for await (const chunk of stream) process.stdout.write(chunk.choices[0]?.delta.content ?? '')
