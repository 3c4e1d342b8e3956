// Checks the plugin's configuration against lib/options.json and fills in the defaults.
// This is JavaScript because the plugin must load, and its card must work, where no binary fits.
const { hostSchema } = require('./host-schema.js')

/**
 * @typedef {import('../lib/options').Settings} Settings
 *
 * @typedef {{ type: 'boolean' } | { type: 'strings' } | { type: 'string', multiline?: boolean }
 *   | { type: 'integer' | 'number', min: number, max: number } | { type: 'choice', choices: string[] }} Shape
 * @typedef {Shape & { doc: string, default?: unknown }} Field
 * @typedef {Field | { type: 'section', doc?: string, fields: Options }} Option
 * @typedef {{ [key: string]: Option }} Options
 *
 * @typedef {object} Fault A key or a value that is not allowed.
 * @property {string} message names the key and what is allowed
 * @property {boolean} stopsGuard false for a bad number, whose default can stand in for it. Any other fault may have
 *   been meant to hold the guard back, as `mode: obsreve` was.
 */

const OPTIONS = /** @type {Options} */ (require('../lib/options.json'))

/**
 * @param {Field} field
 * @param {unknown} value
 * @returns {string | false} what is allowed, if the value is not
 */
function violation(field, value) {
  switch (field.type) {
    case 'boolean':
      return typeof value !== 'boolean' && 'true or false'
    case 'string':
      return typeof value !== 'string' && 'a string'
    case 'strings':
      return !(Array.isArray(value) && value.every((item) => typeof item === 'string')) && 'a list of strings'
    case 'choice':
      return !field.choices.some((choice) => choice === value) && `one of ${field.choices.join(', ')}`
    default: {
      const whole = field.type === 'integer'
      const inRange = typeof value === 'number' && value >= field.min && value <= field.max
      const valid = inRange && (!whole || Number.isInteger(value))
      return !valid && `${whole ? 'an integer' : 'a number'} from ${field.min} to ${field.max}`
    }
  }
}

/** @param {unknown} value */
const show = (value) => (typeof value === 'number' ? value : JSON.stringify(value))

/**
 * A key left empty in YAML is null, and takes its default. So does a key with a fault.
 * @param {Options} options
 * @param {unknown} section
 * @param {string[]} path
 * @param {Fault[]} faults is added to
 * @returns {Record<string, unknown>}
 */
function resolveSection(options, section, path, faults) {
  const given = /** @type {Record<string, unknown>} */ (section ?? {})
  if (typeof given !== 'object' || Array.isArray(given)) {
    const message = `${path.join('.') || 'config'} must be a map of options, not ${show(given)}`
    faults.push({ message, stopsGuard: true })
    return resolveSection(options, {}, path, faults)
  }
  for (const key of Object.keys(given).filter((key) => !Object.hasOwn(options, key))) {
    const message = `unknown option ${[...path, key].join('.')}; allowed: ${Object.keys(options).join(', ')}`
    faults.push({ message, stopsGuard: true })
  }
  const entries = Object.entries(options).map(([key, option]) => [
    key,
    option.type === 'section'
      ? resolveSection(option.fields, given[key], [...path, key], faults)
      : resolveField(option, given[key], [...path, key], faults),
  ])
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined))
}

/** @type {(field: Field, given: unknown, path: string[], faults: Fault[]) => unknown} */
function resolveField(field, given, path, faults) {
  const allowed = given !== undefined && given !== null && violation(field, given)
  if (allowed) {
    faults.push({ message: `${path.join('.')} must be ${allowed}, not ${show(given)}`, stopsGuard: !('min' in field) })
  }
  const value = allowed ? field.default : (given ?? field.default)
  return Array.isArray(value) ? [...value] : value
}

/** @param {unknown} config */
function examine(config) {
  /** @type {Fault[]} */
  const faults = []
  const values = /** @type {Settings} */ (/** @type {unknown} */ (resolveSection(OPTIONS, config, [], faults)))
  return { values, faults }
}

/** Called, it gives the `Settings`, or throws a TypeError that names the key and what is allowed. */
const Config = hostSchema(OPTIONS, examine)

module.exports = { Config, OPTIONS }
