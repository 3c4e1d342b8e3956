// Tests the binary that lies beside index.js, on any system that has Node: every test that needs no Rust, npm or DSH,
// or those in the folders of __test__ that are named as arguments.
import { spawnSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { root } from './addon.mjs'

const tests = join(root, '__test__')
const folders = process.argv.length > 2 ? process.argv.slice(2) : readdirSync(tests).filter((name) => name !== 'host')
const files = folders.flatMap((folder) =>
  readdirSync(join(tests, folder))
    .filter((name) => name.endsWith('.test.mjs') && name !== 'tarball.test.mjs')
    .map((name) => join('__test__', folder, name)),
)

const args = ['--test', '--test-reporter=spec', ...files]
process.exitCode = spawnSync(process.execPath, args, { cwd: root, stdio: 'inherit' }).status ?? 1
