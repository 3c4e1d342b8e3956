// Times the real command on a made-up history: `node benches/logs.mjs [MEGABYTES]`, by default 1,500 decompressed.
import { execFileSync, spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { sessionLog } from '../__test__/command/sessions.mjs'
import { LOOP, prose } from '../__test__/support/samples.mjs'
import { noteTarget } from './targets.mjs'

const BIN = fileURLToPath(new URL('../bin/dsh-stream-guard.js', import.meta.url))
const HISTORY = fileURLToPath(new URL('history.mjs', import.meta.url))
const DECOMPRESS = fileURLToPath(new URL('decompress.mjs', import.meta.url))
/** Loaded ahead of the command, to tell what its process used. */
const METER = "process.on('exit', () => require('node:fs').writeSync(3, JSON.stringify(process.resourceUsage())))"

const home = mkdtempSync(join(tmpdir(), 'stream-guard-bench-'))
const meter = join(home, 'meter.cjs')

/** Runs Node with these arguments. @param {string[]} args */
function measure(args) {
  const start = performance.now()
  const { status, stdout, output } = spawnSync(process.execPath, ['--require', meter, ...args], {
    env: { ...process.env, DSH_HOME: home },
    stdio: ['ignore', 'pipe', 'inherit', 'pipe'],
    maxBuffer: Number.POSITIVE_INFINITY,
  })
  const seconds = (performance.now() - start) / 1000
  if (status !== 0) throw new Error(`${args.join(' ')} ended with code ${status}`)
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(String(output[3]))
  return { stdout, seconds, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, peakBytes: maxRSS * 1024 }
}

/** @type {(rounds: number, args: string[]) => ReturnType<typeof measure>} */
function median(rounds, args) {
  const runs = Array.from({ length: rounds }, () => measure(args))
  return runs.sort((one, other) => one.seconds - other.seconds)[rounds >> 1]
}

/** @type {(bytes: number, run: ReturnType<typeof measure>) => object} */
const throughput = (bytes, { seconds, cpuSeconds, peakBytes }) => ({
  MB: Math.round(bytes / 1e6),
  seconds: Number(seconds.toFixed(2)),
  'MB/s': Math.round(bytes / 1e6 / seconds),
  'CPU seconds': Number(cpuSeconds.toFixed(2)),
  'peak MB': Math.round(peakBytes / 1e6),
})

/** @param {string[]} paths */
function scan(...paths) {
  const run = median(3, [BIN, 'scan', '--json', ...paths])
  const { totals } = JSON.parse(String(run.stdout))
  return { totals, run, row: throughput(totals.bytes, run) }
}

function timeHistory() {
  execFileSync(process.execPath, [HISTORY, home, `${Number(process.argv[2] ?? 1500) * 1e6}`], { stdio: 'inherit' })
  const { totals, run, row } = scan()
  const { files, affected, loops, leaks, stuck, bytes } = totals
  console.log(`${files} sessions, ${affected} of them affected: ${loops} loops, ${leaks} leaks, ${stuck} stuck`)
  const decompression = median(3, [DECOMPRESS, join(home, 'sessions')])
  if (Number(decompression.stdout) !== bytes) throw new Error('this Node did not decompress every frame')
  const floor = throughput(bytes, decompression)
  /** @type {Record<string, object>} */
  const rows = { 'decompression alone': floor, scan: row }
  for (const format of ['v0', 'v4']) rows[`scan, ${format} only`] = scan(join(home, 'sessions', `--${format}--`)).row
  rows.clean = throughput(bytes, measure([BIN, 'clean', '--all', '--yes']))
  const left = JSON.parse(String(measure([BIN, 'scan', '--json']).stdout)).totals.cleanable
  if (left > 0) throw new Error(`${left} sessions are still affected after cleaning`)
  rows.undo = throughput(bytes, measure([BIN, 'undo', '--all', '--yes']))
  console.table(rows)
  const ratio = run.cpuSeconds / decompression.cpuSeconds
  console.log(`scan takes ${ratio.toFixed(2)} times the CPU of decompression alone`)
  noteTarget('scan', ratio, { unit: 'times decompression alone' })
}

function timeStartUp() {
  const small = join(home, 'small.jsonl')
  writeFileSync(small, sessionLog([prose(4000), LOOP], { version: 4 }))
  const runs = { 'Node alone': ['-e', ''], '--help': [BIN, '--help'], 'scan, one small log': [BIN, 'scan', small] }
  const rows = Object.entries(runs).map(([name, args]) => [name, { ms: Math.round(median(21, args).seconds * 1000) }])
  console.table(Object.fromEntries(rows))
}

try {
  writeFileSync(meter, METER)
  timeStartUp()
  timeHistory()
} finally {
  rmSync(home, { recursive: true })
}
