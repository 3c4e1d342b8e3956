// Which language the plugin speaks. `auto` follows the host's setting, then what the user writes, then the system.
const { fromTag, systemLanguage, writtenIn } = require('../lib/language.js')
const { isSubagent } = require('./host.js')
const { lineage } = require('./lineage.js')

/** @import { Language } from '../lib/language.js' */
/** @import { Agent } from './dsh' */

/** @typedef {{ describe(): { ns: string, value?: { preference?: string } }[] }} Service */

/**
 * @param {import('@deepseek-ai/cordis').Context} ctx
 * @param {() => import('./config.js').Settings} settings
 */
function createLanguage(ctx, settings) {
  /** @type {WeakMap<object, Language>} */
  const written = new WeakMap()
  /** @type {Language | undefined} */
  let lastWritten

  /** @type {(agent: Agent) => Agent} */
  const usersAgent = (agent) => ctx.get('agents')?.get(lineage(ctx, agent).at(-1)) ?? agent

  /** Unset while the host follows the browser. */
  function hostLanguage() {
    try {
      const service = /** @type {Service | undefined} */ (ctx.get('settings'))
      const preference = service?.describe().find(({ ns }) => ns === 'locale')?.value?.preference
      return preference ? fromTag(preference) : undefined
    } catch {
      // `describe` reads every plugin's schema, and another plugin's fault must not cost a rescue.
      return undefined
    }
  }

  return {
    /**
     * @param {Agent} [agent]
     * @returns {Language}
     */
    of(agent) {
      const { language } = settings()
      if (language !== 'auto') return language
      const spoken = (agent && written.get(usersAgent(agent))) ?? lastWritten
      return hostLanguage() ?? spoken ?? systemLanguage()
    },

    /**
     * @param {Agent} agent
     * @param {string} userText
     */
    heard(agent, userText) {
      // A subagent's task is written by the model.
      const language = !isSubagent(agent) && writtenIn(userText)
      if (!language) return
      written.set(agent, language)
      lastWritten = language
    },
  }
}

module.exports = { createLanguage }
