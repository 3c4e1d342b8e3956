// Records what the guard did, and reads it back. Incidents are read from the log on disk. Only those that do not reach
// it, because it is switched off or cannot be written, are kept in memory.
const { join } = require('node:path')
const { native } = require('../lib/native.js')
const { createWriter } = require('./incidents/writer.js')

/** @import { Entry, Identity, Listed, Overview } from './incidents/types' */
/** @typedef {ReturnType<typeof createIncidentLog>} IncidentLog */

/** Memory holds this many of the latest incidents that are not in the log, with this much of the text of each. */
const MAX_UNLOGGED = 1000
const UNLOGGED_CHARS = 4000
/** How many incidents are listed for a session, and on the plugin's page. */
const SESSION_LIMIT = 2000
const OVERVIEW_LIMIT = 100

const home = () => native().dshHome(process.env.DSH_HOME ?? '')
const folder = () => join(home(), 'stream-guard')

/**
 * The start of a text, without half a character at its end. It is copied, since a slice keeps the whole text alive.
 * @type {(text: string, chars: number) => string}
 */
const startOf = (text, chars) => structuredClone(text.slice(0, chars).replace(/[\ud800-\udbff]$/, ''))

/** @type {(a: Identity, b: Identity) => boolean} */
const isSame = (a, b) =>
  a.time === b.time && a.session === b.session && a.rule === b.rule && a.removedChars === b.removedChars

/**
 * @param {import('@deepseek-ai/cordis').Context} ctx
 * @param {() => import('./config.js').Settings} settings
 */
function createIncidentLog(ctx, settings) {
  const writer = createWriter(home)
  /** @type {{ incident: Listed, text: string }[]} */
  const unlogged = []
  /** @type {Set<(entry: Entry) => void>} */
  const listeners = new Set()

  // The host waits for this before it exits.
  ctx.effect(() => writer.flush)

  /** @param {Entry} entry */
  function remember({ provider, model, removed, line: _, ...fields }) {
    unlogged.push({ incident: { ...fields, model: `${provider}/${model}` }, text: startOf(removed, UNLOGGED_CHARS) })
    if (unlogged.length > MAX_UNLOGGED) unlogged.shift()
  }

  /** @param {object} query */
  async function read(query) {
    await writer.flush()
    return JSON.parse(await native().readIncidents(home(), JSON.stringify(query)))
  }

  return {
    /**
     * Never throws, and never waits for the disk.
     * @param {Entry} entry
     */
    record(entry) {
      try {
        if (settings().incidentLog) writer.add(entry.line, () => remember(entry))
        else remember(entry)
        for (const listener of listeners) listener(entry)
      } catch (error) {
        writer.fail(error)
      }
    },

    /**
     * Returns what ends the subscription.
     * @param {(entry: Entry) => void} listener
     */
    onRecord(listener) {
      listeners.add(listener)
      return () => void listeners.delete(listener)
    },

    /** Resolves when everything recorded so far is written, or has failed. Never rejects. */
    flush: writer.flush,

    /** Where the log is, whether it is on, and what could not be written to it. */
    status: () => ({
      file: join(folder(), 'incidents.jsonl'),
      on: settings().incidentLog,
      unwritten: writer.unwritten(),
    }),

    /**
     * What happened in a session and its subagents, oldest first. `earlier` counts the incidents that are not listed.
     * @param {string} id
     * @returns {Promise<{ incidents: Listed[], earlier: number }>}
     */
    async ofSession(id) {
      const { incidents, earlier } = await read({ ask: 'session', id, limit: SESSION_LIMIT })
      const held = unlogged.map(({ incident }) => incident).filter(({ session, root }) => [session, root].includes(id))
      return { incidents: [...incidents, ...held].sort((a, b) => Date.parse(a.time) - Date.parse(b.time)), earlier }
    },

    /**
     * @param {number[]} midnights the bounds of the days, ascending
     * @returns {Promise<Overview>}
     */
    overview: (midnights) => read({ ask: 'overview', midnights, limit: OVERVIEW_LIMIT }),

    /**
     * The start of an incident's removed text, or null if it is no longer kept.
     * @param {Identity} identity
     * @param {number} chars
     * @returns {Promise<string | null>}
     */
    async textOf({ time, session, rule, removedChars }, chars) {
      const of = { time, session, rule, removedChars }
      const held = unlogged.findLast(({ incident }) => isSame(incident, of))
      return held ? startOf(held.text, chars) : read({ ask: 'text', of, limit: chars })
    },
  }
}

module.exports = { createIncidentLog, folder }
