// The adapters with other major versions of their libraries than `npm test` uses.
import assert from 'node:assert/strict'
import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { createProject, shell } from '../package/project.mjs'
import { assertTypesFit } from '../package/types.mjs'
import { buildAddon, packedTarball, root } from '../support/install.mjs'

const GENERATIONS = ['openai@5 ai@5 @ai-sdk/openai-compatible@1', 'openai@6 ai@6 @ai-sdk/openai-compatible@2']

buildAddon()
for (const packages of GENERATIONS) {
  test(packages, async (t) => {
    const project = createProject(t)
    await shell(
      `npm install --ignore-scripts "${packedTarball()}" ${packages} @anthropic-ai/sdk@1 @types/node@26 fast-check@5`,
      project,
    )
    assertTypesFit(project, readFileSync(join(root, '__test__/package/consumer.ts'), 'utf8'), { skipLibCheck: true })

    for (const folder of ['package', 'responses', 'support'])
      cpSync(join(root, '__test__', folder), join(project, folder), { recursive: true })
    const tests = 'node --test package/guard-stream.test.mjs package/middleware.test.mjs responses/transport.test.mjs'
    await shell(tests, project).catch(({ stdout }) => assert.fail(stdout))
  })
}
