// The card's fields, which are those of lib/options.json, and what their texts mean.
import OPTIONS from '../../lib/options.json' with { type: 'json' }

/** @import { Options } from '../../plugin/config.js' */
/** @typedef {import('../../plugin/config.js').Field & { name: string, path: string[] }} Field */

/** @type {(options: Options, parents?: string[]) => Field[]} */
const flatten = (options, parents = []) =>
  Object.entries(options).flatMap(([key, option]) => {
    const path = [...parents, key]
    return option.type === 'section' ? flatten(option.fields, path) : [{ ...option, name: path.join('.'), path }]
  })

export const FIELDS = flatten(/** @type {Options} */ (OPTIONS))

/** One switch on the first screen for the two sets of loop rules, which have their own under Advanced. */
export const LOOP_SWITCHES = ['repeater.enabled', 'detector.enabled']
export const MAIN = ['enabled', 'mode']
export const HANDLED = [
  'dsml.enabled',
  'dsml.thinkingTags',
  'unfinished.enabled',
  'toolCalls.enabled',
  'stuck.enabled',
  'compaction.enabled',
  'dsml.autoContinue',
]

/** The groups under Advanced. An option goes into the first that its name fits. */
const GROUPS = {
  general: /^(language|marker|incidentLog)$/,
  loops: /^(watch$|repeater\.|detector\.)/,
  leaks: /^dsml\./,
  limits: /./,
}

const groupOf = (/** @type {Field} */ { name }) => Object.entries(GROUPS).find(([, names]) => names.test(name))?.[0]

export const ADVANCED = Object.keys(GROUPS).map((group) => ({
  group,
  fields: FIELDS.filter((field) => ![...MAIN, ...HANDLED].includes(field.name) && groupOf(field) === group),
}))

/** @type {(values: any, path: string[]) => any} */
export const valueAt = (values, path) => path.reduce((value, key) => value?.[key], values) ?? undefined

/** @type {(value: unknown) => string} */
export const toText = (value) => (Array.isArray(value) ? value.join(', ') : String(value ?? ''))

/**
 * What a control's text means: undefined when blank, NaN when it is no allowed number.
 * @param {Field} field
 * @param {string} text
 */
export function parse(field, text) {
  if (field.type === 'boolean') return text === 'true'
  // A Chinese input method types full-width digits and punctuation.
  const plain = text.normalize('NFKC').replaceAll('。', '.').trim()
  if (field.type === 'strings') return plain.split(/[\s,;、]+/).filter(Boolean)
  if (!plain) return undefined
  if (!('min' in field)) return text.trim()
  const number = /^[\d.]+$/.test(plain) ? Number(plain) : Number.NaN
  const allowed = number >= field.min && number <= field.max && (field.type === 'number' || number % 1 === 0)
  return allowed ? number : Number.NaN
}
