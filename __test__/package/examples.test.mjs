import assert from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { startModel } from '../support/model.mjs'
import { ANSWER } from './samples.mjs'

async function runExample(name, baseURL) {
  const file = fileURLToPath(new URL(`../../examples/${name}.mjs`, import.meta.url))
  const env = { ...process.env, OPENAI_BASE_URL: baseURL, OPENAI_API_KEY: undefined }
  return (await promisify(execFile)(process.execPath, [file], { env, timeout: 120_000 })).stdout
}

test('the fetch example gets its endless stand-in to finish', async () => {
  const output = await runExample('fetch')
  assert.doesNotMatch(output, /DSML/)
  assert.match(output, /\[Cut \d+ characters of repetition and resumed\]\s+Run npm install[^\n]+\n$/)
})

for (const name of ['openai', 'ai-sdk']) {
  test(`the ${name} example stops its endless stand-in`, async () => {
    const output = await runExample(name)
    assert.doesNotMatch(output, /DSML/)
    assert.match(
      output,
      /The message to keep:\nThe build fails because the lock file is stale\.\nLet me check[^\n]+\n\n$/,
    )
  })

  test(`the ${name} example prints the answer of a given endpoint`, async (t) => {
    const model = await startModel([ANSWER])
    t.after(() => model.close())
    assert.equal(await runExample(name, model.url), ANSWER)
  })
}
