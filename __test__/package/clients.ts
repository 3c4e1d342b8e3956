// The clients that `consumer.ts` leaves out. It is type-checked against the packed package, and never run.
import Anthropic from '@anthropic-ai/sdk'
import { ChatOpenAI } from '@langchain/openai'
import { guardFetch, guardStream } from 'dsh-stream-guard'

export async function anthropic(messages: Anthropic.MessageParam[]) {
  const client = new Anthropic({ fetch: guardFetch() })
  const request = { model: 'model', max_tokens: 1024, messages }
  const stream = guardStream(await client.messages.create({ ...request, stream: true }))
  for await (const event of stream) event satisfies Anthropic.RawMessageStreamEvent
  messages.push(await stream.finalMessage())
  messages.push(await guardStream(client.messages.stream(request)).finalMessage())
}

export async function langchain() {
  const model = new ChatOpenAI({ configuration: { fetch: guardFetch({ resume: false }) } })
  // @ts-expect-error: its chunks cannot be read
  guardStream(await model.stream('Go'))
}
