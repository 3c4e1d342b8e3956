// The processor time of one `SessionGuard` step, how it grows with the result, and the memory of a long session.
import { collectGarbage } from '../__test__/support/garbage.mjs'
import { SessionGuard } from '../index.js'
import { healthyText } from './texts.mjs'
import { median, printTable } from './timing.mjs'

/** @import { Step } from '../index.js' */

/** More steps than the guard remembers, so that they are new again in the next round. */
const STEPS = 4000
const SESSION_STEPS = 100_000
const SESSIONS = 10
const ROUNDS = 9

/**
 * Steps are parsed from JSON, as a host's are, so that their strings are flat.
 * @type {(args: object, result: string) => Step}
 */
function step(args, result) {
  const call = { name: 'bash', arguments: JSON.stringify(args), result }
  return JSON.parse(JSON.stringify({ text: 'Let me look at what this prints.', calls: [call] }))
}

/** @type {Record<string, (count: number, text: (seed: number) => string) => Step>} */
const RUNS = {
  'new calls and results': (count, text) => step({ command: `cat part-${count}` }, text(count)),
  'one call, new results': (count, text) => step({ command: 'next' }, text(count)),
  'one call, one result': (_count, text) => step({ command: 'make' }, text(0)),
  'one call, a counter in its result': (count, text) => step({ command: 'make' }, `${text(0)} ${count}`),
  'varied calls, one result': (count, text) => step({ command: `make -j${count}` }, text(0)),
}

/**
 * The median processor time of one step in microseconds, which other work on the machine hardly changes.
 * @param {Step[]} steps
 */
function timeSteps(steps) {
  const rounds = Array.from({ length: ROUNDS }, () => {
    const guard = new SessionGuard({ stopAfter: 0 })
    const start = process.cpuUsage()
    for (const next of steps) guard.step(next)
    const { user, system } = process.cpuUsage(start)
    return (user + system) / steps.length
  })
  return median(rounds)
}

/** @type {(language: 'en' | 'zh') => (seed: number) => string} */
function results(language) {
  const text = healthyText(language, 200 * STEPS + 2048)
  return (seed) => text.slice(200 * (seed % STEPS)).slice(0, 2048)
}

function timeOfAStep() {
  const texts = [results('en'), results('zh')]
  const rows = Object.entries(RUNS).map(([run, write]) => {
    const [English, Chinese] = texts.map((text) => timeSteps(Array.from({ length: STEPS }, (_, at) => write(at, text))))
    return { run, English, Chinese }
  })
  printTable('Microseconds for a step with a result of 2,048 characters', rows)
}

function growth() {
  const text = healthyText('en', 100 << 10)
  const rows = [100, 1000, 10_000].map((kb) => {
    const large = (/** @type {number} */ at) => step({ command: `cat log-${at}` }, at + text.repeat(kb / 100))
    const time = timeSteps(Array.from({ length: 20_000 / kb }, (_, at) => large(at)))
    return { 'result, KB': kb, µs: time, 'ns a character': (1000 * time) / (kb << 10) }
  })
  printTable('A step with a large result', rows)
}

async function memory() {
  const text = results('en')
  // New results to one call fill every table.
  const steps = Array.from({ length: STEPS }, (_, at) => step({ command: 'next' }, text(at).slice(0, 200)))
  const kept = []
  let before = 0
  // The first session warms the process up, and is not counted.
  for (let session = 0; session <= SESSIONS; session++) {
    const guard = new SessionGuard({ stopAfter: 0 })
    for (let count = 0; count < SESSION_STEPS; count++) guard.step(steps[count % STEPS])
    kept.push(guard)
    await collectGarbage()
    before ||= process.memoryUsage.rss()
  }
  const kb = (process.memoryUsage.rss() - before) / 1024 / SESSIONS
  printTable(`Resident memory, over ${kept.length - 1} guards`, [{ 'steps each': SESSION_STEPS, 'KB a guard': kb }])
}

await memory()
timeOfAStep()
growth()
