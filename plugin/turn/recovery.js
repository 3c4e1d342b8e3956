// Whether a leaked call may run. Once decoded, a call and a quotation of one are the same text, so any doubt refuses.

/** @import { LeakedCall } from '../../lib/classes.js' */
/** @import { Examined } from '../stream/blocks.js' */
/** @import { Request } from '../dsh' */
/** @import { Report } from '../stream/response.js' */

/**
 * Every string, number and boolean inside a JSON value.
 * @type {(value: unknown) => string[]}
 */
const leaves = (value) => (typeof value === 'object' ? Object.values(value ?? {}).flatMap(leaves) : [String(value)])

/**
 * Whether `text` spells out `call`. Values are compared line by line, and also JSON-escaped, because a tool may number,
 * indent or encode what it read.
 * @param {string} text
 * @param {LeakedCall} call
 */
function spellsOut(text, call) {
  if (!/DSML|invoke|tool[▁_]call/i.test(text) || !text.includes(call.name)) return false
  const lines = leaves(JSON.parse(call.arguments)).flatMap((value) => value.split('\n').map((line) => line.trim()))
  return lines.every((line) => text.includes(line) || text.includes(JSON.stringify(line).slice(1, -1)))
}

/**
 * @param {Examined} block the block with the leak; the sanitizer has checked the conditions on its text
 * @param {Report} report
 * @param {Request} request
 */
function mayRecover({ finished }, { ending, hasCall, blocks }, { tools = [], messages }) {
  if (!finished.recoverable || ending !== 'stop' || hasCall || blocks.some(({ loop }) => loop)) return false
  if (!finished.calls.every((call) => tools.some(({ name }) => name === call.name))) return false
  const inputs = messages.filter(({ role }) => role !== 'assistant').map(({ content }) => leaves(content).join('\n'))
  return !finished.calls.some((call) => inputs.some((text) => spellsOut(text, call)))
}

module.exports = { mayRecover }
