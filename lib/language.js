// Tells the language that a user writes in.

/** @typedef {'zh' | 'en'} Language */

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

const systemLanguage = () => fromTag(Intl.DateTimeFormat().resolvedOptions().locale)

module.exports = { fromTag, systemLanguage, writtenIn }
