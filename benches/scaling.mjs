// How the time of one block grows with ten times the text, for healthy text and for the shapes that cost most.
import { StreamGuard } from '../index.js'
import { healthyText, toDeltas } from './texts.mjs'
import { printTable, race } from './timing.mjs'

const SIZES = [20 << 10, 200 << 10, 2000 << 10]
const DELTA_UNITS = 4
const LEAK_START =
  '<｜DSML｜tool_calls>\n<｜DSML｜invoke name="write">\n<｜DSML｜parameter name="content" string="true">'

/** @type {(length: number, next: (count: number) => string) => string} */
function fill(length, next) {
  let text = ''
  for (let count = 1; text.length < length; count++) text += next(count)
  return text.slice(0, length)
}

/** @type {(length: number, seed: number) => string} */
const phrase = (length, seed) => healthyText('en', length, seed).replace(/[`\n|]/g, ' ')

/** @type {Record<string, (length: number) => string>} */
const SHAPES = {
  English: (length) => healthyText('en', length),
  Chinese: (length) => healthyText('zh', length),
  'one line': (length) => healthyText('zh', length).replaceAll('\n', ' '),
  'near-loops: lines, 4 times each': (length) => fill(length, (seed) => `${phrase(60, seed)}.\n`.repeat(4)),
  'near-loops: paragraphs, twice each': (length) => fill(length, (seed) => phrase(900, seed).repeat(2)),
  'short lines': (length) => healthyText('zh', length).replace(/[，。]/g, '\n'),
  numbers: (length) => fill(length, (count) => `${count ** 3 % 9973}, `),
  'a leaked value': (length) => LEAK_START + healthyText('en', length),
  'a flood of <': (length) => '<'.repeat(length),
  'a flood of backticks': (length) => '`'.repeat(length),
  'a flood of half-markers': (length) => fill(length, () => '<｜DS'),
}

/** @param {string[]} deltas */
function guardBlock(deltas) {
  const guard = new StreamGuard()
  for (const delta of deltas) guard.push(delta)
  guard.finish()
}

const rows = []
for (const [text, write] of Object.entries(SHAPES)) {
  const blocks = SIZES.map((size) => toDeltas(write(size), DELTA_UNITS))
  const times = await race(Object.fromEntries(blocks.map((deltas, index) => [index, () => guardBlock(deltas)])))
  rows.push({
    text,
    'ns per delta': times[2] / blocks[2].length,
    '20 to 200 KB': times[1] / times[0],
    '200 KB to 2 MB': times[2] / times[1],
  })
}
printTable('Ten times the text takes this many times as long', rows)
