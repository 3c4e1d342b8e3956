// The shapes of the Responses API that the guard has to write itself.

/** @import { Ending } from '../../addon' */

/**
 * The three kinds of text, by the type of their part: the list of an item that holds them, the field of an event that
 * has their place in it, and how the events of the text and of the part are named.
 * @typedef {{ type: string, kind: 'text' | 'reasoning', list: string, place: string, events: string, partEvents: string }} TextType
 * @type {Record<string, TextType>}
 */
const TEXT_TYPES = {
  output_text: textType('output_text', 'text', 'content', 'output_text', 'content_part'),
  reasoning_text: textType('reasoning_text', 'reasoning', 'content', 'reasoning_text', 'content_part'),
  summary_text: textType('summary_text', 'reasoning', 'summary', 'reasoning_summary_text', 'reasoning_summary_part'),
}

/** @type {(type: string, kind: 'text' | 'reasoning', list: string, events: string, partEvents: string) => TextType} */
function textType(type, kind, list, events, partEvents) {
  return {
    type,
    kind,
    list,
    place: `${list}_index`,
    events: `response.${events}`,
    partEvents: `response.${partEvents}`,
  }
}

/** @type {(type: TextType, text: string) => object} */
const partOf = ({ type, kind }, text) => ({ type, text, ...(kind === 'text' && { annotations: [] }) })

/** @param {string} prefix */
const newId = (prefix) => `${prefix}_${crypto.randomUUID().replaceAll('-', '')}`

/** @param {string} text */
const reasoningItem = (text) => ({
  id: newId('rs'),
  type: 'reasoning',
  summary: [],
  content: [partOf(TEXT_TYPES.reasoning_text, text)],
})

/** @param {string} text */
const messageItem = (text) => ({
  id: newId('msg'),
  type: 'message',
  role: 'assistant',
  status: 'completed',
  content: [partOf(TEXT_TYPES.output_text, text)],
})

/** An item whose text was edited, without the encrypted copy of what it said before. @param {any} item */
function unsealed({ encrypted_content: _, ...item }) {
  return item
}

/** @type {(response: any) => Ending | undefined} */
function endingOf({ status, incomplete_details }) {
  if (incomplete_details?.reason === 'max_output_tokens') return 'token-limit'
  return status === 'completed' ? 'stop' : undefined
}

/**
 * @param {any} response the provider's last
 * @param {{ output: any[], usage: unknown, stop?: 'length' | 'calls' }} changes
 */
function amended(response, { output, usage, stop }) {
  const result = { ...response, output, usage: usage ?? null }
  if (stop === 'calls') Object.assign(result, { status: 'completed', incomplete_details: null })
  if (stop === 'length')
    Object.assign(result, { status: 'incomplete', incomplete_details: { reason: 'max_output_tokens' } })
  if ('output_text' in result) {
    const parts = output.flatMap((item) => (item.type === 'message' ? item.content : []))
    result.output_text = parts.map((part) => part.text ?? '').join('')
  }
  return result
}

module.exports = { TEXT_TYPES, amended, endingOf, messageItem, partOf, reasoningItem, unsealed }
