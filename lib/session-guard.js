// Checks each step and hands it to the native side. `session-guard.d.ts` documents the class.
const { isObject } = require('./adapters/json.js')
const { toJson } = require('./core/options.js')
const { native } = require('./native.js')

/** @import { Addon } from './addon' */
/** @import { Step, StepCall, StepsAddon } from './session-guard' */

/** @type {(field: string, expected: string, value: unknown) => TypeError} */
function wrongType(field, expected, value) {
  const given = value === null ? 'null' : Array.isArray(value) ? 'an array' : typeof value
  return new TypeError(`${field} must be ${expected}, not ${given}`)
}

/** @type {(call: StepCall, index: number) => StepCall} */
function checkCall(call, index) {
  if (!isObject(call)) throw wrongType(`calls[${index}]`, 'an object', call)
  const { name, arguments: args } = call
  const result = call.result ?? undefined
  const isError = call.isError ?? false
  if (typeof name !== 'string') throw wrongType(`calls[${index}].name`, 'a string', name)
  if (typeof args !== 'string') throw wrongType(`calls[${index}].arguments`, 'a string', args)
  if (typeof (result ?? '') !== 'string') throw wrongType(`calls[${index}].result`, 'a string', result)
  if (typeof isError !== 'boolean') throw wrongType(`calls[${index}].isError`, 'true or false', isError)
  return { name, arguments: args, result, isError }
}

class SessionGuard {
  #steps

  /** @param {object} [options] */
  constructor(options) {
    const { Steps } = /** @type {Addon & StepsAddon} */ (native())
    this.#steps = new Steps(toJson(options ?? {}))
  }

  /** @param {Step} step */
  step(step) {
    if (!isObject(step)) throw wrongType('step', 'an object', step)
    const text = step.text ?? ''
    const reasoning = step.reasoning ?? ''
    const { calls } = step
    if (typeof text !== 'string') throw wrongType('text', 'a string', text)
    if (typeof reasoning !== 'string') throw wrongType('reasoning', 'a string', reasoning)
    if (!Array.isArray(calls)) throw wrongType('calls', 'an array', calls)
    // Spreading turns a hole in the array into `undefined`, which `map` would skip.
    return this.#steps.step(text, reasoning, [...calls].map(checkCall))
  }

  reset() {
    this.#steps.reset()
  }
}

module.exports = { SessionGuard }
