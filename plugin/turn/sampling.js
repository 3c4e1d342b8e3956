// The retry temperature and effort. The host seeds each request from the last one, so an override stays until undone.
const { eventsOf, isFromGuard, isFromUser } = require('../host.js')

/** @import { Agent, CallConfig } from '../dsh' */
/** @typedef {Pick<CallConfig, 'temperature' | 'reasoningEffort'>} Sampling */
/** @typedef {{ earlier: CallConfig, override: Sampling }} Change */

/**
 * It outlives the plugin, so that one reloaded with a new configuration still undoes the last override.
 * @type {WeakMap<Agent, Change | undefined>}
 */
const overridden = new WeakMap()

/**
 * @param {Agent} agent
 * @param {CallConfig} config
 * @param {Sampling} override
 */
function applyOverride(agent, config, override) {
  overridden.set(agent, { earlier: config, override })
  return { ...config, ...override }
}

/**
 * Brings back the earlier values, except where someone else has chosen one since.
 * @param {Agent} agent
 * @param {CallConfig} config
 * @param {string} [retryEffort]
 * @returns {CallConfig}
 */
function undoOverride(agent, config, retryEffort) {
  const last = overridden.has(agent) || !retryEffort ? overridden.get(agent) : loggedOverride(agent, retryEffort)
  overridden.set(agent, undefined)
  if (!last) return config
  const { earlier, override } = last
  const restored = { ...config }
  // An effort belongs to its model.
  const sameModel = config.provider === earlier.provider && config.model === earlier.model
  for (const key of /** @type {(keyof Sampling)[]} */ (Object.keys(override))) {
    if (config[key] !== override[key] || (key === 'reasoningEffort' && !sameModel)) continue
    if (earlier[key] === undefined) delete restored[key]
    else Object.assign(restored, { [key]: earlier[key] })
  }
  return restored
}

/**
 * Finds an override that was made before a restart, since a reopened session takes its effort from the log. It is ours
 * if the effort last changed to the retry effort, after one of the guard's notices and before the user spoke again.
 * @param {Agent} agent
 * @param {string} reasoningEffort
 */
function loggedOverride(agent, reasoningEffort) {
  /** @type {Change | undefined} */
  let change
  /** @type {CallConfig | undefined} */
  let earlier
  let afterNotice = false
  for (const { type, data } of eventsOf(agent)) {
    if (type === 'user/message') afterNotice = isFromGuard(data) || (afterNotice && !isFromUser(data))
    if (type !== 'request/header') continue
    const { config } = data.header
    if (earlier && config.reasoningEffort !== earlier.reasoningEffort) {
      const isOverride = afterNotice && config.reasoningEffort === reasoningEffort
      change = isOverride ? { earlier, override: { reasoningEffort } } : undefined
    }
    earlier = config
  }
  return change
}

module.exports = { applyOverride, undoOverride }
