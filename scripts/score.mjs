// Scores the loop detectors on labelled model output. `docs/loops.md` describes the records.
import { readFileSync } from 'node:fs'
import { parseArgs } from 'node:util'
import { firstLoop } from './first-loop.mjs'
import { readRecords } from './records.mjs'

/** @import { Sample } from './records.mjs' */
/** @typedef {Sample & { hit: ReturnType<typeof firstLoop> }} Scored */

const USAGE = 'usage: npm run score -- [--list] [--options FILE.json] FILE.jsonl[.gz]|FOLDER...'
const DELTA_UNITS = 4
/** Most records end at a small token cap. An exact cycle that was still running then is continued to this length. */
const CONTINUED_UNITS = 16_000
/** How long a loop must be to count. An answer whose lines differ cannot be told from a requested list until it is long. */
const MIN_LOOP_UNITS = { exactOrReasoning: 1000, answer: 3000, varyingAnswer: 16_000 }
const VARYING_SHAPES = ['counter', 'drifting', 'growing']
/** A good cut is within one period of the loop's start, and this much more. */
const CUT_SLACK = 100

/** @param {Sample} record */
const isExact = ({ startMethod }) => startMethod === 'exact period'

/** @param {Sample} record */
const loopLength = ({ text, loopStart = 0, loopEnd }) => (loopEnd ?? text.length) - loopStart

/** @param {Sample} record */
function continued(record) {
  const text = record.text.slice(0, record.loopEnd ?? undefined)
  const hasEnded = record.text.length - text.length > 10
  if (!isExact(record) || !record.period || hasEnded) return record
  const copies = Math.ceil(Math.max(0, CONTINUED_UNITS - loopLength(record)) / record.period)
  return { ...record, text: text + text.slice(-record.period).repeat(copies) }
}

/** @param {Sample} record */
function isLongLoop(record) {
  const { label, kind, shape = '' } = record
  if (label !== 'loop' || shape === 'word-salad') return false
  if (kind === 'reasoning' || isExact(record)) return loopLength(record) >= MIN_LOOP_UNITS.exactOrReasoning
  return loopLength(record) >= MIN_LOOP_UNITS[VARYING_SHAPES.includes(shape) ? 'varyingAnswer' : 'answer']
}

/**
 * Whether a cut in an answer removes a finished sentence or line that stands nowhere else.
 * @param {Scored} record
 */
function losesText({ kind, hit }) {
  if (!hit || kind === 'reasoning' || hit.rule === 'word-salad') return false
  const { shown, cut } = hit
  const finished = shown
    .slice(cut)
    .split(/[\n。！？]|[.!?]\s/)
    .slice(0, -1)
  const sentences = finished.map((sentence) => sentence.trim()).filter((sentence) => /[\p{L}\p{N}]/u.test(sentence))
  return sentences.some((sentence) => shown.indexOf(sentence) === shown.lastIndexOf(sentence))
}

/** @param {Scored} record */
const isWellCut = ({ hit, loopStart = 0, period = 0 }) => Math.abs((hit?.cut ?? 0) - loopStart) <= period + CUT_SLACK

/**
 * @param {Scored[]} records
 * @param {(record: Scored) => unknown} test
 */
function share(records, test = (record) => record.hit) {
  const count = records.filter(test).length
  return records.length ? `${count}/${records.length} (${((100 * count) / records.length).toFixed(2)}%)` : 'no records'
}

/** @param {Record<string, Scored[]>} faults */
function listFaults(faults) {
  for (const [fault, faulty] of Object.entries(faults)) {
    for (const { id, shape, loopStart, hit } of faulty)
      console.log(JSON.stringify({ fault, id, shape, loopStart, rule: hit?.rule, cut: hit?.cut, at: hit?.at }))
  }
}

/**
 * @param {Scored[]} records
 * @param {boolean | undefined} list
 */
function report(records, list) {
  const loops = records.filter(isLongLoop)
  const healthy = records.filter(({ label }) => label === 'healthy')
  // Only an exact period gives a start that is tight enough to measure from.
  const exact = loops.filter((record) => record.hit && isExact(record))
  const delays = exact.map(({ hit, loopStart = 0 }) => (hit?.at ?? 0) - loopStart).sort((a, b) => a - b)
  if (list) {
    listFaults({
      missed: loops.filter(({ hit }) => !hit),
      'false alarm': healthy.filter(({ hit }) => hit),
      'loses text': records.filter(losesText),
      'bad cut': exact.filter((record) => !isWellCut(record)),
    })
  }
  console.log(`loops caught   ${share(loops)}
false alarms   ${share(healthy)}
median delay   ${delays.length ? `${delays[delays.length >> 1]} characters` : 'no records'}
good cuts      ${share(exact, isWellCut)}
text lost      ${records.filter(losesText).length} cuts
word salad     ${share(records.filter(({ label, shape }) => label === 'loop' && shape === 'word-salad'))}
unsure, cut    ${share(records.filter(({ label }) => label === 'unsure'))}`)
}

try {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { list: { type: 'boolean' }, options: { type: 'string' } },
  })
  if (!positionals.length) throw new Error(USAGE)
  const options = values.options && JSON.parse(new TextDecoder().decode(readFileSync(values.options)))
  report(
    positionals
      .flatMap(readRecords)
      .map(continued)
      .map((record) => ({ ...record, hit: firstLoop(record.text, options, DELTA_UNITS, record.kind) })),
    values.list,
  )
} catch (error) {
  console.error(/** @type {Error} */ (error).message)
  process.exitCode = 1
}
