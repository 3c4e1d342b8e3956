// A user's project outside the checkout, and the main job as the library and as the plugin.
import assert from 'node:assert/strict'
import { exec, execFile } from 'node:child_process'
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { runHeadless } from '../support/dsh.mjs'
import { startModel, textOf } from '../support/model.mjs'
import { ANSWER, LEAK, LOOP, REFRAIN, TRIMMED } from './samples.mjs'

/** A folder that is deleted after the test. Its name has a space and Chinese, as many users' folders do. */
export function scratchFolder(t) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'stream-guard 项目-')))
  t.after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }))
  return folder
}

export function createProject(t) {
  const folder = scratchFolder(t)
  writeFileSync(join(folder, 'package.json'), '{ "name": "consumer", "private": true }')
  return folder
}

/** Resolves to `{ stdout, stderr }`, and rejects if the command fails. */
export const shell = (command, cwd, env) => promisify(exec)(command, { cwd, env: { ...process.env, ...env } })

/** Runs a script in a new process and returns what it printed. */
export async function runScript(script, cwd, env) {
  const options = { cwd, env: { ...process.env, ...env } }
  return (await promisify(execFile)(process.execPath, ['--eval', script], options)).stdout.trim()
}

/** Guards a leak and a loop through `require` and `import`, and starts the command. */
export async function assertLibraryWorks(project) {
  const script = `
    const job = ({ StreamGuard }) => {
      const guard = new StreamGuard()
      return guard.push(${JSON.stringify(LEAK + LOOP)}).slice(0, guard.loop.cut)
    }
    import('dsh-stream-guard').then((imported) => {
      const required = require('dsh-stream-guard')
      const notImported = Object.keys(required).filter((name) => !(name in imported))
      console.log(JSON.stringify([job(required), job(imported), notImported]))
    })`
  assert.deepEqual(JSON.parse(await runScript(script, project)), [TRIMMED, TRIMMED, []])
  assert.match((await shell('npx --offline dsh-stream-guard --help', project)).stdout, /clean/)
}

/** Carries a task through a loop to its answer in the real DSH. `meanwhile` runs while DSH waits for the loop. */
export async function assertPluginWorks(t, home, { run = runHeadless, meanwhile } = {}) {
  const model = await startModel(async (_, number) => {
    if (number > 0) return ANSWER
    await meanwhile?.()
    return { text: LOOP, end: 'hold' }
  })
  t.after(() => model.close())
  const { code, stdout, stderr } = await run(home, 'Change the port.', { model })
  assert.equal(code, 0, stderr)
  assert.equal(stdout.trim(), `${TRIMMED}\n${ANSWER}`)
  assert.equal(await model.requests[0].closedEarly, true)
  const stored = textOf(model.requests[1].body.messages.findLast(({ role }) => role === 'assistant'))
  assert.ok(stored.startsWith(TRIMMED.trim()) && !stored.includes(REFRAIN + REFRAIN.trim()), stored)
}

/** The host answers as if the plugin were not there, and the plugin says why, once. */
export async function assertPluginIsInert(t, home, reason) {
  const model = await startModel([{ calls: [{ name: 'glob', arguments: { pattern: '*' } }] }, LOOP + LEAK])
  t.after(() => model.close())
  const { code, stdout, stderr } = await runHeadless(home, 'Change the port.', { model })
  assert.equal(code, 0, stderr)
  assert.equal(stdout.trim(), LOOP + LEAK)
  assert.equal(stderr.split('no usable binary').length, 2, stderr)
  assert.match(stderr, reason)
}
