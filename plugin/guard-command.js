// The /guard command. The host shows its answer to the user and does not send it to the model.
const { native } = require('../lib/native.js')
const { lineage } = require('./lineage.js')
const { messageOf } = require('./messages.js')

/** @import { Agent } from './dsh' */
/** @typedef {ReturnType<typeof import('./incidents.js').createIncidentLog>} IncidentLog */

const ENGLISH = {
  description: 'Stream guard: see what it did, or pause it for this session',
  usage: 'Usage: /guard, /guard last, /guard off or /guard on',
  on: (/** @type {string} */ mode) => `Stream guard is on (${mode}).`,
  off: 'Stream guard is off for this session. /guard on turns it back on.',
  disabled: 'Stream guard is switched off in its settings. Turn it on from the Plugins page.',
  inert: (/** @type {string} */ reason) => `Stream guard cannot run. ${reason}`,
  none: 'No incidents in this session.',
  total: (/** @type {number} */ count) => `${count} ${count === 1 ? 'incident' : 'incidents'} in this session:`,
  modes: { rescue: 'cut and resume', cut: 'cut only', observe: 'observe' },
  actions: {
    observed: 'observed',
    cut: 'cut',
    resumed: 'cut and resumed',
    stopped: 'turn stopped',
    removed: 'markup removed',
    continued: 'continued',
    recovered: 'call recovered',
    retried: 'retried',
    nudged: 'nudged',
    passed: 'let through',
  },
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
  inert: (reason) => `输出守卫无法运行。${reason}`,
  none: '本会话没有事件。',
  total: (count) => `本会话共 ${count} 起事件：`,
  modes: { rescue: '切断并续跑', cut: '仅切断', observe: '仅观察' },
  actions: {
    observed: '仅记录',
    cut: '已切断',
    resumed: '已切断并续跑',
    stopped: '已终止回合',
    removed: '已清除标记',
    continued: '已续跑',
    recovered: '已恢复调用',
    retried: '已重试',
    nudged: '已提醒',
    passed: '已放行',
  },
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

/** Controls, which a terminal would obey, and the marks that reorder text. Tabs and line feeds stay. */
const INVISIBLE = /[^\P{Cc}\t\n]|[\u2028-\u202e\u2066-\u2069]/gu

/**
 * Model text, made inert: with a bar before every line it cannot pass for the guard's own words.
 * @param {string} text
 */
function quote(text) {
  const escaped = text
    .replaceAll('\r\n', '\n')
    .replace(INVISIBLE, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
  return escaped.split('\n').map((line) => `│ ${line}`)
}

/**
 * @param {import('@deepseek-ai/cordis').Context} ctx
 * @param {object} parts
 * @param {() => import('./config.js').Settings} parts.settings
 * @param {{ of(agent?: Agent): 'zh' | 'en' }} parts.language
 * @param {IncidentLog} parts.incidents
 */
function registerGuardCommand(ctx, { settings, language, incidents }) {
  /** @type {Set<string>} */
  const offSessions = new Set()
  /** @param {Agent} agent */
  const isOff = (agent) => offSessions.size > 0 && lineage(ctx, agent).some((id) => offSessions.has(id))

  /** @type {(agent: Agent, words: typeof ENGLISH) => string} */
  function state(agent, words) {
    const { enabled, mode } = settings()
    if (!enabled) return words.disabled
    try {
      native()
    } catch (error) {
      return words.inert(messageOf(error))
    }
    return isOff(agent) ? words.off : words.on(words.modes[mode])
  }

  /** @type {(agent: Agent, words: typeof ENGLISH) => string[]} */
  function logState(agent, words) {
    const { file, unwritten } = incidents.summary(agent)
    if (!settings().incidentLog) return [words.logOff]
    return [words.log(file), ...(unwritten ? [words.unwritten(unwritten.count, unwritten.reason)] : [])]
  }

  /** @type {Record<string, (agent: Agent, words: typeof ENGLISH) => string[]>} */
  const answers = {
    ''(agent, words) {
      const { counts, last } = incidents.summary(agent)
      const total = counts.reduce((sum, { count }) => sum + count, 0)
      return [
        `${state(agent, words)} ${total ? words.total(total) : words.none}`,
        ...counts.map(({ rule, action, count }) => `  ${count} × ${rule}: ${words.actions[action]}`),
        ...(last ? [words.seeLast] : []),
        ...logState(agent, words),
      ]
    },
    last(agent, words) {
      const { last } = incidents.summary(agent)
      if (!last) return [words.nothingRemoved]
      const rest = last.chars - last.excerpt.length
      // Swedish writes local time as 2027-01-02 09:30:00.
      const time = new Date(last.time).toLocaleString('sv')
      return [
        `${(last.leftInPlace ? words.wouldRemove : words.removed)(last.chars)} (${last.rule}, ${time})`,
        ...quote(last.excerpt),
        ...(rest > 0 ? [words.more(rest), ...logState(agent, words)] : []),
      ]
    },
    off(agent, words) {
      offSessions.add(agent.session.header.id)
      return [state(agent, words)]
    },
    on(agent, words) {
      offSessions.delete(agent.session.header.id)
      return [state(agent, words)]
    },
  }

  /** @param {{ agent: Agent, rawInput: string }} invocation */
  function handler({ agent, rawInput }) {
    const words = WORDS[language.of(agent)]
    const verb = rawInput.trim().toLowerCase()
    if (!Object.hasOwn(answers, verb)) return { kind: 'error', text: words.usage }
    return { kind: 'success', text: answers[verb](agent, words).join('\n') }
  }

  ctx.inject(['commands'], (scoped) => {
    const { description } = WORDS[language.of()]
    scoped.get('commands').register({ name: 'guard', description, input: { hint: 'last | off | on' }, handler })
  })

  return { isOff }
}

module.exports = { registerGuardCommand }
