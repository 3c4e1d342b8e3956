// What is proved of every binary that runs under an emulator.
import assert from 'node:assert/strict'
import { copyFileSync, cpSync, readFileSync, symlinkSync } from 'node:fs'
import { basename, join, relative } from 'node:path'
import { root } from '../../scripts/addon.mjs'
import { scratchHome } from '../command/home.mjs'
import { scratchFolder } from '../package/project.mjs'
import { ANSWER, LEAK, LOOP } from '../package/samples.mjs'
import { crossBuild } from './binaries.mjs'
import { succeeds } from './emulators.mjs'

/** A copy of the checkout whose one binary is that platform's. */
export function checkoutFor(t, platform) {
  const binary = crossBuild(platform)
  const folder = scratchFolder(t)
  const isSource = (path) => !/^(\.git|\.cache|target|node_modules)$|\.node$/.test(basename(path))
  cpSync(root, folder, { recursive: true, filter: isSource })
  symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'))
  copyFileSync(binary, join(folder, basename(binary)))
  return folder
}

/** Runs the tests in some folders of `__test__`, as the workflow does on the real system. */
export async function assertTestsPass(t, node, checkout, folders) {
  const output = await succeeds(node(['scripts/test-binary.mjs', ...folders], { cwd: checkout }))
  const passed = /^ℹ pass (\d+)/m.exec(output)[1]
  assert.ok(passed > 0, output)
  t.diagnostic(`${passed} tests passed, ${/^ℹ skipped (\d+)/m.exec(output)[1]} skipped`)
}

/** Cleans a plain and a compressed log with the command, and restores their bytes. */
export async function assertCleanAndUndo(t, node, checkout) {
  const home = scratchHome(t)
  const logs = [
    home.addSession([{ reasoning: LOOP, text: ANSWER }], { id: 'plain' }),
    home.addSession([`${ANSWER}\n${LEAK}`, LOOP], { id: 'compressed', version: 4, zstd: true }),
  ]
  const contents = () => logs.map((log) => readFileSync(log))
  const originals = contents()
  // A relative path means the same to Windows. With --force, a DSH that runs on this machine does not matter.
  const command = (...args) =>
    succeeds(node(['bin/dsh-stream-guard.js', ...args, '--data', relative(checkout, home.path)], { cwd: checkout }))
  const findings = async () => {
    const { loops, leaks } = JSON.parse(await command('scan', '--json')).totals
    return { loops, leaks }
  }

  assert.deepEqual(await findings(), { loops: 2, leaks: 1 })
  await command('clean', '--all', '--yes', '--force')
  assert.deepEqual(await findings(), { loops: 0, leaks: 0 })
  await command('undo', '--all', '--yes', '--force')
  assert.deepEqual(contents(), originals)
}
