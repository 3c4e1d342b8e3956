// How incidents are grouped and named. /guard and the browser both use it, so it requires nothing.

/** @import { Listed } from './types' */

/** The kinds of the chart, in the order in which they are stacked. */
const KINDS = /** @type {const} */ (['loop', 'leak', 'unfinished', 'call', 'error', 'other'])

/** @type {Record<typeof KINDS[number], string[]>} A rule's family is the part of its name before any colon. */
const FAMILIES = {
  loop: ['cycle', 'phrase-pool', 'counter', 'drift', 'near-duplicate', 'word-salad', 'markup-flood'],
  leak: ['dsml', 'thinking-tags'],
  unfinished: ['blank', 'announced', 'token-limit', 'stall', 'stuck'],
  call: ['arguments', 'call-flood', 'call-not-json'],
  error: ['error'],
  other: ['summary', 'title', 'guard-failure'],
}

/** @param {string} rule */
const familyOf = (rule) => rule.split(':')[0]

/**
 * A rule of another release may be in the log, and counts as `other`.
 * @param {string} rule
 */
const kindOf = (rule) => KINDS.find((kind) => FAMILIES[kind].includes(familyOf(rule))) ?? 'other'

/**
 * Whether the text was only found. Older lines do not say so themselves.
 * @param {Listed} incident
 */
const wasLeftInPlace = ({ leftInPlace, action }) => Boolean(leftInPlace) || ['observed', 'passed'].includes(action)

/**
 * The log says `stopped` of a summary or a title that was given up on. That does not end the turn.
 * @param {Listed} incident
 */
const actionOf = ({ rule, action }) => (action === 'stopped' && /^(summary|title):/.test(rule) ? 'discarded' : action)

const ENGLISH_ACTIONS = {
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
  refused: 'call refused',
  moved: 'moved to reasoning',
  unfinished: 'left unfinished',
  redone: 'asked for again',
  discarded: 'discarded',
}

/** @type {typeof ENGLISH_ACTIONS} */
const CHINESE_ACTIONS = {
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
  refused: '已拦下调用',
  moved: '已移入思考',
  unfinished: '未能完成',
  redone: '已重新生成',
  discarded: '已弃用',
}

/** @type {Record<'en' | 'zh', Record<string, string>>} */
const ACTIONS = { en: ENGLISH_ACTIONS, zh: CHINESE_ACTIONS }

module.exports = { ACTIONS, FAMILIES, KINDS, actionOf, familyOf, kindOf, wasLeftInPlace }
