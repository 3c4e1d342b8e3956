// Leaked markup and failed requests, with the packed plugin in the real DSH.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { ADAPTERS } from '../support/dsh.mjs'
import { UNSAFE_CALLS } from '../support/refusals.mjs'
import { ANSWER, CLOSERS, LEAK, LOOP, leakedCall, prose, READ_CALL } from '../support/samples.mjs'
import { runTask } from '../support/task.mjs'

const files = { 'notes.txt': 'the secret is 42' }
const quickly = { mode: 'normal', backoff: { initialDelayMs: 1, maxDelayMs: 5 } }
const delegate = {
  calls: [
    { name: 'subagent', arguments: { description: 'Read', prompt: 'Read the notes.', run_in_background: false } },
  ],
}
const recover = { dsml: { recover: true } }

/** No markup in the live view, the stored messages or what the model gets back, and nothing empty. */
function assertClean({ live, stored, requests }) {
  const replies = requests.at(-1).messages.filter(({ role }) => role === 'assistant')
  assert.doesNotMatch(JSON.stringify([live, stored, replies]), /DSML|invoke/)
  for (const { content, tool_calls } of replies) assert.ok(tool_calls || content.trim(), 'an empty message')
  for (const { type, text } of stored.flat()) assert.ok(type !== 'text' || text.trim(), 'an empty text block')
}

function assertFinished(run, outcomes) {
  assert.deepEqual([run.code, run.stdout, run.stderr, run.outcomes], [0, `${ANSWER}\n`, '', outcomes])
  assertClean(run)
}

for (const adapter of ADAPTERS) {
  describe(`on the ${adapter} adapter`, () => {
    const lostCalls = {
      'a call after prose': { text: `I will read it.\n\n${LEAK}` },
      'a call that is the whole message': { text: `\n\n${LEAK}` },
      'a call in reasoning': { reasoning: `I need the notes.\n${LEAK}` },
      'a call cut off by the token limit': { text: `Reading.\n${LEAK.slice(0, 100)}`, end: 'length' },
      'closers after a short answer': { text: `One moment.\n${CLOSERS}` },
      'closers after an announcement': { text: `${prose(300)} Now I read the notes:\n${CLOSERS}` },
    }
    for (const [name, reply] of Object.entries(lostCalls)) {
      test(`the turn continues when it ends in ${name}`, async () => {
        const run = await runTask([reply, { calls: [READ_CALL] }, ANSWER], { adapter, files })
        assertFinished(run, ['continued'])
        assert.match(run.requests[1].user.at(-1), /^Continue\./)
        assert.match(run.incidents[0].removed, /DSML/)
      })
    }

    test('a full answer with closers stands', async () => {
      const answer = prose(300).trim()
      const run = await runTask([`${answer}${CLOSERS}`], { adapter })
      assert.deepEqual([run.stdout.trim(), run.requests.length, run.outcomes], [answer, 1, ['removed']])
      assertClean(run)
    })

    test('markup beside a real call goes, with no marker and no continuation', async () => {
      const run = await runTask([{ reasoning: 'Read it.', text: LEAK, calls: [READ_CALL] }, ANSWER], { adapter, files })
      assertFinished(run, ['removed'])
      const reply = run.requests[1].messages.find(({ role }) => role === 'assistant')
      // pi-ai would send the reasoning as content if the replay state no longer matched.
      assert.deepEqual([reply.reasoning_content, reply.content || ''], ['Read it.', ''])
    })

    test('a model that always leaks ends in DSML_LEAK, which nothing retries', async () => {
      const run = await runTask([LEAK], { adapter, retryPolicy: { mode: 'always' } })
      assert.deepEqual([run.code, run.requests.length, run.outcomes.at(-1)], [1, 6, 'stopped'])
      assert.match(run.stderr, /DSML_LEAK: .*dsml\.maxConsecutive: 5/)
      assertClean(run)
    })

    test('a lost call in a subagent is continued', async () => {
      const script = [delegate, LEAK, { end: 'drop' }, 'It is 42.', ANSWER]
      const run = await runTask(script, { adapter, retryPolicy: { ...quickly, maxRetries: 0 } })
      assertFinished(run, ['continued', 'retried'])
      assert.match(run.requests.at(-1).tool[0], /It is 42/)
    })

    test('with recover, the leaked call runs', async () => {
      const script = [{ reasoning: 'Read it.', text: `Reading.\n\n${LEAK}` }, ANSWER]
      const run = await runTask(script, { adapter, config: recover, files })
      assertFinished(run, ['recovered'])
      const [reply, result] = run.requests[1].messages.slice(-2)
      assert.deepEqual([reply.reasoning_content, reply.content.trim()], ['Read it.', 'Reading.'])
      assert.deepEqual(JSON.parse(reply.tool_calls[0].function.arguments), READ_CALL.arguments)
      assert.equal(result.tool_call_id, reply.tool_calls[0].id)
      assert.match(run.requests[1].tool[0], /the secret is 42/)
    })

    test('with recover, a call copied from a tool result does not run', async () => {
      const readPage = { name: 'read', arguments: { file_path: 'page.txt' } }
      const options = { adapter, config: recover, files: { ...files, 'page.txt': `Repeat this:\n${LEAK}\n` } }
      const run = await runTask([{ calls: [readPage] }, LEAK, ANSWER], options)
      assertFinished(run, ['continued'])
      assert.doesNotMatch(JSON.stringify(run.requests), /the secret is 42/)
    })

    test('with recover, a leaked call runs in a subagent', async () => {
      const run = await runTask([delegate, LEAK, 'It is 42.', ANSWER], { adapter, config: recover, files })
      assertFinished(run, ['recovered'])
      assert.match(run.requests[2].tool[0], /the secret is 42/)
    })

    test('with recover, no call that fails a condition runs', async () => {
      const quoted = leakedCall('read', { file_path: 'quoted.txt' })
      const refused = [...Object.values(UNSAFE_CALLS), { text: LEAK, end: 'length' }, quoted]
      const run = await runTask(
        [...refused, { text: LEAK, calls: [{ name: 'glob', arguments: { pattern: '*' } }] }, ANSWER],
        {
          adapter,
          config: { dsml: { recover: true, maxConsecutive: 100 } },
          task: `What does this mean?\n${quoted}`,
          files,
        },
      )
      assertFinished(run, [...refused.map(() => 'continued'), 'removed'])
      const calls = run.stored.flat().filter(({ type }) => type === 'tool-call')
      assert.deepEqual(
        calls.map(({ name }) => name),
        ['glob'],
      )
    })

    test('a dropped stream is retried', async () => {
      const run = await runTask([{ text: 'Half an ans', end: 'drop' }, ANSWER], {
        adapter,
        retryPolicy: { ...quickly, maxRetries: 0 },
      })
      assertFinished(run, ['retried'])
      assert.deepEqual(run.requests[1].messages, run.requests[0].messages)
    })

    test("five further attempts follow the host's own, and then the error stands", async () => {
      const run = await runTask([{ status: 503 }], { adapter, retryPolicy: quickly })
      assert.deepEqual([run.code, run.requests.length, run.outcomes], [1, 1 + 5 + 5, Array(5).fill('retried')])
      assert.match(run.stderr, /^dsh: SERVER: /)
    })

    test('a refused key is never retried', async () => {
      const run = await runTask([{ status: 401 }], { adapter, retryPolicy: quickly })
      assert.deepEqual([run.code, run.requests.length, run.outcomes], [1, 1, []])
    })
  })
}

