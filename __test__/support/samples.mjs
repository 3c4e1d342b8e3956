// @ts-nocheck
// Model output for tests and the demo.
import { generator } from './random.mjs'

export const INTRO = 'The build fails because the config file is read before it is written.\n'
export const REFRAIN = 'Let me check the config file once more.\n'
/** Long enough to be cut again where it is tolerated. */
export const LOOP = INTRO + REFRAIN.repeat(300)
export const ANSWER = 'Moved the write before the read; the build passes.'

const tag = (name) => `｜｜DSML｜｜${name}`
export const CLOSERS = `</${tag('parameter')}>\n</${tag('invoke')}>\n</${tag('tool_calls')}>`

/** A tool call as it leaks when the server fails to parse it. */
export function leakedCall(name, parameters) {
  const lines = Object.entries(parameters).map(([key, value]) => {
    const isString = typeof value === 'string'
    const text = isString ? value : JSON.stringify(value)
    return `<${tag('parameter')} name="${key}" string="${isString}">${text}</${tag('parameter')}>`
  })
  const invoke = [`<${tag('invoke')} name="${name}">`, ...lines, `</${tag('invoke')}>`]
  return [`<${tag('tool_calls')}>`, ...invoke, `</${tag('tool_calls')}>`].join('\n')
}

export const READ_CALL = { name: 'read', arguments: { file_path: 'notes.txt' } }
export const LEAK = leakedCall(READ_CALL.name, READ_CALL.arguments)

/** Healthy prose of any length: the same for the same `seed`, with no sentence like another. */
export function prose(chars, seed = 1) {
  const words = (
    'parser cache queue thread socket buffer schema token branch module index worker reads writes checks skips ' +
    'holds drops merges splits before after unless while because every stale empty remote nested broken quick'
  ).split(' ')
  const pick = generator(seed).below
  let text = ''
  while (text.length < chars) {
    const sentence = Array.from({ length: 6 + pick(12) }, () => words[pick(words.length)]).join(' ')
    text += `The ${sentence}.${pick(4) ? ' ' : '\n'}`
  }
  return text
}

/** The end of an answer. What the guard kept of an interrupted one stands before it. */
export const lastLine = (text) => text.trim().split('\n').at(-1)

/** How often `part` stands in `text`. */
export const count = (text, part) => text.split(part).length - 1
