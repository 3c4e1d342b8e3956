// The repetitions that the user has marked "This was not a loop": one small file for each session that has any.
const { createHash } = require('node:crypto')
const { mkdirSync, readFileSync } = require('node:fs')
const { dirname, join } = require('node:path')
const { replaceFile } = require('../files.js')

const FORMAT_VERSION = 1
/** The detector compares each loop with every sample, so a session keeps only its latest. */
const MAX_SAMPLES = 100
/** At this size the cache is emptied, and the files are read again. */
const MAX_CACHED_SESSIONS = 500

/** @param {() => string} folder where this package stores its files */
function createAllowList(folder) {
  /** @type {Map<string, string[]>} */
  const cache = new Map()

  /**
   * A session id may hold any character, and a file name may not.
   * @param {string} session
   */
  const fileOf = (session) => join(folder(), 'allowed', `${createHash('sha256').update(session).digest('hex')}.json`)

  /**
   * @param {string} session
   * @returns {string[]}
   */
  function read(session) {
    try {
      const { samples } = JSON.parse(readFileSync(fileOf(session), 'utf8').trim())
      return samples.filter((/** @type {unknown} */ sample) => typeof sample === 'string')
    } catch {
      // Most sessions have no file, and a damaged one must not cost a turn.
      return []
    }
  }

  /** @param {string} session */
  function of(session) {
    const samples = cache.get(session) ?? read(session)
    if (cache.size >= MAX_CACHED_SESSIONS) cache.clear()
    cache.set(session, samples)
    return samples
  }

  return {
    of,
    /**
     * Throws, and changes nothing, if the file cannot be written.
     * @param {string} session
     * @param {string} sample
     * @param {boolean} allowed
     */
    set(session, sample, allowed) {
      const others = read(session).filter((other) => other !== sample)
      const samples = allowed ? [...others, sample].slice(-MAX_SAMPLES) : others
      const file = fileOf(session)
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
      replaceFile(file, JSON.stringify({ v: FORMAT_VERSION, session, samples }))
      cache.set(session, samples)
    },
  }
}

module.exports = { createAllowList }
