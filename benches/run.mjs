// `npm run bench -- [--corpus FOLDER] [PART...]`: builds the release addon, and runs each part in a process of its own.
import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { cpus, tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { buildAddon, installPackages, root } from '../__test__/support/install.mjs'
import { readTargets, TARGETS_FILE } from './targets.mjs'
import { printTable } from './timing.mjs'

const { values, positionals } = parseArgs({ allowPositionals: true, options: { corpus: { type: 'string' } } })

const node = process.execPath
/** @type {Record<string, string[]>} */
const PARTS = {
  deltas: [node, 'benches/deltas.mjs', ...(values.corpus ? [values.corpus] : [])],
  parts: [node, 'benches/parts.mjs'],
  steps: [node, 'benches/steps.mjs'],
  scaling: [node, 'benches/scaling.mjs'],
  footprint: [node, 'benches/footprint.mjs'],
  wrapper: [node, 'benches/wrapper.mjs'],
  host: [node, 'benches/host.mjs'],
  adapters: [node, 'benches/adapters.mjs'],
  logs: [node, 'benches/logs.mjs'],
  core: ['cargo', 'bench', '--locked', '--bench', 'core'],
}

/** @param {string[]} command */
function run([program, ...args]) {
  const { status } = spawnSync(program, args, { cwd: root, stdio: 'inherit' })
  if (status !== 0) process.exit(status ?? 1)
}

const unknown = positionals.find((name) => !Object.hasOwn(PARTS, name))
if (unknown) {
  console.error(`unknown part ${unknown}; the parts are ${Object.keys(PARTS).join(', ')}`)
  process.exit(2)
}
installPackages()
buildAddon()
console.log(`${cpus()[0].model}, ${cpus().length} cores, ${process.platform}, Node ${process.version}`)
const scratch = mkdtempSync(join(tmpdir(), 'stream-guard-'))
process.on('exit', () => rmSync(scratch, { recursive: true }))
const targetsFile = join(scratch, 'targets.jsonl')
process.env[TARGETS_FILE] = targetsFile
for (const name of positionals.length ? positionals : Object.keys(PARTS)) run(PARTS[name])
const targets = readTargets(targetsFile)
if (targets.length > 0) printTable('The targets', targets)
