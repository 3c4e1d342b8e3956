// The options of an adapter. They are checked at once, so that a mistake is not first seen in the middle of a response.
const { toJson } = require('../core/options.js')
const { native } = require('../native.js')
const { isObject } = require('./json.js')

/** @import { NativeConfig } from '../addon' */
/** @import { GuardFetchOptions } from './types' */
/** @typedef {Pick<GuardFetchOptions, 'onLoop' | 'onLeak' | 'onRefusal' | 'onResume' | 'onGiveUp'>} Callbacks */
/** @typedef {Callbacks & { config: NativeConfig, language: 'auto' | 'zh' | 'en' }} Setup */

/** What every adapter takes beside the options of `StreamGuard`. A name that begins with "on" is a callback's. */
const SHARED = ['onLoop', 'onLeak', 'onRefusal', 'language', 'toolCalls', 'watch']

/** `guardStream` is called for each response, mostly with the same options. @type {{ key: string, config: NativeConfig } | undefined} */
let lastParsed

/**
 * @param {Record<string, any>} options
 * @param {string[]} [own] the callbacks, and the keys of the plugin's configuration, that only this adapter takes
 * @returns {Setup}
 */
function readOptions(options, own = []) {
  /** @type {Record<string, any>[]} */
  const [callbacks, policy, guard] = [{}, {}, {}]
  for (const [name, value] of Object.entries(requireObject(options))) {
    const isKnown = SHARED.includes(name) || own.includes(name)
    if (!isKnown) guard[name] = value
    else if (!name.startsWith('on')) policy[name] = value
    else callbacks[name] = requireFunction(name, value)
  }
  // The adapters never run a leaked call.
  policy.dsml = isObject(guard.dsml) ? { ...guard.dsml, recover: false } : guard.dsml
  const [policyJson, guardJson] = [toJson(policy), toJson(guard)]
  const key = policyJson + guardJson
  if (lastParsed?.key !== key) lastParsed = { key, config: new (native().Config)(policyJson, guardJson) }
  return { ...callbacks, config: lastParsed.config, language: policy.language ?? 'auto' }
}

/** @type {<Options>(options: Options) => Options} */
function requireObject(options) {
  if (isObject(options)) return options
  throw new TypeError('options must be an object')
}

/** @type {<Value>(name: string, value: Value) => Value} */
function requireFunction(name, value) {
  if (value === undefined || typeof value === 'function') return value
  throw new TypeError(`${name} must be a function`)
}

module.exports = { readOptions, requireFunction, requireObject }
