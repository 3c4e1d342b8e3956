// The Windows x64 binary under Wine, with the Windows builds of Node and DSH.
import assert from 'node:assert/strict'
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { root } from '../../scripts/addon.mjs'
import { manifest, writeManifest } from '../../scripts/manifests.mjs'
import { assertPluginWorks, shell } from '../package/project.mjs'
import { createHome } from '../support/dsh.mjs'
import { installHost } from '../support/install.mjs'
import { succeeds, windowsPath, wine } from './emulators.mjs'
import { assertCleanAndUndo, assertTestsPass, checkoutFor } from './foreign.mjs'
import { cache, run, tool } from './tools.mjs'

const node = wine()

/** Returns `dsh(args, env)`: the DSH and pnpm of the real-host tests, with their Windows dependencies. */
function windowsDsh(home) {
  const folder = tool('dsh-windows', (folder) => {
    for (const name of ['package.json', 'pnpm-lock.yaml', 'pnpm-workspace.yaml']) {
      cpSync(join(root, '__test__/host/dsh', name), join(folder, name))
    }
    const args = ['install', '--frozen-lockfile', '--ignore-scripts', '--os=win32', '--cpu=x64']
    run('pnpm', args, { cwd: folder, env: installHost().env })
    cpSync(join(root, '__test__/host/runtime/node_modules/pnpm'), join(folder, 'pnpm-cli'), { recursive: true })
    writeFileSync(join(folder, 'pnpm.cmd'), '@node "%~dp0pnpm-cli\\bin\\pnpm.mjs" %*\r\n')
  })
  const bin = windowsPath(join(folder, 'node_modules/@deepseek-ai/dsh/lib/bin.js'))
  const WINEPATH = [folder, join(cache, 'node-windows')].map(windowsPath).join(';')
  // In place of the junctions by which a profile finds DSH's packages.
  symlinkSync(join(folder, 'node_modules'), join(home.path, 'node_modules'))
  return (args, env) =>
    node([bin, ...args], {
      cwd: home.cwd,
      env: { WINEPATH, DSH_HOME: windowsPath(home.path), DSH_TELEMETRY_DISABLED: '1', ...env },
    })
}

test('Windows x64 under Wine', async (t) => {
  const checkout = checkoutFor(t, 'win32-x64-msvc')

  await t.test('passes the library tests', (t) => assertTestsPass(t, node, checkout, ['library']))
  await t.test('cleans logs and restores them', (t) => assertCleanAndUndo(t, node, checkout))

  await t.test('locks a binary that is loaded in place, but not one that the package loads', async () => {
    const binary = './dsh-stream-guard.win32-x64-msvc.node'
    const overwriteAfter = (load) => {
      const script = `${load}; try { fs.writeFileSync('${binary}', fs.readFileSync('${binary}')) } catch (error) { console.log(error.code) }`
      return succeeds(node(['--eval', script], { cwd: checkout }))
    }
    assert.match(await overwriteAfter(`require('${binary}')`), /EBUSY|EPERM/)
    assert.equal(await overwriteAfter("new (require('./').StreamGuard)"), '')
  })

  await t.test('is updated while DSH runs, which goes on guarding', async (t) => {
    const home = await createHome({ guard: false })
    t.after(home.remove)
    const dsh = windowsDsh(home)
    const add = async (version) => {
      writeManifest(checkout, { ...manifest, version })
      await shell(`npm pack --ignore-scripts --pack-destination "${home.cwd}"`, checkout)
      const tarball = windowsPath(join(home.cwd, `${manifest.name}-${version}.tgz`))
      return dsh(['plugin', '--profile', 'headless', 'add', tarball])
    }
    const run = (_, task, { model }) =>
      dsh(['--profile', 'headless', task], { DEEPSEEK_API_KEY: 'scripted', DEEPSEEK_BASE_URL: model.url })

    await succeeds(add('1.0.0'))
    let update
    await assertPluginWorks(t, home, { run, meanwhile: () => (update = add('1.0.1')) })
    await succeeds(update)
    const installed = join(home.path, 'profiles/headless/node_modules', manifest.name, 'package.json')
    assert.equal(JSON.parse(readFileSync(installed, 'utf8')).version, '1.0.1')
    await assertPluginWorks(t, home, { run })
  })
})
