// Two failures that the new official adapter reports with one code: a refusal, and tool input that is not JSON.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { isDeepStrictEqual } from 'node:util'
import { NEW_OFFICIAL, ROUTES, SIGNED_ROUTES } from '../support/routes.mjs'
import { ANSWER, READ_CALL } from '../support/samples.mjs'
import { QUICK_RETRIES as retryPolicy } from '../support/scenes.mjs'
import { runTask } from '../support/task.mjs'

const files = { 'notes.txt': 'the secret is 42' }
const badCall = { calls: [{ name: 'read', arguments: 'file_path = notes.txt' }] }

for (const route of [...ROUTES, ...SIGNED_ROUTES]) {
  test(`${route}: a request that the provider refused is not sent again`, async () => {
    const run = await runTask([{ text: 'I cannot help with', end: 'refusal' }, ANSWER], { route, retryPolicy })
    assert.deepEqual([run.code, run.requests.length], [1, 1])
    assert.match(run.stderr, /refus|content_filter/)
  })
}

for (const route of ROUTES) {
  test(`${route}: the model is told that its tool input was not JSON, and tries again`, async () => {
    let first
    // Asked the same, it answers the same.
    const script = ({ history, tool }) => {
      first ??= history
      if (isDeepStrictEqual(history, first)) return badCall
      return tool.join().includes('the secret is 42') ? ANSWER : { calls: [READ_CALL] }
    }
    const run = await runTask(script, { route, retryPolicy, files })
    assert.deepEqual([run.code, run.stdout, run.requests.length], [0, `${ANSWER}\n`, 3])
    assert.match(run.requests[1].history.at(-1).text, /JSON|invalid arguments/)
  })
}

test('a model whose tool input is never JSON is given up on', { skip: NEW_OFFICIAL.skip }, async () => {
  const run = await runTask([...Array(40).fill(badCall), ANSWER], { route: NEW_OFFICIAL, retryPolicy })
  assert.equal(run.code, 1)
})
