// @ts-nocheck
// Chat Completions, for the scripted model.

const FINISH_REASONS = { stop: 'stop', calls: 'tool_calls', length: 'length', refusal: 'content_filter' }

/** The text of a message, which adapters send as a string or as parts. */
export function textOf({ content }) {
  return Array.isArray(content) ? content.map((part) => part.text ?? '').join('') : (content ?? '')
}

/** A request's messages as `{ role, text }`. The assistant's also have `reasoning` and `calls`. */
export function readChat({ messages = [] }) {
  return messages.map((message) => {
    const { role, reasoning_content: reasoning = '', tool_calls: calls = [] } = message
    if (role === 'tool') return { role, text: textOf(message), id: message.tool_call_id }
    if (role !== 'assistant') return { role, text: textOf(message) }
    return { role, text: textOf(message), reasoning, calls: calls.map(({ id, function: call }) => ({ id, ...call })) }
  })
}

/** Writes one response. Each method returns the text to send. */
export class ChatWriter {
  start = () => event({ role: 'assistant' })
  delta = (delta) => event(delta)
  endBlocks = () => ''
  finish(ending) {
    const usage = { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 }
    return `${event({}, FINISH_REASONS[ending], usage)}data: [DONE]\n\n`
  }
  garbage = () => 'data: {"choices": [\n\n'
}

function event(delta, finish_reason = null, usage = undefined) {
  const choices = [{ index: 0, delta, finish_reason }]
  return `data: ${JSON.stringify({ id: 'reply', object: 'chat.completion.chunk', model: 'scripted', choices, usage })}\n\n`
}
