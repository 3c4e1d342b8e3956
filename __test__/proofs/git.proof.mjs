// Installs that build from source, from a clone of the last commit.
import assert from 'node:assert/strict'
import { appendFileSync, mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { root } from '../../scripts/addon.mjs'
import { cache } from '../../scripts/tools.mjs'
import { assertLibraryWorks, assertPluginWorks, createProject, scratchFolder, shell } from '../package/project.mjs'
import { createHome, runDsh } from '../support/dsh.mjs'

/** Keeps the crates that the package depends on compiled between runs. */
const env = { CARGO_TARGET_DIR: join(cache, 'target-git') }

async function gitUrl(t) {
  const repository = mkdtempSync(join(tmpdir(), 'stream-guard-git-'))
  t.after(() => rmSync(repository, { recursive: true }))
  await shell(`git clone --quiet --bare "${root}" .`, repository)
  return `git+${pathToFileURL(repository)}`
}

async function emptyHome(t) {
  const home = await createHome({ guard: false })
  t.after(home.remove)
  return { home, add: (spec) => runDsh(home, ['plugin', '--profile', 'headless', 'add', spec], env) }
}

test('a fresh clone takes `npm ci`, and its `npm pack` works as a library and as a plugin', async (t) => {
  const checkout = scratchFolder(t)
  await shell(`git clone --quiet "${root}" . && npm ci && npm pack`, checkout, env)
  const tarball = join(
    checkout,
    readdirSync(checkout).find((name) => name.endsWith('.tgz')),
  )
  const project = createProject(t)
  await shell(`npm install "${tarball}"`, project)
  await assertLibraryWorks(project)

  const { home, add } = await emptyHome(t)
  assert.equal((await add(tarball)).code, 0)
  await assertPluginWorks(t, home)
})

test('a git URL installs as a library', async (t) => {
  const project = createProject(t)
  await shell(`npm install "${await gitUrl(t)}"`, project, env)
  await assertLibraryWorks(project)
})

test('a git URL installs as a plugin, once its build is allowed', async (t) => {
  const url = await gitUrl(t)
  const { home, add } = await emptyHome(t)
  const refused = await add(url)
  assert.notEqual(refused.code, 0)
  const [, entry] = /allowBuilds:\n +(.+)/.exec(refused.stderr)

  const workspace = join(home.path, 'profiles', 'headless', 'pnpm-workspace.yaml')
  appendFileSync(workspace, `allowBuilds:\n  ${entry}\n`)
  const allowed = await add(url)
  assert.equal(allowed.code, 0, allowed.stdout + allowed.stderr)
  await assertPluginWorks(t, home)
})
