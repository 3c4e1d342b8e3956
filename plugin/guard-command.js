// The /guard command. The host shows its answer to the user and does not send it to the model.
const { native } = require('../lib/native.js')
const { createAllowList } = require('./incidents/allowed.js')
const { ACTIONS, actionOf, wasLeftInPlace } = require('./incidents/vocabulary.js')
const { folder } = require('./incidents.js')
const { lineage } = require('./lineage.js')
const { messageOf } = require('./messages.js')
const { describeFault } = require('./settings/faults.js')

/** @import { Language } from '../lib/language.js' */
/** @import { Agent } from './dsh' */
/** @import { IncidentLog } from './incidents.js' */
/** @typedef {ReturnType<typeof registerGuardCommand>} GuardCommand */

const ENGLISH = {
  description: 'Stream guard: see what it did, or pause it for this session',
  usage: 'Usage: /guard, /guard last, /guard off or /guard on',
  on: (/** @type {string} */ mode) => `Stream guard is on (${mode}).`,
  off: 'Stream guard is off for this session. /guard on turns it back on.',
  disabled: 'Stream guard is switched off in its settings. Turn it on from the Plugins page.',
  faulty: 'Stream guard is off.',
  inert: (/** @type {string} */ reason) => `Stream guard cannot run. ${reason}`,
  unreadable: (/** @type {string} */ reason) => `The incident log cannot be read: ${reason}`,
  none: 'No incidents in this session.',
  total: (/** @type {number} */ count) => `${count} ${count === 1 ? 'incident' : 'incidents'} in this session:`,
  modes: { rescue: 'cut and resume', cut: 'cut only', observe: 'observe' },
  actions: ACTIONS.en,
  earlier: (/** @type {number} */ count) => `  ${count} earlier, not listed`,
  seeLast: '/guard last shows the latest text.',
  log: (/** @type {string} */ file) => `Incident log: ${file}`,
  logOff: 'The incident log is off.',
  unwritten: (/** @type {number} */ count, /** @type {string} */ reason) =>
    `${count} could not be written to the log: ${reason}`,
  nothingRemoved: 'Nothing has been removed in this session.',
  removed: (/** @type {number} */ chars) => `Removed ${chars} characters`,
  wouldRemove: (/** @type {number} */ chars) => `Found ${chars} characters and left them in place`,
  more: (/** @type {number} */ chars) => `… and ${chars} more characters.`,
}

/** @type {typeof ENGLISH} */
const CHINESE = {
  description: '输出守卫：查看它做了什么，或在本会话中暂停',
  usage: '用法：/guard、/guard last、/guard off 或 /guard on',
  on: (mode) => `输出守卫已开启（${mode}）。`,
  off: '输出守卫已在本会话中关闭。输入 /guard on 重新开启。',
  disabled: '输出守卫已在设置中关闭。请在插件页面中开启。',
  faulty: '输出守卫未在工作。',
  inert: (reason) => `输出守卫无法运行。${reason}`,
  unreadable: (reason) => `无法读取事件日志：${reason}`,
  none: '本会话没有事件。',
  total: (count) => `本会话共 ${count} 起事件：`,
  modes: { rescue: '切断并续跑', cut: '仅切断', observe: '仅观察' },
  actions: ACTIONS.zh,
  earlier: (count) => `  另有更早的 ${count} 起未列出`,
  seeLast: '输入 /guard last 查看最近一次的内容。',
  log: (file) => `事件日志：${file}`,
  logOff: '事件日志已关闭。',
  unwritten: (count, reason) => `有 ${count} 起未能写入日志：${reason}`,
  nothingRemoved: '本会话没有删除过内容。',
  removed: (chars) => `删除了 ${chars} 个字符`,
  wouldRemove: (chars) => `发现 ${chars} 个字符，未作改动`,
  more: (chars) => `……其后还有 ${chars} 个字符。`,
}

const WORDS = { en: ENGLISH, zh: CHINESE }

/** How much of a removal `/guard last` shows. */
const EXCERPT_CHARS = 1000

/**
 * Escapes a model's text, and puts a bar before every line so that it cannot pass for the guard's own words.
 * @param {string} text
 */
function quote(text) {
  const escaped = native().escapeForTerminal(text.replaceAll('\r\n', '\n'))
  return escaped.split('\n').map((line) => `│ ${line}`)
}

/** Why the addon does not load, if it does not. */
function binaryProblem() {
  try {
    native()
  } catch (error) {
    return messageOf(error)
  }
}

/**
 * @param {import('@deepseek-ai/cordis').Context} ctx
 * @param {object} parts
 * @param {import('./settings.js').CurrentSettings} parts.settings
 * @param {{ of(agent?: Agent): Language }} parts.language
 * @param {IncidentLog} parts.incidents
 */
