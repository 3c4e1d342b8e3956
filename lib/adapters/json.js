// Values that come from a provider or a caller, and may have any shape.

/**
 * @param {unknown} value
 * @returns {value is Record<string, any>}
 */
const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value)

/** The objects in what should be a list of them. @type {(list: unknown) => Record<string, any>[]} */
const listOf = (list) => (Array.isArray(list) ? list.filter(isObject) : [])

/** @type {(tools: unknown) => string[]} */
const namesOf = (tools) => listOf(tools).flatMap(({ name }) => (typeof name === 'string' ? name : []))

/**
 * The text of a message's content, which every API gives as a string or as parts.
 * @type {(content: any) => string}
 */
function textOf(content) {
  if (Array.isArray(content)) return content.map((part) => textOf(part?.text)).join('\n')
  return typeof content === 'string' ? content : ''
}

/** Gives nothing for text that is no JSON. @param {string} json */
function parsed(json) {
  try {
    return JSON.parse(json)
  } catch {
    return undefined
  }
}

module.exports = { isObject, listOf, namesOf, parsed, textOf }
