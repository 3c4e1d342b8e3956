// Type-checked against the packed package, once as an ES module and once as CommonJS. It is never run.
import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { type LanguageModelMiddleware, wrapLanguageModel } from 'ai'
import {
  DsmlSanitizer,
  guardFetch,
  guardMiddleware,
  guardStream,
  type LeakReport,
  type Loop,
  StreamGuard,
} from 'dsh-stream-guard'
import OpenAI from 'openai'

export function classes(): [string, Loop | null, string] {
  const guard = new StreamGuard({ repeater: { threshold: 6 } })
  // @ts-expect-error: not a kind
  guard.push('text', 'answer')
  return [guard.push('text', 'reasoning'), guard.loop, new DsmlSanitizer().finish().tail]
}

export async function openai(messages: OpenAI.ChatCompletionMessageParam[]) {
  const { completions } = new OpenAI().chat
  const stream = guardStream(await completions.create({ model: 'model', messages, stream: true }), {
    onLoop: (loop, kept) => loop.cut + kept.length,
  })
  for await (const chunk of stream) chunk satisfies OpenAI.ChatCompletionChunk
  messages.push(await stream.finalMessage())
  messages.push(await guardStream(completions.stream({ model: 'model', messages }), { n: 2 }).finalMessage())
  // @ts-expect-error: not a stream
  guardStream(await completions.create({ model: 'model', messages }))
}

export async function responses(input: OpenAI.Responses.ResponseInput) {
  const client = new OpenAI({ fetch: guardFetch({ fetch, maxConsecutiveRescues: 1 }) })
  const stream = guardStream(await client.responses.create({ model: 'model', input, stream: true }))
  for await (const event of stream) event satisfies OpenAI.Responses.ResponseStreamEvent
  ;(await stream.finalOutput()) satisfies OpenAI.Responses.ResponseOutputItem[]
  return guardStream(client.responses.stream({ model: 'model', input })).finalText()
}

export async function strings(source: AsyncIterable<string>) {
  for await (const text of guardStream(source)) text satisfies string
}

export function aiSdk(leaks: LeakReport[]) {
  const model = createOpenAICompatible({ name: 'provider', baseURL: 'http://127.0.0.1', fetch: guardFetch() })('model')
  const middleware: LanguageModelMiddleware = guardMiddleware({ onLeak: (report) => leaks.push(report) })
  // @ts-expect-error: not an option
  guardMiddleware({ threshold: 6 })
  return wrapLanguageModel({ model, middleware: [middleware, guardMiddleware()] })
}
