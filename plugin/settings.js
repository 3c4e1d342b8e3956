// The settings in force. DSH 0.1.7 and later write the card's values into the plugin's own config; older hosts keep
// them in settings.yaml, as a layer over that config.
const { Config } = require('./config.js')
const { NAME } = require('./host.js')
const { currentValues } = require('./host-schema.js')
const { messageOf } = require('./messages.js')

/**
 * @typedef {import('./config.js').Settings} Settings
 * @typedef {{ register?(namespace: string, schema: unknown, options: { base: Settings }): { get(): Settings } }} Service
 */

/**
 * @param {import('@deepseek-ai/cordis').Context} ctx
 * @param {object} [config]
 * @returns {() => Settings}
 */
function connectSettings(ctx, config = {}) {
  const configured = () => Config(currentValues(config))
  let current = configured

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
      // The host's logger prints nothing in a headless run.
      console.error(`stream-guard: ignoring its section of settings.yaml: ${messageOf(error)}`)
    }
  })

  return () => current()
}

module.exports = { connectSettings }
