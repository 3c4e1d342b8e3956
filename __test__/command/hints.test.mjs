// The lines that the command suggests are run in a real shell. `host/command.test.mjs` does so under `dsh plugin`.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { test } from 'node:test'
import { LOOP } from '../support/samples.mjs'
import { BIN, scratchHome } from './home.mjs'

/** Runs a line as the user's own shell would, with no trace of the package manager that runs the tests. */
function shell(line, { cwd, folders = [] }) {
  const kept = Object.entries(process.env).filter(([name]) => !/^(npm_|DSH_|PATH$)/i.test(name))
  const PATH = [...folders, dirname(process.execPath), process.env.PATH].join(delimiter)
  const env = { ...Object.fromEntries(kept), PATH, LC_ALL: 'C' }
  const { status, stdout, stderr } = spawnSync(line, { shell: true, cwd, env, input: 'y\n', encoding: 'utf8' })
  assert.equal(status, 0, stderr)
  return /run: (.+)/.exec(stdout)?.[1]
}

/** Follows the hints from a scan to a clean and its undo, each from another folder. Returns the first hint. */
function followHints(home, start, folders) {
  const file = home.write("it's an 答案 & more.txt", LOOP)
  const clean = shell(`${start} scan --data . "it's an 答案 & more.txt"`, { cwd: home.path, folders })
  const undo = shell(clean, { folders })
  assert.notEqual(readFileSync(file, 'utf8'), LOOP)
  shell(undo, { folders })
  assert.equal(readFileSync(file, 'utf8'), LOOP)
  return clean
}

test('started by its path, the command suggests lines with that path', (t) => {
  assert.match(followHints(scratchHome(t), `node "${BIN}"`), /^node .*dsh-stream-guard\.js\W* clean /)
})

const posix = { skip: process.platform === 'win32' && 'needs symbolic links' }
test('started from the PATH, it suggests lines with its name', posix, (t) => {
  const home = scratchHome(t)
  const folder = join(home.path, 'bin')
  mkdirSync(folder)
  symlinkSync(BIN, join(folder, 'dsh-stream-guard'))
  assert.match(followHints(home, 'dsh-stream-guard', [folder]), /^dsh-stream-guard clean /)
})
