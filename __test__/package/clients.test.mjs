import assert from 'node:assert/strict'
import { cpSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { binaryName, currentPlatform } from '../../lib/native.js'
import { root } from '../../scripts/addon.mjs'
import { packBundle } from '../../scripts/packing.mjs'
import { startProvider } from '../responses/provider.mjs'
import { count } from '../support/samples.mjs'
import { createProject, scratchFolder, shell } from './project.mjs'
import { ANSWER, LOOP, REFRAIN, TRIMMED } from './samples.mjs'
import { assertTypesFit } from './types.mjs'

const WAYS_TO_ASK = 12

test('the four clients, on the packed tarball', async (t) => {
  const [project, tarball] = [createProject(t), join(scratchFolder(t), 'bundle.tgz')]
  packBundle([join(root, binaryName(currentPlatform()))], tarball)
  await shell(`npm install --offline --no-audit "${tarball}"`, project)
  for (const name of ['openai', 'ai', '@ai-sdk', '@anthropic-ai', '@langchain']) {
    symlinkSync(join(root, 'node_modules', name), join(project, 'node_modules', name), 'junction')
  }

  await t.test('each get a looping answer finished through guardFetch', async (t) => {
    const script = Array(WAYS_TO_ASK).fill([{ text: LOOP, end: 'endless' }, ANSWER])
    const { url, requests } = await startProvider(t, script.flat())
    cpSync(new URL('clients.mjs', import.meta.url), join(project, 'clients.mjs'))
    const answers = JSON.parse((await shell(`"${process.execPath}" clients.mjs ${url}`, project)).stdout)
    assert.deepEqual([Object.keys(answers).length, requests.length], [WAYS_TO_ASK, 2 * WAYS_TO_ASK])
    for (const [way, text] of Object.entries(answers)) {
      assert.ok(text.startsWith(TRIMMED) && text.endsWith(`\n${ANSWER}`), `${way}: ${text}`)
      assert.ok(count(text, REFRAIN) <= (way.endsWith('whole') ? 1 : 10), way)
    }
  })

  await t.test('have types that fit without casts', () => {
    assertTypesFit(project, readFileSync(new URL('clients.ts', import.meta.url), 'utf8'), { skipLibCheck: true })
  })
})
