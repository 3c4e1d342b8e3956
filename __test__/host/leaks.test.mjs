// Leaked markup and failed requests, with the packed plugin in the real DSH.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { UNSAFE_CALLS } from '../support/refusals.mjs'
import { ROUTES } from '../support/routes.mjs'
import { ANSWER, CLOSERS, LEAK, LOOP, lastLine, leakedCall, prose, READ_CALL } from '../support/samples.mjs'
import { isChild, reportIn, withSubagent } from '../support/scenes.mjs'
import { runTask } from '../support/task.mjs'

const files = { 'notes.txt': 'the secret is 42' }
const quickly = { mode: 'normal', backoff: { initialDelayMs: 1, maxDelayMs: 5 } }
const recover = { dsml: { recover: true } }

/** No markup in the live view, the stored messages or what the model gets back, and nothing empty. */
function assertClean({ live, stored, requests }) {
  const replies = requests.at(-1).history.filter(({ role }) => role === 'assistant')
  assert.doesNotMatch(JSON.stringify([live, stored, replies]), /DSML|invoke/)
  for (const { text, reasoning, calls } of replies)
    assert.ok(calls.length || (text + reasoning).trim(), 'an empty message')
  for (const { type, text } of stored.flat()) assert.ok(type !== 'text' || text.trim(), 'an empty text block')
}

function assertFinished(run, outcomes) {
  assert.deepEqual([run.code, lastLine(run.stdout), run.stderr, run.outcomes], [0, ANSWER, '', outcomes])
  assertClean(run)
}

