// What is proved of the tarball on every platform that can run here.
import assert from 'node:assert/strict'
import { execSync } from 'node:child_process'
import { copyFileSync, cpSync, readFileSync, realpathSync, symlinkSync } from 'node:fs'
import { basename, join, relative } from 'node:path'
import { binaryName } from '../../lib/native.js'
import { root } from '../../scripts/addon.mjs'
import { manifest } from '../../scripts/manifests.mjs'
import { scratchHome } from '../command/home.mjs'
import { createProject, scratchFolder } from '../package/project.mjs'
import { ANSWER, LEAK, LOOP } from '../package/samples.mjs'
import { succeeds } from './emulators.mjs'
import { desktopTarball } from './tarball.mjs'

/** Installs the tarball with npm on that platform's `node`, and uses what was installed. */
export async function provePlatform(t, platform, node) {
  const project = await installOffline(t, node)
  const installed = join(project, 'node_modules', manifest.name)

  await t.test('loads its own binary of the eight', async () => {
    const script = `new (require('${manifest.name}').StreamGuard)(); Object.keys(require.cache).find((file) => file.endsWith('.node'))`
    const loaded = (await succeeds(node(['--print', script], { cwd: project }))).trim()
    assert.ok(loaded.endsWith(binaryName(platform)), loaded)
  })
  await t.test('passes the library tests', (t) => assertTestsPass(t, node, withTests(t, installed), ['library']))
  await t.test('cleans logs and restores them', (t) => assertCleanAndUndo(t, node, installed))
  return installed
}

/** With an empty cache, so that nothing can come from anywhere but the tarball. Returns the project's folder. */
async function installOffline(t, node) {
  const project = createProject(t)
  copyFileSync(desktopTarball(), join(project, 'guard.tgz'))
  const npm = realpathSync(execSync('command -v npm', { encoding: 'utf8' }).trim())
  // A relative path means the same to Windows.
  const args = [relative(project, npm), 'install', '--offline', '--no-audit', '--cache=empty', './guard.tgz']
  await succeeds(node(args, { cwd: project }))
  return project
}

/** A copy of the installed package, with the checkout's tests and their packages around it. */
function withTests(t, installed) {
  const parent = scratchFolder(t)
  const folder = join(parent, 'package')
  cpSync(installed, folder, { recursive: true })
  const isSource = (path) => !/^(\.git|\.cache|target|node_modules)$|\.(node|tgz)$/.test(basename(path))
  cpSync(root, folder, { recursive: true, force: false, filter: isSource })
  symlinkSync(join(root, 'node_modules'), join(parent, 'node_modules'))
  return folder
}

/** Runs the tests in some folders of `__test__`, as the workflow does on the real system. */
async function assertTestsPass(t, node, checkout, folders) {
  const output = await succeeds(node(['scripts/test-binary.mjs', ...folders], { cwd: checkout }))
  const passed = /^ℹ pass (\d+)/m.exec(output)[1]
  assert.ok(passed > 0, output)
  t.diagnostic(`${passed} tests passed, ${/^ℹ skipped (\d+)/m.exec(output)[1]} skipped`)
}

/** Cleans a plain and a compressed log with the command, and restores their bytes. */
async function assertCleanAndUndo(t, node, installed) {
  const home = scratchHome(t)
  const logs = [
    home.addSession([{ reasoning: LOOP, text: ANSWER }], { id: 'plain' }),
    home.addSession([`${ANSWER}\n${LEAK}`, LOOP], { id: 'compressed', version: 4, zstd: true }),
  ]
  const contents = () => logs.map((log) => readFileSync(log))
  const originals = contents()
  // With --force, a DSH that runs on this machine does not matter.
  const command = (...args) =>
    succeeds(node(['bin/dsh-stream-guard.js', ...args, '--data', relative(installed, home.path)], { cwd: installed }))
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
