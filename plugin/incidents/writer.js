// Appends lines to the incident log, one after another, and never during the call that adds them.
const { native } = require('../../lib/native.js')
const { messageOf } = require('../messages.js')

/** What may wait for a slow disk. Past either limit an incident is counted as unwritten. */
const MAX_QUEUED = 1000
const MAX_QUEUED_CHARS = 16 * 1024 * 1024

/** @param {() => string} home */
function createWriter(home) {
  let tail = Promise.resolve()
  let queued = 0
  let queuedChars = 0
  /** @type {{ count: number, reason: string } | undefined} */
  let unwritten

  /** @param {unknown} error */
  function fail(error) {
    const reason = messageOf(error)
    if (!unwritten) console.error(`stream-guard: cannot write the incident log: ${reason}`)
    unwritten = { count: (unwritten?.count ?? 0) + 1, reason }
  }

  return {
    fail,
    unwritten: () => unwritten,
    flush: () => tail,
    /**
     * @param {string} line
     * @param {() => void} onLost called if the line does not reach the log
     */
    add(line, onLost) {
      /** @param {unknown} error */
      function lose(error) {
        fail(error)
        onLost()
      }
      if (queued >= MAX_QUEUED || queuedChars >= MAX_QUEUED_CHARS) return lose('the disk is not keeping up')
      queued++
      queuedChars += line.length
      tail = tail
        .then(() => new Promise(setImmediate))
        .then(() => native().appendIncident(home(), line))
        .catch(lose)
        .then(() => {
          queued--
          queuedChars -= line.length
        })
    },
  }
}

module.exports = { createWriter }
