import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { GENERATED } from '../../scripts/generate.mjs'

for (const [path, generate] of Object.entries(GENERATED)) {
  test(`${path} is what its sources make`, () => {
    const committed = readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8')
    assert.ok(committed === generate(), `${path} is stale: run "node scripts/generate.mjs"`)
  })
}
