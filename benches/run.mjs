// `npm run bench -- [--corpus FOLDER] [PART...]`: builds the release addon, and runs each part in a process of its own.
import { spawnSync } from 'node:child_process'
import { cpus } from 'node:os'
import { parseArgs } from 'node:util'
import { buildAddon, installPackages, root } from '../__test__/support/install.mjs'

const { values, positionals } = parseArgs({ allowPositionals: true, options: { corpus: { type: 'string' } } })

const node = process.execPath
/** @type {Record<string, string[]>} */
const PARTS = {
  deltas: [node, 'benches/deltas.mjs', ...(values.corpus ? [values.corpus] : [])],
  scaling: [node, 'benches/scaling.mjs'],
  footprint: [node, 'benches/footprint.mjs'],
  wrapper: [node, 'benches/wrapper.mjs'],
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
for (const name of positionals.length ? positionals : Object.keys(PARTS)) run(PARTS[name])
