import assert from 'node:assert/strict'
import { readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { packedTarball, root } from '../support/install.mjs'
import { assertLibraryWorks, createProject, shell } from './project.mjs'
import { assertTypesFit } from './types.mjs'

test('the tarball, installed outside the checkout', async (t) => {
  const project = createProject(t)
  await shell(`npm install --offline --no-audit "${packedTarball()}"`, project)

  await t.test('needs no other package', () => {
    const installed = readdirSync(join(project, 'node_modules')).filter((name) => !name.startsWith('.'))
    assert.deepEqual(installed, ['dsh-stream-guard'])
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
