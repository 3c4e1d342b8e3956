// @ts-nocheck The benchmark imports this, and tests have no types.
// The Responses API, for the scripted provider.
import { textOf } from '../support/wire/chat.mjs'

/** A request's input in the form of `readChat`. */
export function readResponses({ input }) {
  const history = []
  let reasoning = ''
  for (const item of typeof input === 'string' ? [{ role: 'user', content: input }] : input) {
    if (item.type === 'reasoning') reasoning += textOf(item)
    else history.push({ role: item.role ?? 'tool', text: textOf(item), reasoning, calls: [] })
    if (item.type !== 'reasoning') reasoning = ''
  }
  return history
}

const USAGE = { input_tokens: 100, output_tokens: 20, total_tokens: 120 }

/** Writes one response from Chat Completions deltas, with the methods of `ChatWriter`. */
export class ResponsesWriter {
  #output = []
  #open = new Map()
  #sequence = 0
  #number

  constructor(number) {
    this.#number = number
  }

  start() {
    const response = this.#response('in_progress')
    return this.#event('created', { response }) + this.#event('in_progress', { response })
  }

  delta({ reasoning_content: thinking, content: text, tool_calls: calls = [] }) {
    let events = ''
    if (thinking) events += this.#addText('reasoning_text', { type: 'reasoning', summary: [] }, thinking)
    if (text) events += this.#addText('output_text', { type: 'message', role: 'assistant' }, text)
    for (const { index, id, function: call } of calls) {
      events += this.#openItem(index, { type: 'function_call', call_id: id, name: call.name, arguments: '' })
      const { item, place } = this.#open.get(index)
      item.arguments += call.arguments
      events += this.#event('function_call_arguments.delta', { ...place, delta: call.arguments })
    }
    return events
  }

  endBlocks() {
    let events = ''
    for (const { item, place } of this.#open.values()) {
      const [part] = item.content ?? []
      if (part) {
        events += this.#event(`${part.type}.done`, { ...place, content_index: 0, text: part.text })
        events += this.#event('content_part.done', { ...place, content_index: 0, part })
      } else events += this.#event('function_call_arguments.done', { ...place, arguments: item.arguments })
      item.status = 'completed'
      if (item.type === 'reasoning') item.encrypted_content = 'sealed'
      events += this.#event('output_item.done', { output_index: place.output_index, item })
    }
    this.#open.clear()
    return events
  }

  finish(ending) {
    const events = this.endBlocks()
    const reason = { length: 'max_output_tokens', refusal: 'content_filter' }[ending]
    const status = reason ? 'incomplete' : 'completed'
    this.whole = { ...this.#response(status), incomplete_details: reason ? { reason } : null, usage: USAGE }
    return events + this.#event(status, { response: this.whole })
  }

  #addText(type, fields, delta) {
    let events = this.#openItem(type, { ...fields, content: [] })
    const { item, place } = this.#open.get(type)
    if (item.content.length === 0) {
      item.content.push({ type, text: '', ...(type === 'output_text' && { annotations: [] }) })
      events += this.#event('content_part.added', { ...place, content_index: 0, part: item.content[0] })
    }
    item.content[0].text += delta
    return events + this.#event(`${type}.delta`, { ...place, content_index: 0, delta })
  }

  #openItem(key, fields) {
    if (this.#open.has(key)) return ''
    const output_index = this.#output.length
    const item = { id: `item_${this.#number}_${output_index}`, status: 'in_progress', ...fields }
    this.#output.push(item)
    this.#open.set(key, { item, place: { item_id: item.id, output_index } })
    return this.#event('output_item.added', { output_index, item })
  }

  #response(status) {
    return {
      id: `resp_${this.#number}`,
      object: 'response',
      created_at: 1,
      model: 'scripted',
      status,
      output: this.#output,
    }
  }

  #event(name, fields) {
    const type = `response.${name}`
    return `event: ${type}\ndata: ${JSON.stringify({ type, sequence_number: this.#sequence++, ...fields })}\n\n`
  }
}
