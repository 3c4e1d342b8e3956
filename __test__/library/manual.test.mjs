import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'

const root = new URL('../../', import.meta.url)

for (const page of ['README.md', 'README.zh-CN.md', 'docs/api.md']) {
  test(`the examples in ${page} print what their last comment says`, () => {
    const examples = [...readFileSync(new URL(page, root), 'utf8').matchAll(/^```js\n(.*? \/\/ ([^\n]*))\n```/gms)]
    assert.ok(examples.length > 0)
    for (const [, input, printed] of examples) {
      const output = execFileSync(process.execPath, ['--input-type=module'], { cwd: root, input, encoding: 'utf8' })
      assert.equal(output, `${printed.replaceAll('\\n', '\n')}\n`)
    }
  })
}
