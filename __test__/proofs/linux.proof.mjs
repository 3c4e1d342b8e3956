// The tarball for every desktop on Linux: with glibc and with musl, on this machine and on arm64 under qemu.
import { test } from 'node:test'
import { assertPluginWorks } from '../package/project.mjs'
import { createHome, runDsh } from '../support/dsh.mjs'
import { muslNode, qemuArm64, succeeds, thisNode } from './emulators.mjs'
import { provePlatform } from './foreign.mjs'
import { desktopTarball } from './tarball.mjs'

test('Linux x64 with glibc', async (t) => {
  await provePlatform(t, 'linux-x64-gnu', thisNode())
  await t.test('installs in the real DSH with no network, and rescues a task', async (t) => {
    const home = await createHome({ guard: false })
    t.after(home.remove)
    await succeeds(runDsh(home, ['plugin', '--profile', 'headless', 'add', desktopTarball(), '--offline']))
    await assertPluginWorks(t, home)
  })
})

test('Linux x64 with musl', (t) => provePlatform(t, 'linux-x64-musl', muslNode('x86_64')))
test('Linux arm64 with glibc, under qemu', (t) => provePlatform(t, 'linux-arm64-gnu', qemuArm64()))
test('Linux arm64 with musl, under qemu', (t) => provePlatform(t, 'linux-arm64-musl', muslNode('aarch64')))
