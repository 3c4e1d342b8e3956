// What becomes of reasoning that the guard cut or edited, in the next request.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { endless, signatureOf } from '../support/model.mjs'
import { ROUTES, SIGNED_ROUTES } from '../support/routes.mjs'
import { ANSWER, CLOSERS, count, INTRO, READ_CALL, REFRAIN } from '../support/samples.mjs'
import { runTask } from '../support/task.mjs'

const THOUGHT = 'The stack trace points at the loader, which runs before the generator has written anything.\n'
const files = { 'notes.txt': 'the secret is 42' }
const CUTS = {
  'the reasoning': { reasoning: endless(REFRAIN, THOUGHT) },
  'the answer': { reasoning: THOUGHT, text: endless(REFRAIN, INTRO) },
}
const editedReasoning = { reasoning: THOUGHT + CLOSERS, calls: [READ_CALL] }

/** A provider that checks signatures refuses a request in which one belongs to other text. */
function assertSignaturesHold({ thinking }) {
  for (const block of thinking) if (block.signature) assert.equal(block.signature, signatureOf(block.thinking))
}

for (const route of ROUTES) {
  describe(`on ${route}`, () => {
    for (const [name, reply] of Object.entries(CUTS)) {
      test(`after a cut in ${name}, the healthy reasoning goes back to the model as reasoning`, async () => {
        const run = await runTask([reply, ANSWER], { route })
        const { reasoning, assistant } = run.requests[1]
        assert.deepEqual([count(reasoning.join(), THOUGHT.trim()), count(assistant.join(), THOUGHT.trim())], [1, 0])
        assertSignaturesHold(run.requests[1])
      })
    }

    test('so it does with the marker off, and for as long as the session lasts', async () => {
      const options = { route, config: { marker: false }, afterwards: ['And the tests?'] }
      const run = await runTask([CUTS['the reasoning'], ANSWER], options)
      assert.equal(count(run.requests[2].reasoning.join(), THOUGHT.trim()), 1)
    })

    test('reasoning that lost its markup goes back as reasoning, and not under its old signature', async () => {
      const run = await runTask([editedReasoning, ANSWER], { route, files })
      assert.equal(run.requests[1].reasoning[0].trim(), THOUGHT.trim())
      assertSignaturesHold(run.requests[1])
    })
  })
}

// Here pi-ai sends reasoning that has no signature as text, since the provider would refuse it as reasoning.
for (const route of SIGNED_ROUTES) {
  for (const [name, reply] of Object.entries({ cut: CUTS['the reasoning'], edited: editedReasoning })) {
    test(`${route}: reasoning that was ${name} reaches the model, and not under its old signature`, async () => {
      const run = await runTask([reply, ANSWER], { route, files })
      const { reasoning, assistant } = run.requests[1]
      assert.equal(count([reasoning, assistant].join(), THOUGHT.trim()), 1)
      assertSignaturesHold(run.requests[1])
    })
  }
}

for (const route of [...ROUTES, ...SIGNED_ROUTES].filter(({ api }) => api === 'messages')) {
  test(`${route}: reasoning keeps its signature when only the text beside it was edited`, async () => {
    const run = await runTask([{ reasoning: THOUGHT, text: CLOSERS, calls: [READ_CALL] }, ANSWER], { route, files })
    assert.deepEqual(run.requests[1].thinking, [
      { type: 'thinking', thinking: THOUGHT, signature: signatureOf(THOUGHT) },
    ])
  })
}
