// Requests and whole responses of Chat Completions.
const { ChatTranslation } = require('../../adapters/formats/chat.js')
const { ENDINGS, FIELDS, FUNCTION_CALL, hasOtherOutput, messageOf } = require('../../adapters/formats/chat-choice.js')
const { isObject, listOf, namesOf, textOf } = require('../../adapters/json.js')

/** @import { Piece } from '../../adapters/blocks.js' */

/** @type {import('../request.js').Api} */
module.exports = {
  path: /\/chat\/completions\/?$/,
  Translation: ChatTranslation,
  terminator: '[DONE]',

  readRequest(body) {
    if (!Array.isArray(body.messages)) return undefined
    const messages = listOf(body.messages).map(({ role, content }) => ({ role, text: textOf(content) }))
    const choices = body.n ?? 1
    return {
      messages,
      choices,
      tools: namesOf([...listOf(body.tools).map((tool) => tool.function ?? tool.custom), ...listOf(body.functions)]),
      isStructured: (body.response_format?.type ?? 'text') !== 'text',
      hasOwnLimit: Boolean(body.max_completion_tokens ?? body.max_tokens),
      // A follow-up can carry on neither several choices nor a reply that the caller has begun.
      mayResume: choices === 1 && messages.at(-1)?.role !== 'assistant',
    }
  },

  followUp: (body, pieces, notice) => ({
    ...body,
    messages: [...body.messages, messageOf(pieces), { role: 'user', content: notice }],
  }),
  withEffort: (body, effort) => ({ ...body, reasoning_effort: effort }),
  withoutUnsigned: (body) => body,

  readWhole({ choices }) {
    if (!Array.isArray(choices) || !choices.every((choice) => isObject(choice?.message))) return undefined
    return choices.map(({ message, finish_reason }) => ({
      pieces: piecesOf(message),
      ending: ENDINGS[finish_reason],
      stands: hasOtherOutput(message),
    }))
  },

  writeWhole(body, results, usage) {
    const choices = results.map(({ attempt, pieces }, at) => {
      const choice = body.choices[at]
      if (!attempt.isChanged) return choice
      const { reasoning_content, reasoning: _, tool_calls: __, function_call: ___, ...rest } = choice.message
      const message = { ...rest, ...messageOf(pieces, typeof reasoning_content === 'string' ? FIELDS.slice() : []) }
      if (Array.isArray(rest.content)) message.content = rest.content
      const calls = message.function_call ? FUNCTION_CALL : 'tool_calls'
      return {
        ...choice,
        message,
        finish_reason: attempt.stop === 'calls' ? calls : (attempt.stop ?? choice.finish_reason),
      }
    })
    return { ...body, choices, usage }
  },
}

/** @type {(message: any) => Piece[]} */
function piecesOf(message) {
  /** @type {Piece[]} */
  const pieces = FIELDS.filter((field) => message[field] && typeof message[field] === 'string').map((field) => ({
    kind: field === 'content' ? 'text' : 'reasoning',
    text: message[field],
    source: field,
  }))
  /** @type {(named: any, source: unknown, id?: string) => void} */
  const addCall = (named, source, id) =>
    pieces.push({ kind: 'call', text: textOf(named?.arguments), name: named?.name, id, source })
  // With the whole call as its source, one that is kept goes out as it came.
  for (const call of listOf(message.tool_calls)) addCall(call.function, { function: undefined, ...call }, call.id)
  if (message.function_call) addCall(message.function_call, FUNCTION_CALL)
  return pieces
}