for (const route of ROUTES) {
  describe(`on ${route}`, () => {
    const runHere = (script, options) => runTask(script, { route, ...options })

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
        const run = await runHere([reply, { calls: [READ_CALL] }, ANSWER], { files })
        assertFinished(run, ['continued'])
        assert.match(run.requests[1].user.at(-1), /^Continue\./)
        assert.match(run.incidents[0].removed, /DSML/)
      })
    }

    test('a full answer with closers stands', async () => {
      const answer = prose(300).trim()
      const run = await runHere([`${answer}${CLOSERS}`])
      assert.deepEqual([run.stdout.trim(), run.requests.length, run.outcomes], [answer, 1, ['removed']])
      assertClean(run)
    })

    test('markup beside a real call goes, with no marker and no continuation', async () => {
      const run = await runHere([{ reasoning: 'Read it.', text: LEAK, calls: [READ_CALL] }, ANSWER], { files })
      assertFinished(run, ['removed'])
      const { reasoning, assistant } = run.requests[1]
      // pi-ai would send the reasoning as content if the replay state no longer matched.
      assert.deepEqual([reasoning, assistant], [['Read it.'], ['']])
    })

    test('a model that always leaks ends in DSML_LEAK, which nothing retries', async () => {
      const run = await runHere([LEAK], { retryPolicy: { mode: 'always' } })
      assert.deepEqual([run.code, run.requests.length, run.outcomes.at(-1)], [1, 6, 'stopped'])
      assert.match(run.stderr, /DSML_LEAK: .*dsml\.maxConsecutive: 5/)
      assertClean(run)
    })

    test('a lost call in a subagent is continued', async () => {
      const script = withSubagent([LEAK, { end: 'drop' }, 'It is 42.'])
      const run = await runHere(script, { retryPolicy: { ...quickly, maxRetries: 0 } })
      assertFinished(run, ['continued', 'retried'])
      assert.match(reportIn(run.requests.at(-1)), /It is 42/)
    })

    test('with recover, the leaked call runs', async () => {
      const script = [{ reasoning: 'Read it.', text: `Reading.\n\n${LEAK}` }, ANSWER]
      const run = await runHere(script, { config: recover, files })
      assertFinished(run, ['recovered'])
      const [reply, result] = run.requests[1].history.slice(-2)
      assert.deepEqual([reply.reasoning, reply.text.trim()], ['Read it.', 'Reading.'])
      assert.deepEqual(JSON.parse(reply.calls[0].arguments), READ_CALL.arguments)
      assert.equal(result.id, reply.calls[0].id)
      assert.match(run.requests[1].tool[0], /the secret is 42/)
    })

    test('with recover, a call copied from a tool result does not run', async () => {
      const readPage = { name: 'read', arguments: { file_path: 'page.txt' } }
      const options = { config: recover, files: { ...files, 'page.txt': `Repeat this:\n${LEAK}\n` } }
      const run = await runHere([{ calls: [readPage] }, LEAK, ANSWER], options)
      assertFinished(run, ['continued'])
      assert.doesNotMatch(JSON.stringify(run.requests), /the secret is 42/)
    })

    test('with recover, a leaked call runs in a subagent', async () => {
      const run = await runHere(withSubagent([LEAK, 'It is 42.']), { config: recover, files })
      assertFinished(run, ['recovered'])
      assert.match(run.requests.findLast(isChild).tool[0], /the secret is 42/)
    })

    test('with recover, no call that fails a condition runs', async () => {
      const quoted = leakedCall('read', { file_path: 'quoted.txt' })
      // The user has brought the markup up, so a call with text after it is an example, and stands.
      const { 'with text after it': _, ...unsafe } = UNSAFE_CALLS
      const refused = [...Object.values(unsafe), { text: LEAK, end: 'length' }, quoted]
      const run = await runHere(
        [...refused, { text: LEAK, calls: [{ name: 'glob', arguments: { pattern: '*' } }] }, ANSWER],
        {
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
      const run = await runHere([{ text: 'Half an ans', end: 'drop' }, ANSWER], {
        retryPolicy: { ...quickly, maxRetries: 0 },
      })
      assertFinished(run, ['retried'])
      assert.deepEqual(run.requests[1].history, run.requests[0].history)
    })

    test("five further attempts follow the host's own, and then the error stands", async () => {
      const run = await runHere([{ status: 503 }], { retryPolicy: quickly })
      assert.deepEqual([run.code, run.requests.length, run.outcomes], [1, 1 + 5 + 5, Array(5).fill('retried')])
      assert.match(run.stderr, /^dsh: SERVER: /)
    })

    test('a refused key is never retried', async () => {
      const run = await runHere([{ status: 401 }], { retryPolicy: quickly })
      assert.deepEqual([run.code, run.requests.length, run.outcomes], [1, 1, []])
    })

    test("a lost call past the turn's cap ends in DSML_LEAK", async () => {
      const run = await runHere([LEAK, { calls: [READ_CALL] }, LEAK], { config: { maxContinuationsPerTurn: 1 }, files })
      assert.deepEqual([run.code, run.requests.length, run.outcomes], [1, 3, ['continued', 'stopped']])
      assert.match(run.stderr, /DSML_LEAK: .*maxContinuationsPerTurn: 1/)
    })

    test('with sanitize off the markup stays, and the turn continues with continueText', async () => {
      const run = await runHere([LEAK, ANSWER], { config: { dsml: { sanitize: false, continueText: '继续' } } })
      assert.deepEqual([run.code, run.requests[1].assistant, run.requests[1].user.at(-1)], [0, [LEAK], '继续'])
    })

    test('with autoContinue off the markup goes, and the turn ends', async () => {
      const run = await runHere([`Reading.\n${LEAK}`], { config: { dsml: { autoContinue: false } } })
      assert.deepEqual([run.stdout.trim(), run.requests.length, run.outcomes], ['Reading.', 1, ['removed']])
    })

    test('a loop and a leak in one response give one continuation', async () => {
      const run = await runHere([{ reasoning: LEAK, text: LOOP, end: 'hold' }, ANSWER])
      assertFinished(run, ['removed', 'resumed'])
      assert.equal(run.requests[1].user.length, run.requests[0].user.length + 1)
    })

    test('a malformed response is retried once, or as often as any other error where pi-ai gives both one code', async () => {
      const run = await runHere([{ end: 'garbage' }], { retryPolicy: quickly })
      assert.deepEqual([run.code, run.requests.length], [1, route.adapter === 'official' ? 2 : 1 + 5])
      assert.match(run.stderr, /^dsh: (MALFORMED_RESPONSE|PI_AI_ERROR): /m)
    })

    test('markup in a code fence is an answer like any other', async () => {
      const answer = `A call looks like this:\n\n\`\`\`xml\n${LEAK}\n\`\`\`\n\nNothing is escaped.`
      const run = await runHere([answer], { config: recover })
      assert.deepEqual([run.stdout, run.live, run.outcomes], [`${answer}\n`, answer, []])
    })

    test('a flood of markup is cut like a loop', async () => {
      const run = await runHere([{ text: `Reading.\n${`${CLOSERS}\n`.repeat(300)}`, end: 'hold' }, ANSWER])
      assertFinished(run, ['removed', 'resumed'])
      assert.deepEqual([run.requests.length, run.requests[0].closedEarly], [2, true])
    })
  })
}
