// Runs the platform and install proofs in __test__/proofs, one at a time: all of them, or those named as arguments.
// They need Linux x64, Python 3, micromamba and a few system packages, and fetch the rest into a cache folder.
import { spawnSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { root } from './addon.mjs'

const SUFFIX = '.proof.mjs'
const folder = join(root, '__test__', 'proofs')
const known = readdirSync(folder).flatMap((file) => (file.endsWith(SUFFIX) ? file.slice(0, -SUFFIX.length) : []))
const chosen = process.argv.length > 2 ? process.argv.slice(2) : known

if (process.platform !== 'linux' || process.arch !== 'x64' || !chosen.every((name) => known.includes(name))) {
  console.error(`usage, on Linux x64: npm run proofs -- [${known.join('] [')}]`)
  process.exit(2)
}

const failed = chosen.filter((name) => {
  const args = ['--test-reporter=spec', join(folder, name + SUFFIX)]
  return spawnSync(process.execPath, args, { cwd: root, stdio: 'inherit' }).status !== 0
})
console.log(failed.length > 0 ? `Failed: ${failed.join(', ')}` : `Passed: ${chosen.join(', ')}`)
process.exitCode = failed.length > 0 ? 1 : 0
