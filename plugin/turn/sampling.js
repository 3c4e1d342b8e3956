// The retry temperature and effort. The host seeds each request from the last one, so an override stays until undone.

/** @import { Agent, CallConfig } from '../dsh' */
/** @typedef {Pick<CallConfig, 'temperature' | 'reasoningEffort'>} Sampling */

/**
 * It outlives the plugin, so that one reloaded with a new configuration still undoes the last override.
 * @type {WeakMap<Agent, { earlier: CallConfig, override: Sampling }>}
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
 * @returns {CallConfig}
 */
function undoOverride(agent, config) {
  const last = overridden.get(agent)
  if (!last) return config
  overridden.delete(agent)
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

module.exports = { applyOverride, undoOverride }
