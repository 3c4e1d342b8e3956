// Presents our options in the shape of a schemastery schema, which is what DSH reads: a Standard Schema for cordis,
// a tree of `type`, `meta` and `dict` for the loader, and `toJSON()` for the browser.
//
// The schemastery package cannot build it. Its CommonJS entry requires an ES module, which throws while another
// plugin is importing that module (ERR_REQUIRE_ESM_RACE_CONDITION). It also lets misspelt keys through.

/**
 * @typedef {import('./config.js').Option} Option
 * @typedef {import('./config.js').Options} Options
 * @typedef {object} SchemaNode
 * @property {string} type
 * @property {Record<string, unknown>} meta
 * @property {Record<string, SchemaNode>} [dict]
 * @property {SchemaNode[]} [list]
 * @property {SchemaNode} [inner]
 * @property {string} [value]
 */

/** The method by which the loader of DSH 0.1.7 and later recognises a live value, and changes it. */
const WRITE = Symbol.for('cosmokit.volatile.write')

/**
 * @template T, U
 * @param {Record<string, T>} record
 * @param {(value: T, key: string) => U} map
 */
function mapValues(record, map) {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value, key)]))
}

/**
 * Schemastery's wire form: each node once, under a number by which its parent refers to it.
 * @this {SchemaNode}
 */
function toJSON() {
  /** @type {Record<number, object>} */
  const refs = {}
  let count = 0
  /** @type {(node: SchemaNode) => number} */
  const add = ({ type, meta, value, dict, list, inner }) => {
    const uid = count++
    const children = { dict: dict && mapValues(dict, add), list: list?.map(add), inner: inner && add(inner) }
    refs[uid] = JSON.parse(JSON.stringify({ type, meta, value, ...children }))
    return uid
  }
  return { uid: add(this), refs }
}

/** @type {(type: string, meta: SchemaNode['meta'], rest?: Partial<SchemaNode>) => SchemaNode} */
const node = (type, meta, rest) => Object.assign({ type, meta, toJSON }, rest)

/**
 * @param {Option} option
 * @returns {SchemaNode}
 */
function describe(option) {
  if (option.type === 'section') return node('object', { default: {} }, { dict: mapValues(option.fields, describe) })
  const meta = { default: option.default }
  switch (option.type) {
    case 'choice':
      return node('union', meta, { list: option.choices.map((value) => node('const', { required: true }, { value })) })
    case 'strings':
      return node('array', meta, { inner: node('string', {}) })
    case 'integer':
      return node('number', { ...meta, min: option.min, max: option.max, step: 1 })
    case 'number':
      return node('number', { ...meta, min: option.min, max: option.max })
    default:
      return node(option.type, meta)
  }
}

/** @param {unknown} current */
function liveValue(current) {
  return {
    get: () => current,
    /** @param {unknown} next */
    [WRITE]: (next) => {
      current = next
    },
  }
}

/**
 * The current values of a config that cordis has validated. Plain values pass as they are.
 * @param {object} config
 */
function currentValues(config) {
  return mapValues(/** @type {Record<string, any>} */ (config), (value) => (value?.[WRITE] ? value.get() : value))
}

/**
 * Calling the schema gives plain values, and throws at a fault. Through cordis every top-level option is live
 * ("volatile"), so that a change on the card does not reload the plugin in the middle of a turn. There nothing throws,
 * and the plugin gets `faults` instead: a new host would drop a plugin whose config it refuses, unnoticed.
 * @template {object} T
 * @param {Options} options
 * @param {(config?: unknown) => { values: T, faults: import('./config.js').Fault[] }} examine
 */
function hostSchema(options, examine) {
  const root = describe({ type: 'section', fields: options })
  for (const option of Object.values(root.dict ?? {})) option.meta.volatile = true

  /** @param {unknown} config */
  function resolve(config = {}) {
    const { values, faults } = examine(config)
    if (faults.length > 0) throw new TypeError(faults[0].message)
    return values
  }

  /** @param {unknown} config */
  function validate(config) {
    const { values, faults } = examine(config)
    const live = mapValues(options, (_, key) => liveValue(Reflect.get(values, key)))
    return { value: { ...live, faults: liveValue(faults) } }
  }

  return Object.assign(resolve, root, {
    [Symbol.for('schemastery')]: true,
    '~standard': { version: /** @type {const} */ (1), vendor: 'schemastery', validate },
  })
}

module.exports = { currentValues, hostSchema }
