// Guards a model of the Vercel AI SDK: node examples/ai-sdk.mjs
import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { streamText, wrapLanguageModel } from 'ai'
import { guardMiddleware } from 'dsh-stream-guard'
import { apiKey, baseURL, modelId } from './endpoint.mjs'

const provider = createOpenAICompatible({ name: 'deepseek', baseURL, apiKey })
const model = wrapLanguageModel({ model: provider(modelId), middleware: guardMiddleware() })

const result = streamText({ model, prompt: 'Why does my build fail?' })
for await (const text of result.textStream) process.stdout.write(text)

const found = (await result.providerMetadata)?.streamGuard
if (found?.loop) console.log(`\nStopped a loop. The message to keep:\n${found.text}`)
