// How the time of one block grows with ten times the text, for healthy text and for the shapes that cost most.
import { StreamGuard } from '../index.js'
import { noteTarget } from './targets.mjs'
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

/** @param {number} count */
const ideograph = (count) => String.fromCharCode(0x4e00 + (count ** 2 % 9973))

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
  'a flood of tags': (length) => fill(length, () => '</think>'),
  'tags among words': (length) => fill(length, (count) => `${count} </｜DSML｜invoke> `),
  'tags in code spans': (length) => fill(length, (count) => `\`<think>\` ${count}\n`),
  'false openers': (length) => fill(length, (count) => `<tool_call>${count}\n`),
  'a token after each character': (length) => fill(length, (count) => `${ideograph(count)}<｜a▁b｜>`),
  'line breaks': (length) => '\n'.repeat(length),
  'lines of one letter': (length) =>
    healthyText('en', length).replace(/\W/g, '').replace(/./g, '$&\n').slice(0, length),
  'phrases of one character': (length) => fill(length, (count) => `${ideograph(count)}。`),
  'two letters in turns, a line each': (length) => fill(length, (count) => `${'ab'[((count ** 2) >> 3) & 1]}\n`),
  'lines that differ in one word': (length) =>
    fill(length, (count) => `The state of server ${phrase(8, count)} is in order.\n`),
  'a loop that is not stopped': (length) => fill(length, () => 'Let me check that again.\n'),
  'a loop of one character': (length) => '好'.repeat(length),
  'a counter': (length) => fill(length, (count) => `${count}\n`),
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
  const whole = [blocks[1].join('')]
  const once = await race({ whole: () => guardBlock(whole) })
  rows.push({
    text,
    'ns per character, in one delta': once.whole / SIZES[1],
    'ns per delta': times[2] / blocks[2].length,
    '20 to 200 KB': times[1] / times[0],
    '200 KB to 2 MB': times[2] / times[1],
  })
}
printTable('Ten times the text takes this many times as long', rows)

const costs = rows.map((row) => row['ns per character, in one delta'])
const healthy = (costs[0] + costs[1]) / 2
noteTarget('The dearest of these inputs', Math.max(...costs) / healthy, { atMost: 15, unit: 'times healthy text' })
