import assert from 'node:assert/strict'
import { cpSync, existsSync, mkdirSync, readdirSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { binaryName, currentPlatform } from '../../lib/native.js'
import { desktops, root } from '../../scripts/addon.mjs'
import {
  bundledManifest,
  manifest,
  platformManifest,
  releasedManifest,
  writeManifest,
} from '../../scripts/manifests.mjs'
import { runScript, scratchFolder } from './project.mjs'

const platform = currentPlatform()
const binary = join(root, binaryName(platform))

/** A project that holds the root package with this manifest, and no binary. */
function install(t, content = releasedManifest()) {
  const project = scratchFolder(t)
  const folder = join(project, 'node_modules', manifest.name)
  for (const name of ['index.js', 'lib', 'plugin']) cpSync(join(root, name), join(folder, name), { recursive: true })
  writeManifest(folder, content)
  return project
}

/** Returns the path of the package's binary. */
function addPlatformPackage(project, changes) {
  const content = { ...platformManifest(platform), ...changes }
  const folder = join(project, 'node_modules', content.name)
  cpSync(binary, join(folder, content.main))
  writeManifest(folder, content)
  return join(folder, content.main)
}

/** Requiring the package must work in every case; only a class may throw. */
function runLibrary(project, before = '') {
  const script = `${before}
    const { StreamGuard } = require('dsh-stream-guard')
    try { console.log(new StreamGuard().push('works')) } catch (error) { console.log(error.code, error.message) }`
  // The package's dependencies come from the checkout.
  return runScript(script, project, { LOCALAPPDATA: project, NODE_PATH: join(root, 'node_modules') })
}

const pretend = (values) =>
  Object.entries(values)
    .map(([name, value]) => `Object.defineProperty(process, '${name}', { value: '${value}' });`)
    .join('')

test("the platform's package is loaded", async (t) => {
  const project = install(t)
  addPlatformPackage(project)
  assert.equal(await runLibrary(project), 'works')
})

test('a tarball with every binary loads the one that fits', async (t) => {
  const project = install(t, bundledManifest())
  const folder = join(project, 'node_modules', manifest.name)
  for (const each of desktops) writeFileSync(join(folder, binaryName(each)), 'for another platform')
  cpSync(binary, join(folder, binaryName(platform)))
  assert.equal(await runLibrary(project), 'works')
})

test('a missing platform package is named, with the remedy', async (t) => {
  const message = await runLibrary(install(t))
  assert.ok(
    message.startsWith(`STREAM_GUARD_NO_BINARY dsh-stream-guard has no usable binary for ${platform}:`),
    message,
  )
  assert.ok(message.includes(`dsh-stream-guard-${platform}@${manifest.version} is not installed. Reinstall`), message)
})

test('a platform with no prebuilt binary is told to build one', async (t) => {
  const message = await runLibrary(install(t), pretend({ platform: 'freebsd', arch: 'riscv64' }))
  assert.match(message, /for freebsd-riscv64: none is prebuilt.*install Rust/)
})

test("another machine's tarball is told to be built here", async (t) => {
  const message = await runLibrary(install(t, manifest), pretend({ platform: 'android', arch: 'arm64' }))
  assert.match(message, /for android-arm64: this copy was not built for it.*npm pack/)
})

test('musl is told from glibc by what the process has loaded', async (t) => {
  const project = install(t)
  const withMaps = (line) => `${pretend({ platform: 'linux', arch: 'x64' })}
    const fs = require('fs'), { readFileSync } = fs
    fs.readFileSync = (file, ...rest) => (file === '/proc/self/maps' ? '${line}' : readFileSync(file, ...rest))`
  const libraries = {
    '/lib/ld-musl-x86_64.so.1': 'musl',
    '/usr/lib/libc.so': 'musl',
    '/usr/lib/libc.so (deleted)': 'musl',
    '/usr/lib/libc.so.6': 'gnu',
    '/lib64/libc-2.17.so': 'gnu',
  }
  for (const [file, abi] of Object.entries(libraries)) {
    assert.match(await runLibrary(project, withMaps(`7f00 r-xp ${file}`)), new RegExp(`for linux-x64-${abi}:`), file)
  }
})

test("another release's binary is refused", async (t) => {
  const project = install(t)
  addPlatformPackage(project, { version: '0.0.1' })
  assert.match(await runLibrary(project), /needs dsh-stream-guard-\S+ and found 0\.0\.1\. Reinstall/)
})

test('a damaged binary is named, with the remedy', async (t) => {
  const project = install(t)
  writeFileSync(addPlatformPackage(project), 'not a binary')
  assert.match(await runLibrary(project), /^STREAM_GUARD_NO_BINARY .*\.node does not load \(.+\)\. Reinstall/s)
})

/** Loads the binary as Windows does, and returns the file that was loaded. */
function loadUnlocked(localAppData) {
  const script = `
    require('./lib/unlocked.js').requireUnlocked(${JSON.stringify(binary)}, '1.2.3')
    console.log(Object.keys(require.cache).find((file) => file.endsWith('.node')))`
  return runScript(script, root, { LOCALAPPDATA: localAppData })
}

test('the copy for Windows is made once, and again if it was damaged', async (t) => {
  const folder = scratchFolder(t)
  const copy = await loadUnlocked(folder)
  assert.ok(copy.startsWith(join(folder, 'dsh-stream-guard', 'binaries', '1.2.3-')), copy)
  assert.equal(await loadUnlocked(folder), copy)
  writeFileSync(copy, 'half a file')
  assert.equal(await loadUnlocked(folder), copy)
  assert.deepEqual(readdirSync(join(copy, '..')), [binaryName(platform)])
})

test('old copies are cleared away, and recent ones of other installs stay', async (t) => {
  const folder = scratchFolder(t)
  const [old, recent] = ['1.0.0-1', '1.1.0-1'].map((name) => join(folder, 'dsh-stream-guard', 'binaries', name))
  for (const each of [old, recent]) mkdirSync(each, { recursive: true })
  utimesSync(old, new Date('2020-01-01'), new Date('2020-01-01'))
  await loadUnlocked(folder)
  assert.deepEqual([existsSync(old), existsSync(recent)], [false, true])
})

test('where no copy can be made, the binary is loaded in place', async (t) => {
  const file = join(scratchFolder(t), 'a file')
  writeFileSync(file, '')
  assert.equal(await loadUnlocked(file), binary)
})