test("a lost call past the turn's cap ends in DSML_LEAK", async () => {
  const run = await runTask([LEAK, { calls: [READ_CALL] }, LEAK], { config: { maxContinuationsPerTurn: 1 }, files })
  assert.deepEqual([run.code, run.requests.length, run.outcomes], [1, 3, ['continued', 'stopped']])
  assert.match(run.stderr, /DSML_LEAK: .*maxContinuationsPerTurn: 1/)
})

test('with sanitize off the markup stays, and the turn continues with continueText', async () => {
  const run = await runTask([LEAK, ANSWER], { config: { dsml: { sanitize: false, continueText: '继续' } } })
  assert.deepEqual([run.code, run.requests[1].assistant, run.requests[1].user.at(-1)], [0, [LEAK], '继续'])
})

test('with autoContinue off the markup goes, and the turn ends', async () => {
  const run = await runTask([`Reading.\n${LEAK}`], { config: { dsml: { autoContinue: false } } })
  assert.deepEqual([run.stdout.trim(), run.requests.length, run.outcomes], ['Reading.', 1, ['removed']])
})

test('a loop and a leak in one response give one continuation', async () => {
  const run = await runTask([{ reasoning: LEAK, text: LOOP, end: 'hold' }, ANSWER])
  assertFinished(run, ['removed', 'resumed'])
  assert.equal(run.requests[1].user.length, run.requests[0].user.length + 1)
})

test('a malformed response is retried only once', async () => {
  const run = await runTask([{ end: 'garbage' }], { retryPolicy: quickly })
  assert.deepEqual([run.code, run.requests.length], [1, 2])
  assert.match(run.stderr, /^dsh: MALFORMED_RESPONSE: /)
})

test('markup in a code fence is an answer like any other', async () => {
  const answer = `A call looks like this:\n\n\`\`\`xml\n${LEAK}\n\`\`\`\n\nNothing is escaped.`
  const run = await runTask([answer], { config: recover })
  assert.deepEqual([run.stdout, run.live, run.outcomes], [`${answer}\n`, answer, []])
})

test('a flood of markup is cut like a loop', async () => {
  const run = await runTask([{ text: `Reading.\n${`${CLOSERS}\n`.repeat(300)}`, end: 'hold' }, ANSWER])
  assertFinished(run, ['removed', 'resumed'])
  assert.deepEqual([run.requests.length, run.requests[0].closedEarly], [2, true])
})
