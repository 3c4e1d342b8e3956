// Requests and whole responses of the Responses API.
const items = require('../../adapters/formats/responses-items.js')
const { listOf, namesOf, textOf } = require('../../adapters/json.js')
const { OneIdTranslation, withProviderIds } = require('./response-ids.js')

/** @import { Piece } from '../../adapters/blocks.js' */

/** @type {import('../request.js').Api} */
module.exports = {
  path: /\/responses\/?$/,
  Translation: OneIdTranslation,
  withProviderIds,

  readRequest(body) {
    // A background response goes on when its reader leaves, and is read again by the numbers of its events.
    if (body.background || !(body.model || body.prompt)) return undefined
    const messages = listOf(inputOf(body)).map(({ role = 'tool', content, output, type }) => ({
      role: type === 'reasoning' ? 'assistant' : role,
      text: textOf(content ?? output),
    }))
    return {
      messages: [{ role: 'system', text: textOf(body.instructions) }, ...messages],
      tools: namesOf(body.tools),
      isStructured: (body.text?.format?.type ?? 'text') !== 'text',
      hasOwnLimit: Boolean(body.max_output_tokens),
      // The provider would store a follow-up's copy of the input in the conversation a second time.
      mayResume: !body.conversation && messages.at(-1)?.role !== 'assistant',
    }
  },

  followUp(body, pieces, notice) {
    // Without their ids, since a provider does not store a response that was cut.
    const reply = pieces.flatMap(({ kind, text }) => {
      if (kind === 'other' || !text) return []
      const { id: _, ...item } = kind === 'text' ? items.messageItem(text) : items.reasoningItem(text)
      return item
    })
    return { ...body, input: [...inputOf(body), ...reply, { role: 'user', content: notice }] }
  },
  withEffort: (body, effort) => ({ ...body, reasoning: { ...body.reasoning, effort } }),

  withoutUnsigned(body) {
    const isUnsigned = (/** @type {any} */ item) => item?.type === 'reasoning' && !item.encrypted_content
    return Array.isArray(body.input)
      ? { ...body, input: body.input.filter((/** @type {any} */ item) => !isUnsigned(item)) }
      : body
  },

  readWhole(body) {
    if (!Array.isArray(body.output) || body.error) return undefined
    const pieces = listOf(body.output).map(pieceOf)
    const stands = pieces.some(({ kind, source }) => kind === 'other' && source.type !== 'reasoning')
    return [{ pieces, ending: items.endingOf(body), stands }]
  },

  writeWhole: (body, [{ attempt, pieces }], usage) =>
    items.amended(body, { output: pieces.map(itemOf), usage, stop: attempt.stop }),
}

/** @type {(body: any) => unknown[]} */
const inputOf = ({ input }) =>
  typeof input === 'string' ? [{ role: 'user', content: input }] : Array.isArray(input) ? input : []

/** The list of an item that the guard reads. A reasoning item may have only a summary. @param {any} item */
const listNameOf = (item) => (item.type === 'reasoning' && !item.content?.length ? 'summary' : 'content')

/** @type {(item: Record<string, any>) => Piece} */
function pieceOf(source) {
  const { type, call_id: id, name } = source
  if (type === 'function_call') return { kind: 'call', text: textOf(source.arguments), id, name, source }
  const parts = ['message', 'reasoning'].includes(type) ? listOf(source[listNameOf(source)]) : undefined
  if (!parts?.every((part) => items.TEXT_TYPES[part.type])) return { kind: 'other', text: '', source }
  const text = parts.map((part) => textOf(part.text)).join(type === 'message' ? '' : '\n\n')
  return { kind: type === 'message' ? 'text' : 'reasoning', text, source }
}

/** @type {(piece: Piece) => unknown} */
function itemOf({ kind, text, source, isEdited }) {
  if (!isEdited) return source
  if (!source) return kind === 'text' ? items.messageItem(text) : items.reasoningItem(text)
  const list = listNameOf(source)
  return {
    ...items.unsealed(source),
    [list]: [{ ...(source[list]?.[0] ?? items.partOf(items.TEXT_TYPES.output_text, '')), text }],
  }
}
