// Tests the binary that lies beside index.js, on any system that has Node: every test that needs no Rust, npm or DSH.
import { spawnSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { root } from './addon.mjs'

const tests = join(root, '__test__')
const folders = readdirSync(tests, { withFileTypes: true }).filter((it) => it.isDirectory() && it.name !== 'host')
const files = ['.', ...folders.map(({ name }) => name)].flatMap((folder) =>
  readdirSync(join(tests, folder))
    .filter((name) => name.endsWith('.test.mjs') && name !== 'tarball.test.mjs')
    .map((name) => join('__test__', folder, name)),
)

const args = ['--test', '--test-reporter=spec', ...files]
process.exitCode = spawnSync(process.execPath, args, { cwd: root, stdio: 'inherit' }).status ?? 1
