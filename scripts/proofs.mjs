// Runs the platform and install proofs in __test__/proofs, one at a time: all of them, or those named as arguments.
// They need Linux x64, Python 3, micromamba and a few system packages, and fetch the rest into a cache folder.
//   --tarball <file>  prove this tarball for every desktop, instead of building one from the checkout
import { spawnSync } from 'node:child_process'
import { existsSync, readdirSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { root } from './addon.mjs'

const SUFFIX = '.proof.mjs'
const folder = join(root, '__test__', 'proofs')
const known = readdirSync(folder).flatMap((file) => (file.endsWith(SUFFIX) ? file.slice(0, -SUFFIX.length) : []))
const { chosen, tarball } = readArguments()
const env = { ...process.env, ...(tarball && { STREAM_GUARD_DESKTOP_TARBALL: tarball }) }

const failed = chosen.filter((name) => {
  const args = ['--test-reporter=spec', join(folder, name + SUFFIX)]
  return spawnSync(process.execPath, args, { cwd: root, env, stdio: 'inherit' }).status !== 0
})
console.log(failed.length > 0 ? `Failed: ${failed.join(', ')}` : `Passed: ${chosen.join(', ')}`)
process.exitCode = failed.length > 0 ? 1 : 0

function readArguments() {
  try {
    const { values, positionals } = parseArgs({ options: { tarball: { type: 'string' } }, allowPositionals: true })
    const unknown = positionals.find((name) => !known.includes(name))
    // npm runs a script in the package's folder, and notes where the user was.
    const tarball = values.tarball && resolve(process.env.INIT_CWD ?? '', values.tarball)
    if (process.platform !== 'linux' || process.arch !== 'x64') throw new Error('they run on Linux x64 only')
    if (unknown !== undefined) throw new Error(`there is none called "${unknown}"`)
    if (tarball !== undefined && !existsSync(tarball)) throw new Error(`there is no file "${tarball}"`)
    return { chosen: positionals.length > 0 ? positionals : known, tarball }
  } catch (error) {
    console.error(`proofs: ${error instanceof Error ? error.message : error}`)
    console.error(`usage: npm run proofs -- [--tarball <file>] [${known.join('] [')}]`)
    process.exit(2)
  }
}
