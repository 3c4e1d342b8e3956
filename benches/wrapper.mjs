// The plugin's whole `llm/stream` hook, beside a plugin that only passes the chunks on through an async generator.
// Each time is for a whole response on cordis: the hook, the source, the wrapper and the host's `for await`.
import { Context } from '@deepseek-ai/cordis'
import * as guard from '../index.js'
import { healthyText, toDeltas } from './texts.mjs'
import { printTable, race } from './timing.mjs'

/** @import { Chunk } from '../plugin/dsh.js' */

const DELTA_CHARS = 4
const BLOCK_KB = [2, 32, 256]
/** The code that runs once for each response takes this many to be compiled. */
const WARM_UP_RESPONSES = 2000
const request = Object.freeze({ provider: 'route', model: 'model', messages: [], sessionId: 'session' })

const passThrough = {
  /** @param {Context} ctx */
  apply(ctx) {
    ctx.on('llm/stream', async function* (_, next) {
      for await (const chunk of next()) yield chunk
    })
  },
}

/**
 * @param {any} [plugin]
 * @returns {Promise<(chunks: Chunk[]) => Promise<void>>} reads one response through the plugin
 */
async function hostWith(plugin) {
  const ctx = new Context()
  const agent = { session: { header: { id: request.sessionId } }, inbox: { nextTurn: [], nextStep: [] } }
  ctx.provide('agents', new Map([[request.sessionId, agent]]))
  if (plugin) await ctx.plugin(plugin, { incidentLog: false })
  return async (chunks) => {
    async function* adapter() {
      for (const chunk of chunks) yield chunk
    }
    let last
    for await (const chunk of ctx.waterfall('llm/stream', request, adapter)) last = chunk
    if (last !== chunks.at(-1)) throw new Error('the healthy response was cut')
  }
}

/**
 * @param {string} text
 * @returns {Chunk[]}
 */
function responseOf(text) {
  const deltas = toDeltas(text, DELTA_CHARS)
  return [
    { type: 'block-start', index: 0, blockType: 'text' },
    ...deltas.map((delta) => /** @type {Chunk} */ ({ type: 'text-delta', index: 0, text: delta })),
    // An adapter joins the deltas as they come.
    { type: 'block-end', index: 0, block: { type: 'text', text: deltas.reduce((joined, delta) => joined + delta) } },
    { type: 'usage' },
    { type: 'finish', reason: { kind: 'stop' } },
  ]
}

const [bare, passing, guarded] = await Promise.all([undefined, passThrough, guard].map(hostWith))
const warmUp = responseOf(healthyText('en', 512))
for (let done = 0; done < WARM_UP_RESPONSES; done++) for (const read of [bare, passing, guarded]) await read(warmUp)

const rows = []
for (const language of /** @type {const} */ (['en', 'zh'])) {
  for (const kb of BLOCK_KB) {
    const chunks = responseOf(healthyText(language, kb << 10, kb))
    const ns = await race({ bare: () => bare(chunks), passing: () => passing(chunks), guarded: () => guarded(chunks) })
    rows.push({
      Text: `${language}, ${kb} KB`,
      'No wrapper': ns.bare / chunks.length,
      'Pass-through': ns.passing / chunks.length,
      Plugin: ns.guarded / chunks.length,
      Ratio: ns.guarded / ns.passing,
      'Ratio of added time': (ns.guarded - ns.bare) / (ns.passing - ns.bare),
    })
  }
}
printTable(`The llm/stream wrapper, ns per chunk of ${DELTA_CHARS} characters`, rows)
