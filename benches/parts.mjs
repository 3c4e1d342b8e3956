// The response core as the plugin and the adapters call it: opening a block, and a delta of text or of arguments.
import { GuardedResponse } from '../lib/core/response.js'
import { native } from '../lib/native.js'
import { noteTarget } from './targets.mjs'
import { healthyText, toDeltas } from './texts.mjs'
import { printTable, race } from './timing.mjs'

/** @import { Part } from '../lib/core/response.js' */

const TOOLS = ['read', 'write', 'edit', 'bash', 'glob', 'grep']
const OPENED_BLOCKS = 16
const BATCH_UNITS = 128 << 10

const [config, session] = [new (native().Config)('{}'), new (native().Session)()]
const respond = () => new GuardedResponse(session.respond(config, TOOLS, [], false))

/** @type {(blocks: string[][], open: (response: GuardedResponse) => Part) => void} */
function stream(blocks, open) {
  for (const deltas of blocks) {
    const response = respond()
    const part = open(response)
    for (const delta of deltas) part.push(delta)
    if (response.stops) throw new Error('healthy text was stopped')
    part.close()
    response.free()
  }
}

/** @param {number} count */
function openBlocks(count) {
  const response = respond()
  for (let opened = 0; opened < count; opened++) response.openText('reasoning')
  response.free()
}

const rows = []
for (const language of /** @type {const} */ (['en', 'zh'])) {
  for (const [kb, size] of [2, 64].flatMap((kb) => [4, 64].map((size) => [kb, size]))) {
    const texts = Array.from({ length: BATCH_UNITS / (kb << 10) }, (_, seed) =>
      healthyText(language, kb << 10, seed + 1),
    )
    const text = texts.map((it) => toDeltas(it, size))
    const json = texts.map((content) => toDeltas(JSON.stringify({ file_path: 'notes.md', content }), size))
    const ns = await race({
      text: () => stream(text, (response) => response.openText('text')),
      json: () => stream(json, (response) => response.openCall()),
    })
    const [Text, Arguments] = [ns.text / text.flat().length, ns.json / json.flat().length]
    rows.push({ Block: `${language}, ${kb} KB`, Delta: size, Text, Arguments, Ratio: Arguments / Text })
  }
}
printTable('A part of a response, ns per delta', rows)
const dearest = Math.max(...rows.map(({ Ratio }) => Ratio))
noteTarget("A call's arguments, per delta", dearest, { atMost: 1, unit: 'times text' })

// A delta costs about as much as the clock, so many blocks are opened at once.
const ns = await race({
  none: () => Array.from({ length: 100 }, () => openBlocks(0)),
  some: () => Array.from({ length: 100 }, () => openBlocks(OPENED_BLOCKS)),
})
const block = (ns.some - ns.none) / 100 / OPENED_BLOCKS
printTable('Opening and freeing, ns', [{ 'A response': ns.none / 100, 'A block': block }])
noteTarget("Opening a block, with the plugin's options", block / 1000, { atMost: 1, unit: 'µs' })
