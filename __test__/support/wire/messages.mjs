// @ts-nocheck
// The Messages API, for the scripted model.
import { createHash } from 'node:crypto'
import { textOf } from './chat.mjs'

const STOP_REASONS = { stop: 'end_turn', calls: 'tool_use', length: 'max_tokens', refusal: 'refusal' }

/** The signature that the model gives this reasoning, and no other. */
export const signatureOf = (reasoning) => createHash('sha256').update(reasoning).digest('base64')

/** A request's messages in the form of `readChat`. The assistant's also have their `thinking` blocks as sent. */
export function readMessages({ system, messages = [] }) {
  const all = system ? [{ role: 'system', content: system }, ...messages] : messages
  return all.flatMap(({ role, content }) => {
    const blocks = Array.isArray(content) ? content : [{ type: 'text', text: content }]
    if (role === 'assistant') return readAssistant(blocks)
    // Neighbouring messages of the user and of tools arrive merged, a block for each.
    return blocks.map((block) =>
      block.type === 'tool_result'
        ? { role: 'tool', text: textOf(block), id: block.tool_use_id }
        : { role, text: block.text ?? '' },
    )
  })
}

function readAssistant(blocks) {
  const ofType = (type) => blocks.filter((block) => block.type === type)
  return {
    role: 'assistant',
    text: textOf({ content: blocks }),
    reasoning: ofType('thinking')
      .map(({ thinking }) => thinking)
      .join(''),
    thinking: ofType('thinking'),
    calls: ofType('tool_use').map(({ id, name, input }) => ({ id, name, arguments: JSON.stringify(input) })),
  }
}

/** Writes one response from Chat Completions deltas, with the methods of `ChatWriter`. */
export class MessagesWriter {
  #open = new Map()
  #started = 0

  start() {
    const usage = { input_tokens: 100, output_tokens: 0 }
    const message = { id: 'reply', type: 'message', role: 'assistant', model: 'scripted', content: [], usage }
    return event('message_start', { message })
  }

  delta({ reasoning_content: thinking, content: text, tool_calls: calls = [] }) {
    let events = ''
    if (thinking)
      events += this.#add('thinking', { type: 'thinking', thinking: '' }, { type: 'thinking_delta', thinking })
    if (text) events += this.#add('text', { type: 'text', text: '' }, { type: 'text_delta', text })
    for (const { index, id, function: call } of calls) {
      const start = { type: 'tool_use', id, name: call.name, input: {} }
      events += this.#add(index, start, { type: 'input_json_delta', partial_json: call.arguments })
    }
    return events
  }

  endBlocks() {
    let events = ''
    for (const { index, thinking } of this.#open.values()) {
      const delta = thinking && { type: 'signature_delta', signature: signatureOf(thinking) }
      if (delta) events += event('content_block_delta', { index, delta })
      events += event('content_block_stop', { index })
    }
    this.#open.clear()
    return events
  }

  finish(ending) {
    const end = { delta: { stop_reason: STOP_REASONS[ending] }, usage: { output_tokens: 20 } }
    return this.endBlocks() + event('message_delta', end) + event('message_stop')
  }

  garbage = () => 'event: content_block_delta\ndata: {"delta": [\n\n'

  #add(key, content_block, delta) {
    const isFirst = !this.#open.has(key)
    if (isFirst) this.#open.set(key, { index: this.#started++, thinking: '' })
    const block = this.#open.get(key)
    block.thinking += delta.thinking ?? ''
    const { index } = block
    const start = isFirst ? event('content_block_start', { index, content_block }) : ''
    return start + event('content_block_delta', { index, delta })
  }
}

function event(type, fields) {
  return `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`
}
