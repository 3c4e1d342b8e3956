// Releases to a registry on loopback that knows no other registry, and installs from it as a user would.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { binaryName } from '../../lib/native.js'
import { root } from '../../scripts/addon.mjs'
import {
  assertLibraryWorks,
  assertPluginIsInert,
  assertPluginWorks,
  createProject,
  scratchFolder,
  shell,
} from '../package/project.mjs'
import { createHome, freePort, runDsh } from '../support/dsh.mjs'
import { succeeds } from './emulators.mjs'
import { unpackTarball } from './tarball.mjs'
import { fromNpm } from './tools.mjs'

/** Returns its `url`, and an `env` in which npm and pnpm use it and a cache of their own. */
async function startRegistry(t) {
  const folder = scratchFolder(t)
  const port = await freePort()
  const url = `http://127.0.0.1:${port}/`
  const config = {
    storage: join(folder, 'storage'),
    listen: `127.0.0.1:${port}`,
    packages: { '**': { access: '$all', publish: '$all' } },
    web: { enable: false },
    log: { type: 'stdout', level: 'error' },
  }
  writeFileSync(join(folder, 'config.yaml'), JSON.stringify(config))
  const verdaccio = join(fromNpm('verdaccio', '6.10.4'), 'bin', 'verdaccio')
  const server = spawn(process.execPath, [verdaccio, '--config', join(folder, 'config.yaml')], { stdio: 'ignore' })
  t.after(() => server.kill() && once(server, 'exit'))
  while (!(await fetch(`${url}-/ping`).catch(() => undefined))?.ok) {
    assert.equal(server.exitCode, null, 'the registry did not start')
    await sleep(100)
  }
  // npm publishes only when it has a token; this registry asks for none.
  writeFileSync(join(folder, 'npmrc'), `registry=${url}\n//127.0.0.1:${port}/:_authToken=none\n`)
  const env = {
    npm_config_userconfig: join(folder, 'npmrc'),
    npm_config_registry: url,
    npm_config_cache: join(folder, 'npm'),
    pnpm_config_registry: url,
    XDG_CACHE_HOME: join(folder, 'cache'),
    XDG_DATA_HOME: join(folder, 'data'),
  }
  return { url, env }
}

/** This registry knows no other, so it is given the packages that ours depends on. */
async function publishDependencies(t, registry) {
  const { packages } = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8'))
  for (const [path, { dev, version }] of Object.entries(packages)) {
    if (!path || dev) continue
    const folder = scratchFolder(t)
    const { stdout } = await shell(`npm pack --silent ${path.split('node_modules/').at(-1)}@${version}`, folder)
    const flags = `--registry ${registry.url} --provenance=false --ignore-scripts`
    await shell(`npm publish ./${stdout.trim()} ${flags}`, folder, registry.env)
  }
}

async function changePlugin(home, verb, { env }) {
  await succeeds(runDsh(home, ['plugin', '--profile', 'headless', verb, 'dsh-stream-guard'], env))
}

async function addPlugin(t, registry) {
  const home = await createHome({ guard: false })
  t.after(home.remove)
  await changePlugin(home, 'add', registry)
  return home
}

const binariesIn = (folder) =>
  readdirSync(join(folder, 'node_modules'), { recursive: true }).filter((file) => file.endsWith('.node'))
const ONLY_OURS = ['dsh-stream-guard-linux-x64-gnu/dsh-stream-guard.linux-x64-gnu.node']

test('a release on a registry', async (t) => {
  const registry = await startRegistry(t)
  await publishDependencies(t, registry)
  const binaries = scratchFolder(t)
  const built = unpackTarball(t)
  const add = (platform) => copyFileSync(join(built, binaryName(platform)), join(binaries, binaryName(platform)))
  const release = (flags = '') =>
    shell(`npm run release -- --binaries "${binaries}" --registry ${registry.url} ${flags}`, root, registry.env)
  for (const platform of ['win32-x64-msvc', 'darwin-arm64', 'linux-arm64-gnu', 'linux-x64-musl']) add(platform)

  await t.test('is refused while a binary is missing, and from a bare checkout', async () => {
    await assert.rejects(release(), /has no binary for .*linux-x64-gnu/)
    await assert.rejects(shell('npm publish', root, registry.env), /publish with npm run release/)
    assert.equal((await fetch(`${registry.url}dsh-stream-guard`)).status, 404)
  })

  await release('--partial')
  const tooEarly = await addPlugin(t, registry)
  await t.test("leaves the plugin inert while the registry lacks this platform's package", async (t) => {
    await assertPluginIsInert(t, tooEarly, /dsh-stream-guard-linux-x64-gnu@\S+ is not installed/)
  })

  await t.test('can be run again, and then adds what was missing', async () => {
    add('linux-x64-gnu')
    const { stdout } = await release('--partial')
    assert.match(stdout, /^\+ dsh-stream-guard-linux-x64-gnu@/m)
    assert.match(stdout, /^dsh-stream-guard@\S+ is already published/m)
  })

  await t.test('then works where it was inert, once removed and added again', async (t) => {
    for (const verb of ['remove', 'add']) await changePlugin(tooEarly, verb, registry)
    await assertPluginWorks(t, tooEarly)
  })

  await t.test('installs with `dsh plugin add dsh-stream-guard` and rescues a task', async (t) => {
    const home = await addPlugin(t, registry)
    assert.deepEqual(binariesIn(join(home.path, 'profiles', 'headless')), ONLY_OURS)
    await assertPluginWorks(t, home)
  })

  await t.test('installs with `npm install dsh-stream-guard` as a library', async (t) => {
    const project = createProject(t)
    await shell('npm install dsh-stream-guard', project, registry.env)
    assert.deepEqual(binariesIn(project), ONLY_OURS)
    await assertLibraryWorks(project)
  })

  for (const platform of ['win32-x64-msvc', 'darwin-arm64']) {
    await t.test(`gives ${platform} its own binary and no other`, async (t) => {
      const project = createProject(t)
      const [os, cpu] = platform.split('-')
      await shell(`npm install dsh-stream-guard --os ${os} --cpu ${cpu}`, project, registry.env)
      assert.deepEqual(binariesIn(project), [`dsh-stream-guard-${platform}/dsh-stream-guard.${platform}.node`])
    })
  }
})
