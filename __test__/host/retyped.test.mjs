// Another plugin ends a block as one of another type. The host stores what the end says, so the guard must judge that.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { ROUTES } from '../support/routes.mjs'
import { ANSWER, LEAK, READ_CALL } from '../support/samples.mjs'
import { runTask, testPlugin } from '../support/task.mjs'

const files = { 'notes.txt': 'the secret is 42' }

for (const route of ROUTES) {
  describe(`on ${route}`, () => {
    const runRetyped = (script, from, block) =>
      runTask(script, { route, files, checkGrammar: false, patch: [testPlugin('retype', { from, block })] })

    test('text that ends as a tool call runs, and is not taken for a lost call', async () => {
      const call = { type: 'tool-call', id: 'rescued', name: 'read', arguments: JSON.stringify(READ_CALL.arguments) }
      const run = await runRetyped([LEAK, ANSWER], 'text', call)
      assert.deepEqual([run.stdout, run.notices], [`${ANSWER}\n`, []])
      assert.match(run.requests[1].tool.join(), /the secret is 42/)
    })

    test('a tool call that ends as leaked text is removed, and the turn continues', async () => {
      const text = { type: 'text', text: `Reading.\n${LEAK}` }
      const run = await runRetyped([{ calls: [READ_CALL] }, { calls: [READ_CALL] }, ANSWER], 'tool-call', text)
      assert.doesNotMatch(JSON.stringify(run.stored), /DSML/)
      assert.equal(run.stdout, `${ANSWER}\n`)
    })

    test('reasoning that ends as text is the answer', async () => {
      const script = [{ reasoning: ANSWER }, 'I have nothing to add.']
      const run = await runRetyped(script, 'reasoning', { type: 'text', text: ANSWER })
      assert.deepEqual([run.stdout, run.requests.length], [`${ANSWER}\n`, 1])
    })
  })
}
