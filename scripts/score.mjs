// Scores the loop detectors on labelled model output. `docs/loops.md` describes the records.
import { readFileSync } from 'node:fs'
import { parseArgs } from 'node:util'
import { firstLoop } from './first-loop.mjs'
import { readRecords } from './records.mjs'

/** @import { Sample } from './records.mjs' */
/** @typedef {Sample & { hit: ReturnType<typeof firstLoop> }} Scored */

const USAGE = 'usage: npm run score -- [--list] [--options FILE.json] FILE.jsonl[.gz]|FOLDER...'
const DELTA_UNITS = 4
/** A shorter loop was ended by a token cap before a careful detector could be sure. */
const MIN_LOOP_UNITS = 1000
/** A good cut is within one period of the loop's start, and this much more. */
const CUT_SLACK = 100

/** @param {Scored} record */
const isLongLoop = ({ label, shape, text, loopStart = 0, loopEnd }) =>
  label === 'loop' && shape !== 'word-salad' && (loopEnd ?? text.length) - loopStart >= MIN_LOOP_UNITS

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
  const exact = loops.filter(({ hit, startMethod }) => hit && startMethod === 'exact period')
  const delays = exact.map(({ hit, loopStart = 0 }) => (hit?.at ?? 0) - loopStart).sort((a, b) => a - b)
  if (list) {
    listFaults({
      missed: loops.filter(({ hit }) => !hit),
      'false alarm': healthy.filter(({ hit }) => hit),
      'bad cut': exact.filter((record) => !isWellCut(record)),
    })
  }
  console.log(`loops caught   ${share(loops)}
false alarms   ${share(healthy)}
median delay   ${delays.length ? `${delays[delays.length >> 1]} characters` : 'no records'}
good cuts      ${share(exact, isWellCut)}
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
      .map((record) => ({ ...record, hit: firstLoop(record.text, options, DELTA_UNITS, record.kind) })),
    values.list,
  )
} catch (error) {
  console.error(/** @type {Error} */ (error).message)
  process.exitCode = 1
}
