// The time of one `SessionGuard` step, how it grows with the result, and the memory of a long session.
import { collectGarbage } from '../__test__/support/garbage.mjs'
import { SessionGuard } from '../index.js'
import { healthyText } from './texts.mjs'
import { printTable, race } from './timing.mjs'

/** @import { Step } from '../index.js' */

/** More steps than the guard remembers, so that they are new again in the next round. */
const STEPS = 4000
const SESSION_STEPS = 100_000
const SESSIONS = 10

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

/** @param {Step[]} steps */
function follow(steps) {
  const guard = new SessionGuard({ stopAfter: 0 })
  return () => {
    for (const next of steps) guard.step(next)
  }
}

/** @type {(language: 'en' | 'zh') => (seed: number) => string} */
function results(language) {
  const text = healthyText(language, 200 * STEPS + 2048)
  return (seed) => text.slice(200 * (seed % STEPS)).slice(0, 2048)
}

async function timeOfAStep() {
  const [en, zh] = [results('en'), results('zh')]
  const rows = []
  for (const [run, write] of Object.entries(RUNS)) {
    const subject = (/** @type {typeof en} */ text) => follow(Array.from({ length: STEPS }, (_, at) => write(at, text)))
    const times = await race({ en: subject(en), zh: subject(zh) })
    rows.push({ run, English: times.en / STEPS / 1000, Chinese: times.zh / STEPS / 1000 })
  }
  printTable('Microseconds for a step with a result of 2,048 characters', rows)
}

async function growth() {
  const rows = []
  for (const kb of [100, 1000, 10_000]) {
    const large = step({ command: 'cat log' }, healthyText('en', 100 << 10).repeat(kb / 100))
    const { time } = await race({ time: () => new SessionGuard().step(large) })
    rows.push({ 'result, KB': kb, µs: time / 1000, 'ps a character': (1000 * time) / (kb << 10) })
  }
  printTable('One step with a large result', rows)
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
await timeOfAStep()
await growth()
