// Requests and whole responses of the Messages API.
const {
  contentOf,
  ENDINGS,
  MessagesTranslation,
  ORDINARY,
  STOP_REASONS,
} = require('../../adapters/formats/messages.js')
const { listOf, namesOf, textOf } = require('../../adapters/json.js')

/** @import { Piece } from '../../adapters/blocks.js' */

/** @type {import('../request.js').Api} */
module.exports = {
  path: /\/messages\/?$/,
  Translation: MessagesTranslation,

  readRequest(body) {
    // Many other services have a path that ends like this one.
    if (!Array.isArray(body.messages) || typeof body.model !== 'string') return undefined
    const messages = listOf(body.messages).flatMap(({ role, content }) => [
      ...listOf(content).flatMap((block) =>
        block.type === 'tool_result' ? { role: 'tool', text: textOf(block.content) } : [],
      ),
      { role, text: textOf(content) },
    ])
    return {
      messages: [{ role: 'system', text: textOf(body.system) }, ...messages],
      tools: namesOf(body.tools),
      isStructured: Boolean(body.output_config?.format ?? body.output_format),
      hasOwnLimit: Boolean(body.max_tokens),
      mayResume: messages.at(-1)?.role !== 'assistant',
    }
  },

  followUp: (body, pieces, notice) => ({
    ...body,
    messages: [...body.messages, { role: 'assistant', content: contentOf(pieces) }, { role: 'user', content: notice }],
  }),
  withEffort: (body, effort) => ({ ...body, output_config: { ...body.output_config, effort } }),

  withoutUnsigned(body) {
    const isUnsigned = (/** @type {any} */ block) => block.type === 'thinking' && !block.signature
    const messages = body.messages.flatMap((/** @type {any} */ message) => {
      if (!listOf(message?.content).some(isUnsigned)) return [message]
      const content = listOf(message.content).filter((block) => !isUnsigned(block))
      return content.length > 0 ? { ...message, content } : []
    })
    return { ...body, messages }
  },

  readWhole({ content, stop_reason }) {
    if (!Array.isArray(content)) return undefined
    const pieces = listOf(content).map(pieceOf)
    const ending = ENDINGS[stop_reason]
    const last = pieces.at(-1)
    // The API closes the brackets of half a call, which does not make it whole.
    if (ending === 'token-limit' && last?.kind === 'call') last.text = last.text.slice(0, -1)
    return [{ pieces, ending, stands: listOf(content).some(({ type }) => !ORDINARY.includes(type)) }]
  },

  writeWhole(body, [{ attempt, pieces }], usage) {
    const stop_reason = attempt.stop ? STOP_REASONS[attempt.stop] : body.stop_reason
    return { ...body, content: contentOf(pieces), stop_reason, usage }
  },
}

/** @type {(block: Record<string, any>) => Piece} */
function pieceOf(source) {
  const { type, id, name, input = {} } = source
  if (type === 'text') return { kind: 'text', text: textOf(source.text), source }
  if (type === 'thinking') return { kind: 'reasoning', text: textOf(source.thinking), source }
  if (type === 'tool_use') return { kind: 'call', text: JSON.stringify(input), id, name, source }
  return { kind: 'other', text: '', source }
}
