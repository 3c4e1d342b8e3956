import { delimiter, join } from 'node:path'
import { test } from 'node:test'
import { root } from '../../scripts/addon.mjs'
import { fromConda, run } from '../../scripts/tools.mjs'

test('actionlint and shellcheck accept the workflow', () => {
  const bin = join(fromConda('actionlint', ['actionlint', 'shellcheck']), 'bin')
  run('actionlint', [], { cwd: root, env: { ...process.env, PATH: bin + delimiter + process.env.PATH } })
})
