// The dictionaries that the host translates from, and two helpers for what it does not do itself.
import { ACTIONS } from '../../plugin/incidents/vocabulary.js'
import { ENGLISH } from './en.mjs'
import { CHINESE } from './zh.mjs'

/** @type {(words: typeof ENGLISH, actions: Record<string, string>) => Record<string, string>} */
function dictionary(words, actions) {
  const entries = Object.entries(words).flatMap(([key, texts]) =>
    [texts].flat().map((text, index) => [index === 0 ? key : `${key}.hint`, text]),
  )
  return Object.fromEntries([
    ...entries,
    ...Object.entries(actions).map(([action, text]) => [`action.${action}`, text]),
  ])
}

export const DICTIONARIES = { en: dictionary(ENGLISH, ACTIONS.en), zh: dictionary(CHINESE, ACTIONS.zh) }

/**
 * The log may name rules and actions of another release.
 * @param {string} key
 */
export const isKnown = (key) => Object.hasOwn(DICTIONARIES.en, key)

/**
 * Translates a text with a `{count}`. Where one differs from many, the text holds both, as `one|many`.
 * @type {(t: Translate, key: string, count: number) => string}
 */
export function counted(t, key, count) {
  const [one, many = one] = t(key, { count: count.toLocaleString(t('tag')) }).split('|')
  return count === 1 ? one : many
}
