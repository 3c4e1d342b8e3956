import assert from 'node:assert/strict'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { parse } from 'yaml'
import { desktops, platforms, root } from '../../scripts/addon.mjs'
import { bundledManifest, manifest, platformManifest, releasedManifest } from '../../scripts/manifests.mjs'

const read = (...path) => readFileSync(join(root, ...path), 'utf8')
const names = Object.keys(platforms).sort()

test('npm/ and the crate agree with package.json (node scripts/version.mjs updates them)', () => {
  assert.deepEqual(readdirSync(join(root, 'npm')).sort(), names)
  for (const name of names) assert.deepEqual(JSON.parse(read('npm', name, 'package.json')), platformManifest(name))
  assert.equal(/^version = "(.+)"/m.exec(read('Cargo.toml'))[1], manifest.version)
})

test('the workflow builds and tests every platform', () => {
  const { jobs } = parse(read('.github', 'workflows', 'ci.yml'))
  const covered = (...ids) => ids.flatMap((id) => jobs[id].strategy.matrix.include.map((row) => row.platform)).sort()
  assert.deepEqual(covered('build'), names)
  assert.deepEqual(covered('test', 'test-in-container'), names)
  assert.deepEqual(covered('test-tarball'), desktops.filter((name) => !name.endsWith('musl')).sort())
})

test('an install runs no script, and from a registry takes one platform package', () => {
  assert.deepEqual(
    Object.keys(manifest.scripts).filter((name) => name.endsWith('install')),
    [],
  )
  for (const { scripts, peerDependencies } of [releasedManifest(), bundledManifest()]) {
    assert.deepEqual([scripts, peerDependencies], [undefined, undefined])
  }
  assert.deepEqual(
    Object.keys(releasedManifest().optionalDependencies).sort(),
    names.map((name) => `dsh-stream-guard-${name}`),
  )
})

test('no dependency runs a script or is tied to a platform, since one tarball takes them to every desktop', () => {
  const { packages } = JSON.parse(read('package-lock.json'))
  const unfit = Object.entries(packages).filter(
    ([path, { dev, hasInstallScript, os, cpu }]) => path && !dev && (hasInstallScript || os || cpu),
  )
  assert.deepEqual(unfit, [])
})
