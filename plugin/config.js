// Checks the plugin's configuration against lib/options.json and fills in the defaults.
// This is JavaScript because the plugin must load, and its card must work, where no binary fits.
const { hostSchema } = require('./host-schema.js')

/**
 * @typedef {object} Settings
 * @property {boolean} enabled
 * @property {'rescue' | 'cut' | 'observe'} mode
 * @property {'both' | 'reasoning' | 'text'} watch
 * @property {boolean} marker
 * @property {'auto' | 'zh' | 'en'} language
 * @property {boolean} incidentLog
 * @property {number} maxConsecutiveRescues
 * @property {number} maxContinuationsPerTurn
 * @property {number} hardStop
 * @property {number} stallCalls
 * @property {number} stallMinReasoningChars
 * @property {number} retryRequests
 * @property {number} [retryTemperature]
 * @property {string} [retryReasoningEffort]
 * @property {Required<import('../lib/classes.js').DetectorOptions>} detector
 * @property {Required<import('../lib/classes.js').RepeaterOptions>} repeater
 * @property {Required<Omit<DsmlOptions, 'continueText'>> & Pick<DsmlOptions, 'continueText'>} dsml
 *
 * @typedef {import('../lib/classes.js').DsmlOptions} DsmlOptions
 *
 * @typedef {{ type: 'boolean' | 'string' | 'strings', default?: unknown }
 *   | { type: 'integer' | 'number', min: number, max: number, default?: unknown }
 *   | { type: 'choice', choices: string[], default?: unknown }} Field
 * @typedef {Field | { type: 'section', fields: Options }} Option
 * @typedef {{ [key: string]: Option }} Options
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
 * A key left empty in YAML is null, and counts as absent.
 * @param {Options} options
 * @param {unknown} section
 * @param {string[]} path
 */
function resolveSection(options, section, path) {
  const given = /** @type {Record<string, unknown>} */ (section ?? {})
  if (typeof given !== 'object' || Array.isArray(given)) {
    throw new TypeError(`${path.join('.') || 'config'} must be a map of options, not ${show(given)}`)
  }
  const unknown = Object.keys(given).find((key) => !Object.hasOwn(options, key))
  if (unknown !== undefined) {
    throw new TypeError(`unknown option ${[...path, unknown].join('.')}; allowed: ${Object.keys(options).join(', ')}`)
  }
  /** @type {Record<string, unknown>} */
  const resolved = {}
  for (const [key, option] of Object.entries(options)) {
    if (option.type === 'section') {
      resolved[key] = resolveSection(option.fields, given[key], [...path, key])
      continue
    }
    const value = given[key] ?? option.default
    if (value === undefined) continue
    const allowed = violation(option, value)
    if (allowed) throw new TypeError(`${[...path, key].join('.')} must be ${allowed}, not ${show(value)}`)
    resolved[key] = Array.isArray(value) ? [...value] : value
  }
  return resolved
}

/**
 * @param {unknown} [config]
 * @returns {Settings}
 * @throws {TypeError} naming the key and what is allowed
 */
function resolveSettings(config) {
  return /** @type {Settings} */ (resolveSection(OPTIONS, config, []))
}

const Config = hostSchema(OPTIONS, resolveSettings)

module.exports = { Config }
