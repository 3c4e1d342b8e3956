// What lasts is checked before it lasts: compaction summaries and session titles.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { endless, SUMMARY } from '../support/model.mjs'
import { ROUTES } from '../support/routes.mjs'
import { ANSWER, LEAK, prose, READ_CALL, REFRAIN } from '../support/samples.mjs'
import { runTask, TASK } from '../support/task.mjs'

const script = [{ text: prose(4000), calls: [READ_CALL] }, ANSWER]

/** Runs a task, has its history compacted, and asks once more. `next` is all that the last request says. */
async function compacted(route, summary) {
  const files = { 'notes.txt': 'the secret is 42' }
  const run = await runTask(script, { route, summary, files, afterwards: ['/compact', 'And now?'] })
  return { ...run, next: JSON.stringify(run.requests.at(-1).history) }
}

async function titled(route, title) {
  // The title is asked for beside the first request, and the run must last until it is stored.
  const slow = () => new Promise((resolve) => setTimeout(resolve, 3000, ANSWER))
  const run = await runTask(slow, { route, title })
  return run.events.findLast(({ type }) => type === 'session/title').data.title
}

for (const route of ROUTES) {
  describe(`on ${route}`, () => {
    for (const [name, unsound] of Object.entries({ loops: { text: endless(REFRAIN) }, 'is only a call': LEAK })) {
      test(`a summary that ${name} is asked for again`, async () => {
        const { next, summaries, outcomes } = await compacted(route, [unsound, SUMMARY])
        assert.deepEqual([summaries.length, outcomes], [2, ['redone']])
        assert.ok(next.includes(SUMMARY) && !next.includes('DSML') && !next.includes(REFRAIN.trim()))
      })
    }

    test('a summary that stays unsound never replaces the history', async () => {
      const { next, outcomes } = await compacted(route, [LEAK])
      assert.deepEqual(outcomes, ['redone', 'redone', 'stopped'])
      assert.ok(next.includes(TASK) && !next.includes('DSML'))
    })

    test('a stray token is taken out of a sound summary', async () => {
      const { next, summaries } = await compacted(route, [`${SUMMARY}<｜end▁of▁sentence｜>`])
      assert.equal(summaries.length, 1)
      assert.ok(next.includes(SUMMARY) && !next.includes('end▁of'))
    })

    test("leaked markup does not become the session's name", async () => {
      assert.equal(await titled(route, ['</think>Build failure']), 'Build failure')
      assert.equal(await titled(route, [LEAK, 'Build failure']), 'Build failure')
    })
  })
}
