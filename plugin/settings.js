// The settings in force. DSH 0.1.7 and later keep the card's values in the plugin's own config; older hosts keep
// them in settings.yaml, as a layer over that config.
const { Config } = require('./config.js')
const { NAME } = require('./host.js')
const { currentValues } = require('./host-schema.js')
const { messageOf } = require('./messages.js')
const { describeFault } = require('./settings/faults.js')
const { inspectPatches, profileOf } = require('./settings/layers.js')

/**
 * @typedef {import('./config.js').Settings} Settings
 * @typedef {import('./settings/faults.js').PlacedFault} PlacedFault
 * @typedef {(() => Settings) & { faults?(): PlacedFault[] }} CurrentSettings
 * @typedef {object} Service
 * @property {(namespace: string, schema: unknown, options: { base: Settings }) => { get(): Settings }} [register]
 * @property {string} [documentPath]
 */

/**
 * Reads a config whose values the host may replace at any time. It gives the same object until one has changed.
 * @param {object} config
 */
function followConfig(config) {
  /** @type {unknown[]} */
  let inputs = []
  /** @type {{ settings: Settings, faults: import('./config.js').Fault[] } | undefined} */
  let result
  return () => {
    const live = currentValues(config)
    const latest = Object.values(live)
    if (result && latest.every((value, index) => value === inputs[index])) return result
    const { faults = [], ...values } = live
    const settings = Config(values)
    if (faults.some((/** @type {PlacedFault} */ fault) => fault.stopsGuard)) settings.enabled = false
    inputs = latest
    result = { settings, faults }
    return result
  }
}

/**
 * @param {import('@deepseek-ai/cordis').Context} ctx
 * @param {object} [config]
 * @returns {CurrentSettings}
 * @throws {TypeError} at a fault, on a host that then refuses to start and shows the message
 */
function connectSettings(ctx, config = {}) {
  const read = followConfig(config)
  const configured = () => read().settings
  let current = configured
  /** @type {PlacedFault[]} */
  let storedFaults = []

  /** @returns {PlacedFault[]} */
  function faults() {
    const found = read().faults
    const file = found.length > 0 ? inspectPatches(ctx)?.source : undefined
    return [...found.map((fault) => ({ ...fault, file: file ?? 'cordis.patch.yml' })), ...storedFaults]
  }

  const [first] = read().faults
  if (first && !profileOf(ctx)) throw new TypeError(`cordis.patch.yml: ${first.message}`)
  // The host's logger prints nothing in a headless run.
  for (const fault of faults()) console.error(`stream-guard: ${describeFault(fault, 'en')}`)

  ctx.inject(['settings'], (scoped) => {
    const service = /** @type {Service} */ (scoped.get('settings'))
    if (!service.register) return
    try {
      // The namespace is the row id, because an upgraded host imports settings.yaml into the row of the same name.
      const layered = service.register(NAME, Config, { base: configured() })
      scoped.effect(() => {
        current = () => layered.get()
        return () => {
          current = configured
        }
      })
    } catch (error) {
      const file = service.documentPath ?? 'settings.yaml'
      storedFaults = [{ file, message: messageOf(error), stopsGuard: false, skipsFile: true }]
      console.error(`stream-guard: ${describeFault(storedFaults[0], 'en')}`)
    }
  })

  return Object.assign(() => current(), { faults })
}

module.exports = { connectSettings }
