// Records what the guard did: in memory for /guard, and through the addon in the incident log.
const { homedir } = require('node:os')
const { join, resolve } = require('node:path')
const { native } = require('../lib/native.js')
const { lineage } = require('./lineage.js')
const { messageOf } = require('./messages.js')

/** @import { Agent } from './dsh' */

/**
 * @typedef {'observed' | 'cut' | 'resumed' | 'stopped' | 'removed' | 'continued' | 'recovered' | 'retried' | 'nudged'
 *   | 'passed'} Action
 * @typedef {object} Incident
 * @property {string} provider
 * @property {string} model
 * @property {string} mode
 * @property {string} [kind]
 * @property {string} rule
 * @property {Action} action
 * @property {string} [sample]
 * @property {string} [removed]
 *
 * @typedef {Incident & { v: number, time: string, session: string, removedChars: number, removed: string }} Entry
 * @typedef {{ time: string, rule: string, leftInPlace: boolean, chars: number, excerpt: string }} Removal
 * @typedef {{ counts: { rule: string, action: Action, count: number }[], last?: Removal }} Tally
 */

const FORMAT_VERSION = 1
/** What may wait for a slow disk. Past either limit an incident is counted as unwritten. */
const MAX_QUEUED = 1000
const MAX_QUEUED_CHARS = 16 * 1024 * 1024
/** The addon takes a line of up to 16 MiB. A longer one keeps this much of its text, at up to 6 bytes a character. */
const MAX_LINE_BYTES = 16_000_000
const FITTING_CHARS = 2_500_000
/** Tallies are kept for this many sessions, those with the latest incidents. */
const MAX_SESSIONS = 500
const EXCERPT_CHARS = 1000

/** The host's own rule for its home folder. */
function dshHome() {
  const home = process.env.DSH_HOME
  return home?.trim() ? resolve(home.replace(/^~(?=$|[/\\])/, homedir)) : join(homedir(), '.dsh')
}

/**
 * A copy, since a slice would keep the whole text alive, without the half of a character that the limit may split.
 * @param {string} text
 */
const excerptOf = (text) => structuredClone(text.slice(0, EXCERPT_CHARS).replace(/[\ud800-\udbff]$/, ''))

/** @param {Entry} entry */
function toLine(entry) {
  const line = JSON.stringify(entry)
  if (Buffer.byteLength(line) <= MAX_LINE_BYTES) return line
  return JSON.stringify({ ...entry, removed: entry.removed.slice(0, FITTING_CHARS) })
}

/** Writes lines one after another, never during the call that adds them. */
function createWriter() {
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
    /** @param {Entry} entry */
    add(entry) {
      if (queued >= MAX_QUEUED || queuedChars >= MAX_QUEUED_CHARS) return fail('the disk is not keeping up')
      queued++
      queuedChars += entry.removed.length
      tail = tail
        .then(() => new Promise(setImmediate))
        .then(() => native().appendIncident(dshHome(), toLine(entry)))
        .catch(fail)
        .then(() => {
          queued--
          queuedChars -= entry.removed.length
        })
    },
  }
}

/**
 * @param {import('@deepseek-ai/cordis').Context} ctx
 * @param {() => import('./config.js').Settings} settings
 */
function createIncidentLog(ctx, settings) {
  const writer = createWriter()
  /** @type {Map<string, Tally>} */
  const tallies = new Map()

  // The host waits for this before it exits.
  ctx.effect(() => writer.flush)

  /** @param {string} session */
  function tallyOf(session) {
    const tally = tallies.get(session) ?? { counts: [] }
    tallies.delete(session)
    tallies.set(session, tally)
    if (tallies.size > MAX_SESSIONS) tallies.delete(/** @type {string} */ (tallies.keys().next().value))
    return tally
  }

  return {
    /**
     * Never throws, and never waits for the disk.
     * @param {Agent} agent
     * @param {Incident} incident
     */
    record(agent, incident) {
      try {
        const { provider, model, mode, kind, rule, action, sample, removed = '' } = incident
        const time = new Date().toISOString()
        const sessions = lineage(ctx, agent)
        const { dsml, incidentLog } = settings()
        const leftInPlace = mode === 'observe' || action === 'passed' || (rule.startsWith('dsml:') && !dsml.sanitize)
        const last = removed && { time, rule, leftInPlace, chars: removed.length, excerpt: excerptOf(removed) }
        for (const tally of sessions.map(tallyOf)) {
          const row = tally.counts.find((row) => row.rule === rule && row.action === action)
          if (row) row.count++
          else tally.counts.push({ rule, action, count: 1 })
          if (last) tally.last = last
        }
        if (!incidentLog) return
        const where = { time, session: sessions[0], provider, model, mode, kind }
        writer.add({ v: FORMAT_VERSION, ...where, rule, action, sample, removedChars: removed.length, removed })
      } catch (error) {
        writer.fail(error)
      }
    },

    /** Resolves when everything recorded so far is written, or has failed. Never rejects. */
    flush: writer.flush,

    /**
     * What happened in a session and its subagents since the plugin started.
     * @param {Agent} agent
     */
    summary(agent) {
      const { counts, last } = tallies.get(agent.session.header.id) ?? { counts: [] }
      return { counts, last, unwritten: writer.unwritten(), file: join(dshHome(), 'stream-guard', 'incidents.jsonl') }
    },
  }
}

module.exports = { createIncidentLog }
