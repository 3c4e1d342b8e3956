// The tarball for every desktop under Wine, with the Windows x64 builds of Node and DSH.
import assert from 'node:assert/strict'
import { copyFileSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { test } from 'node:test'
import { manifest, writeManifest } from '../../scripts/manifests.mjs'
import { assertPluginWorks, shell } from '../package/project.mjs'
import { createHome } from '../support/dsh.mjs'
import { NEW_OFFICIAL, OLD_OFFICIAL } from '../support/routes.mjs'
import { succeeds, windowsPath, wine } from './emulators.mjs'
import { provePlatform } from './foreign.mjs'
import { desktopTarball, unpackTarball } from './tarball.mjs'
import { npmDsh, wheelDsh } from './windows-hosts.mjs'

const NEXT_VERSION = '99.0.0'
const readManifest = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))

test('Windows x64 under Wine', async (t) => {
  const node = wine()
  const installed = await provePlatform(t, 'win32-x64-msvc', node)

  await t.test('locks a binary that is loaded in place, but not one that the package loads', async () => {
    const binary = './dsh-stream-guard.win32-x64-msvc.node'
    const overwriteAfter = (load) => {
      const script = `${load}; try { fs.writeFileSync('${binary}', fs.readFileSync('${binary}')) } catch (error) { console.log(error.code) }`
      return succeeds(node(['--eval', script], { cwd: installed }))
    }
    assert.match(await overwriteAfter(`require('${binary}')`), /EBUSY|EPERM/)
    assert.equal(await overwriteAfter("new (require('./').StreamGuard)"), '')
  })
})

/** The same tarball under a later version. */
async function nextRelease(t) {
  const folder = unpackTarball(t)
  writeManifest(folder, { ...readManifest(folder), version: NEXT_VERSION })
  return join(folder, (await shell('npm pack --silent', folder)).stdout.trim())
}

for (const [route, host] of [
  [OLD_OFFICIAL, npmDsh],
  [NEW_OFFICIAL, wheelDsh],
]) {
  test(`DSH ${route.host.version} under Wine rescues a task, and goes on guarding through an update`, async (t) => {
    const home = await createHome({ route, guard: false })
    t.after(home.remove)
    const dsh = host(home)
    const add = (tarball) => {
      // On Windows, DSH 0.1.0 splits a path at its spaces.
      const copy = join(home.cwd, basename(tarball))
      copyFileSync(tarball, copy)
      return dsh(['plugin', '--profile', 'headless', 'add', windowsPath(copy), '--offline'])
    }
    const run = (_, task, { model }) =>
      dsh(['--profile', 'headless', task], { DEEPSEEK_API_KEY: 'scripted', DEEPSEEK_BASE_URL: model.url })

    await succeeds(add(desktopTarball()))
    const next = await nextRelease(t)
    let update
    await assertPluginWorks(t, home, { run, meanwhile: () => (update = add(next)) })
    await succeeds(update)
    assert.equal(readManifest(join(home.path, 'profiles/headless/node_modules', manifest.name)).version, NEXT_VERSION)
    await assertPluginWorks(t, home, { run })
  })
}
