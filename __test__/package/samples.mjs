import { INTRO, REFRAIN } from '../support/samples.mjs'

export { INTRO, LEAK, LOOP, REFRAIN } from '../support/samples.mjs'

export const TRIMMED = INTRO + REFRAIN
export const ANSWER = 'The port is 8080, and a < b holds. 端口已经改好了 🎉'
export const LEAKED_CALL = { name: 'read', arguments: '{"file_path":"notes.txt"}' }

/** It ends in what could be the start of markup, so its last character is held back. */
export const HELD = 'It holds when a <'

export async function collect(iterable, into = []) {
  for await (const item of iterable) into.push(item)
  return into
}
