// A user's program: asks through each client with `guardFetch`, and prints the answers as JSON.
// It is run in a project that has installed the tarball, with the provider's URL as its argument.
import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import Anthropic from '@anthropic-ai/sdk'
import { ChatOpenAI } from '@langchain/openai'
import { generateText, streamText } from 'ai'
import { guardFetch } from 'dsh-stream-guard'
import OpenAI from 'openai'

const [baseURL, apiKey, model, prompt] = [process.argv[2], 'none', 'scripted', 'Please fix the build.']
const fetch = guardFetch()
const chat = { model, messages: [{ role: 'user', content: prompt }] }

const openai = new OpenAI({ baseURL, apiKey, fetch })
const anthropic = new Anthropic({ baseURL, apiKey, fetch })
const sdk = createOpenAICompatible({ name: 'scripted', baseURL, fetch })(model)
const langchain = (options) => new ChatOpenAI({ model, apiKey, configuration: { baseURL, fetch }, ...options })

async function textOf(chunks) {
  let text = ''
  for await (const chunk of await chunks) text += chunk.text
  return text
}

const answers = {
  'openai, streamed': await openai.chat.completions.stream(chat).finalContent(),
  'openai, whole': (await openai.chat.completions.create(chat)).choices[0].message.content,
  'openai Responses, streamed': (await openai.responses.stream({ model, input: prompt }).finalResponse()).output_text,
  'openai Responses, whole': (await openai.responses.create({ model, input: prompt })).output_text,
  'anthropic, streamed': await anthropic.messages.stream({ ...chat, max_tokens: 4096 }).finalText(),
  'anthropic, whole': (await anthropic.messages.create({ ...chat, max_tokens: 4096 })).content[0].text,
  'ai, streamed': await streamText({ model: sdk, prompt }).text,
  'ai, whole': (await generateText({ model: sdk, prompt })).text,
  'langchain, streamed': await textOf(langchain().stream(prompt)),
  'langchain, whole': (await langchain().invoke(prompt)).text,
  'langchain Responses, streamed': await textOf(langchain({ useResponsesApi: true }).stream(prompt)),
  'langchain Responses, whole': (await langchain({ useResponsesApi: true }).invoke(prompt)).text,
}
console.log(JSON.stringify(answers))
