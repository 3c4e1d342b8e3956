// The memory of a stream, and the time to load the package.
import { execFileSync } from 'node:child_process'
import { collectGarbage } from '../__test__/support/garbage.mjs'
import { StreamGuard } from '../index.js'
import { root } from '../scripts/addon.mjs'
import { healthyText } from './texts.mjs'
import { median, printTable } from './timing.mjs'

const OPEN_STREAMS = 200
const LIMITS = { detector: { poolWindow: 1000, cycleMinChars: 1e6 }, repeater: { windowSize: 1000 } }

async function residentKb() {
  await collectGarbage()
  return process.memoryUsage.rss() / 1024
}

async function finishedStreams() {
  const text = healthyText('zh', 8 << 10)
  /** @type {Record<string, number>} */
  const row = {}
  for (let count = 1; count <= 50_000; count++) {
    const guard = new StreamGuard()
    guard.push(text)
    guard.finish()
    if (count % 100 === 0) await new Promise(setImmediate)
    if (count % 10_000 === 0) row[count.toLocaleString('en')] = (await residentKb()) / 1024
  }
  printTable('Resident MB after this many finished streams', [row])
}

async function openStreams() {
  // All stay open, or the next row would reuse their memory.
  const kept = []
  const rows = []
  for (const [options, given] of Object.entries({ default: undefined, 'at their limits': LIMITS })) {
    for (const kb of [2, 256, 2048]) {
      const text = healthyText('zh', kb << 10)
      const before = await residentKb()
      for (let count = 0; count < OPEN_STREAMS; count++) {
        const guard = new StreamGuard(given)
        for (let at = 0; at < text.length; at += 512) guard.push(text.slice(at, at + 512))
        kept.push(guard)
      }
      rows.push({ options, 'text, KB': kb, 'KB a stream': ((await residentKb()) - before) / OPEN_STREAMS })
    }
  }
  printTable(`Resident memory, over ${kept.length / rows.length} open streams`, rows)
}

function loading() {
  const ways = { commonjs: "require('./index.js')", module: "await import('./index.js')" }
  const rows = Object.entries(ways).map(([from, load]) => {
    const script = `const start = performance.now()
      new (${load}).StreamGuard().push('a')
      const ms = performance.now() - start
      console.log(String(ms))`
    const run = () => Number(execFileSync(process.execPath, ['--input-type', from, '-e', script], { cwd: root }))
    return { from, ms: median(Array.from({ length: 21 }, run)) }
  })
  printTable('Loading the package, up to its first delta', rows)
}

await finishedStreams()
await openStreams()
loading()
