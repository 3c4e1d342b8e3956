// What the browser may ask of the plugin. A profile without a web page never gets a connection, and none of this runs.
const { fromTag } = require('../../lib/language.js')
const { binaryProblem } = require('../guard-command.js')
const { inspectPatches } = require('../settings/layers.js')
const { saveEdits } = require('../settings/save.js')
const { watchRetries } = require('./retries.js')
const { serve } = require('./transport.js')

/** @import { Context } from '@deepseek-ai/cordis' */
/** @import { Identity } from '../incidents/types' */
/**
 * @typedef {object} Parts
 * @property {import('../settings.js').CurrentSettings} settings
 * @property {import('../incidents.js').IncidentLog} incidents
 * @property {import('../guard-command.js').GuardCommand} command
 *
 * @typedef {ReturnType<typeof createCalls>} Calls
 */

/** How much of a removed text the page shows. The log has the rest. */
const SHOWN_CHARS = 100_000
/** Session ids and samples are far shorter. */
const MAX_INPUT_CHARS = 1000

/** @param {Record<string, unknown>} inputs */
function requireTexts(inputs) {
  for (const [name, value] of Object.entries(inputs)) {
    if (typeof value === 'string' && value && value.length <= MAX_INPUT_CHARS) continue
    throw new TypeError(`${name} must be a string of 1 to ${MAX_INPUT_CHARS} characters`)
  }
}

/**
 * @param {Context} ctx
 * @param {Parts} parts
 */
function createCalls(ctx, { settings, incidents, command }) {
  const retryOf = watchRetries(ctx, incidents)
  return {
    /** @param {{ language: string }} input */
    language: ({ language }) => command.followPage(fromTag(String(language))),

    /** @param {{ session: string }} input */
    async session({ session }) {
      requireTexts({ session })
      return { ...(await incidents.ofSession(session)), allowed: command.allowList.of(session) }
    },

    /** @param {{ session: string }} input */
    retry: ({ session }) => retryOf(session),

    /** @param {{ session: string, sample: string, allowed: boolean }} input */
    allow({ session, sample, allowed }) {
      requireTexts({ session, sample })
      command.allowList.set(session, sample, allowed === true)
      return command.allowList.of(session)
    },

    /** @param {Identity} incident */
    text: (incident) => incidents.textOf(incident, SHOWN_CHARS),

    /** @param {{ midnights: number[] }} input */
    overview: async ({ midnights }) => ({ ...(await incidents.overview(midnights)), log: incidents.status() }),

    /** Whatever would keep the guard from running, or the card's settings from taking effect. */
    health: () => ({
      binary: binaryProblem(),
      faults: settings.faults?.() ?? [],
      patches: inspectPatches(ctx),
      storeFile: /** @type {string | undefined} */ (ctx.get('settings')?.documentPath),
    }),

    /** @param {{ edits: import('../settings/patch.js').Edit[] }} input */
    save: ({ edits }) => saveEdits(ctx, edits),
  }
}

/**
 * @param {Context} ctx
 * @param {Parts} parts
 */
function registerPage(ctx, parts) {
  ctx.inject(['connection'], (scoped) => serve(scoped, createCalls(scoped, parts)))
}

module.exports = { registerPage }
