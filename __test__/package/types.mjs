import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { root } from '../../scripts/addon.mjs'

/** Type-checks `source` in a project, as an ES module and as CommonJS. */
export function assertTypesFit(project, source, options) {
  const files = ['consumer.mts', 'consumer.cts']
  for (const file of files) writeFileSync(join(project, file), source)
  const compilerOptions = { strict: true, noEmit: true, module: 'nodenext', target: 'es2022', types: [], ...options }
  writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions, files }))
  const tsc = join(root, 'node_modules', 'typescript', 'bin', 'tsc')
  const { status, stdout, stderr } = spawnSync(process.execPath, [tsc], { cwd: project, encoding: 'utf8' })
  assert.equal(status, 0, stdout + stderr)
}
