import assert from 'node:assert/strict'
import { readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { binaryName, currentPlatform } from '../../lib/native.js'
import { root } from '../../scripts/addon.mjs'
import { manifest } from '../../scripts/manifests.mjs'
import { packBundle } from '../../scripts/packing.mjs'
import { assertLibraryWorks, createProject, scratchFolder, shell } from './project.mjs'
import { assertTypesFit } from './types.mjs'

test('the tarball, installed outside the checkout with no network and an empty cache', async (t) => {
  const [project, downloads] = [createProject(t), scratchFolder(t)]
  const tarball = join(downloads, 'bundle.tgz')
  packBundle([join(root, binaryName(currentPlatform()))], tarball)
  await shell(`npm install --offline --no-audit --cache "${join(downloads, 'cache')}" "${tarball}"`, project)

  await t.test('holds its dependencies itself', async () => {
    const installed = readdirSync(join(project, 'node_modules')).filter((name) => !name.startsWith('.'))
    assert.deepEqual(installed, [manifest.name])
    // `npm ls` fails if a package at any depth is missing or has the wrong version.
    const { dependencies } = JSON.parse((await shell('npm ls --all --json', project)).stdout)
    assert.deepEqual(
      Object.keys(dependencies[manifest.name].dependencies ?? {}).sort(),
      Object.keys(manifest.dependencies ?? {}).sort(),
    )
  })

  await t.test('runs through require and import, and as a command', () => assertLibraryWorks(project))

  await t.test('has types that stand alone', () => {
    assertTypesFit(project, "export * from 'dsh-stream-guard'")
  })

  await t.test('has types that fit those of openai and ai without casts', () => {
    for (const name of ['openai', 'ai', '@ai-sdk']) {
      symlinkSync(join(root, 'node_modules', name), join(project, 'node_modules', name), 'junction')
    }
    const consumer = readFileSync(new URL('consumer.ts', import.meta.url), 'utf8')
    assertTypesFit(project, consumer, { skipLibCheck: true })
  })
})