function registerGuardCommand(ctx, { settings, language, incidents }) {
  const allowList = createAllowList(folder)
  /** @type {Set<string>} */
  const offSessions = new Set()
  /** @type {Set<() => void>} */
  const switchListeners = new Set()
  /** @type {Language | undefined} The language of the page that was last opened. Only the browser knows it. */
  let pageLanguage
  /** @type {(() => void) | undefined} */
  let relabel

  /** @param {Agent} agent */
  const isOff = (agent) => offSessions.size > 0 && lineage(ctx, agent).some((id) => offSessions.has(id))
  /** @param {Agent} [agent] */
  const languageFor = (agent) => (settings().language === 'auto' && pageLanguage) || language.of(agent)

  /** @type {(agent: Agent, words: typeof ENGLISH) => string} */
  function state(agent, words) {
    const { enabled, mode } = settings()
    if (!enabled) return settings.faults?.().some(({ stopsGuard }) => stopsGuard) ? words.faulty : words.disabled
    return isOff(agent) ? words.off : words.on(words.modes[mode])
  }

  /** @type {(words: typeof ENGLISH) => string[]} */
  function logState(words) {
    const { file, on, unwritten } = incidents.status()
    if (!on) return [words.logOff]
    return [words.log(file), ...(unwritten ? [words.unwritten(unwritten.count, unwritten.reason)] : [])]
  }

  /** @type {(agent: Agent, words: typeof ENGLISH) => Promise<string[]>} */
  async function summary(agent, words) {
    const { incidents: listed, earlier } = await incidents.ofSession(agent.session.header.id)
    /** @type {Map<string, number>} */
    const counts = new Map()
    for (const incident of listed) {
      const action = actionOf(incident)
      const label = native().escapeForTerminal(`${incident.rule}: ${words.actions[action] ?? action}`)
      counts.set(label, (counts.get(label) ?? 0) + 1)
    }
    return [
      `${state(agent, words)} ${listed.length ? words.total(listed.length + earlier) : words.none}`,
      ...Array.from(counts, ([label, count]) => `  ${count} × ${label}`),
      ...(earlier ? [words.earlier(earlier)] : []),
      ...(listed.some(({ removedChars }) => removedChars) ? [words.seeLast] : []),
      ...logState(words),
    ]
  }

  /** @type {(agent: Agent, words: typeof ENGLISH) => Promise<string[]>} */
  async function lastRemoval(agent, words) {
    const { incidents: listed } = await incidents.ofSession(agent.session.header.id)
    const last = listed.findLast(({ removedChars }) => removedChars)
    if (!last) return [words.nothingRemoved]
    const excerpt = (await incidents.textOf(last, EXCERPT_CHARS)) ?? ''
    const rest = last.removedChars - excerpt.length
    // Swedish writes local time as 2027-01-02 09:30:00.
    const time = new Date(last.time).toLocaleString('sv')
    return [
      `${(wasLeftInPlace(last) ? words.wouldRemove : words.removed)(last.removedChars)} (${last.rule}, ${time})`,
      ...quote(excerpt),
      ...(rest > 0 ? [words.more(rest), ...logState(words)] : []),
    ]
  }

  /** @type {(agent: Agent, off: boolean) => void} */
  function switchGuard({ session }, off) {
    offSessions[off ? 'add' : 'delete'](session.header.id)
    for (const listener of switchListeners) listener()
  }

  /** @type {(verb: string, agent: Agent, words: typeof ENGLISH) => string[] | Promise<string[]>} */
  function answer(verb, agent, words) {
    const problem = binaryProblem()
    if (problem) return [words.inert(problem)]
    if (verb === 'off' || verb === 'on') {
      switchGuard(agent, verb === 'off')
      return [state(agent, words)]
    }
    const lines = verb === 'last' ? lastRemoval(agent, words) : summary(agent, words)
    return lines.catch((error) => [state(agent, words), words.unreadable(messageOf(error))])
  }

  /** @param {{ agent: Agent, rawInput: string }} invocation */
  async function handler({ agent, rawInput }) {
    const spoken = languageFor(agent)
    const words = WORDS[spoken]
    const verb = rawInput.trim().toLowerCase()
    if (!['', 'last', 'off', 'on'].includes(verb)) return { kind: 'error', text: words.usage }
    const faults = (settings.faults?.() ?? []).map((fault) => describeFault(fault, spoken))
    return { kind: 'success', text: [...faults, ...(await answer(verb, agent, words))].join('\n') }
  }

  // The host takes one fixed description, so the command is registered anew for another language.
  ctx.inject(['commands'], (scoped) => {
    function register() {
      const { description } = WORDS[pageLanguage ?? language.of()]
      return scoped
        .get('commands')
        .register({ name: 'guard', description, input: { hint: 'last | off | on' }, handler })
    }
    let unregister = register()
    scoped.effect(() => {
      relabel = () => {
        unregister()
        unregister = register()
      }
      return () => {
        relabel = undefined
      }
    })
  })

  return {
    isOff,
    allowList,

    /**
     * The samples that the user has marked "This was not a loop", in this session or in one that delegated to it.
     * @param {Agent} agent
     */
    allowed: (agent) => lineage(ctx, agent).flatMap((id) => allowList.of(id)),

    /**
     * Calls `listener` whenever /guard off or /guard on has been entered. Returns what ends the subscription.
     * @param {() => void} listener
     */
    onSwitch(listener) {
      switchListeners.add(listener)
      return () => void switchListeners.delete(listener)
    },

    /** @param {Language} spoken */
    followPage(spoken) {
      if (spoken === pageLanguage) return
      pageLanguage = spoken
      relabel?.()
    },
  }
}

module.exports = { binaryProblem, registerGuardCommand }
