// Which language the plugin speaks. `auto` follows the host's setting, then what the user writes, then the system.
const { lineage } = require('./lineage.js')

/** @import { Agent } from './dsh' */

/**
 * @typedef {'zh' | 'en'} Language
 * @typedef {{ describe(): { ns: string, value?: { preference?: string } }[] }} Service
 */

/** How much of each end of a message is read. */
const EDGE_CHARS = 400
/** Users of any language type "ok" and "continue". */
const MIN_OTHER_WORDS = 3

/** @type {(tag: string) => Language} */
const fromTag = (tag) => (tag.toLowerCase().startsWith('zh') ? 'zh' : 'en')

/** @type {(text: string, pattern: RegExp) => number} */
const count = (text, pattern) => text.match(pattern)?.length ?? 0

/**
 * The language of a message, or undefined if it is too short to tell. People put their own words before or after
 * what they paste, so only the first and the last line count.
 * @param {string} message
 * @returns {Language | undefined}
 */
function writtenIn(message) {
  const text = message.trim()
  const lines = [text.slice(0, EDGE_CHARS).split('\n').at(0), text.slice(-EDGE_CHARS).split('\n').at(-1)]
  /** @type {Language | undefined} */
  let language
  for (const line of lines) {
    const prose = (line ?? '').replace(/`[^`]*`/g, '')
    const han = count(prose, /[\u4e00-\u9fff]/g)
    const kana = count(prose, /[\u3041-\u30fa]/g)
    const words = count(prose, /[A-Za-z\u00c0-\u052f\uac00-\ud7a3][!-~\u00c0-\u052f\uac00-\ud7a3]*/g)
    const opensInHan = /^[\u4e00-\u9fff]{4}/.test(prose)
    if (han > 0 && (han >= words || opensInHan) && kana * 4 < han) return 'zh'
    if (words + kana >= MIN_OTHER_WORDS) language = 'en'
  }
  return language
}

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
      return hostLanguage() ?? spoken ?? fromTag(Intl.DateTimeFormat().resolvedOptions().locale)
    },

    /**
     * @param {Agent} agent
     * @param {string} userText
     */
    heard(agent, userText) {
      // A subagent's task is written by the model.
      const language = agent.session.header.origin !== 'subagent' && writtenIn(userText)
      if (!language) return
      written.set(agent, language)
      lastWritten = language
    },
  }
}

module.exports = { createLanguage }
