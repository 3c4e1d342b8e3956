// Things that go wrong around the guard in the real DSH. Each must leave the host up, lose no healthy text, and
// continue at most once.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { ROUTES } from '../support/routes.mjs'
import { ANSWER, count, INTRO, LEAK, LOOP, lastLine, prose, REFRAIN } from '../support/samples.mjs'
import { atMoment, QUICK_RETRIES, SLOW_RETRIES } from '../support/scenes.mjs'
import { runTask } from '../support/task.mjs'

const fault = (when, action, value) => ({ patch: [atMoment(when, action, value)] })
const looping = { text: LOOP, end: 'hold' }
const lastEnding = ({ endings }) => endings.at(-1).kind
/** The first 8-character delta ends in what may be the start of a marker, so the guard is holding text. */
const HELD = 'So a <｜｜ b holds. '

for (const route of ROUTES) {
  describe(`on ${route}`, () => {
    const runHere = (script, options) => runTask(script, { route, ...options })

    test('the user stops the turn during a cut', async () => {
      const run = await runHere([looping, ANSWER], fault({ shown: 'block-end' }, 'stop'))
      assert.deepEqual([lastEnding(run), run.requests.length, run.stderr], ['aborted', 1, ''])
      assert.equal(run.requests[0].closedEarly, true)
      assert.ok(run.stored[0][0].text.startsWith(INTRO + REFRAIN))
    })

    test('the user stops the turn during a back-off', async () => {
      const run = await runHere([{ end: 'drop' }, ANSWER], { retryPolicy: SLOW_RETRIES, ...fault('back-off', 'stop') })
      assert.deepEqual(
        [lastEnding(run), run.requests.length, run.stderr, run.outcomes],
        ['aborted', 1, '', ['retried']],
      )
    })

    test('the plugin is unloaded during a back-off', async () => {
      const run = await runHere([{ end: 'drop' }, ANSWER], {
        retryPolicy: SLOW_RETRIES,
        ...fault('back-off', 'unload'),
      })
      assert.deepEqual([lastEnding(run), run.requests.length], ['error', 1])
      assert.match(run.stderr, /^dsh: (STREAM_CLOSED|TRANSPORT): /)
    })

    test('the user steers while a resume is pending', async () => {
      const run = await runHere([looping, ANSWER], fault({ shown: 'finish' }, 'steer', 'Try the other branch.'))
      assert.deepEqual([run.code, lastLine(run.stdout), run.requests.length], [0, ANSWER, 2])
      const { user, assistant } = run.requests[1]
      assert.equal(user.at(-1), 'Try the other branch.')
      assert.doesNotMatch(user.join(), /false alarm/)
      assert.equal(count(assistant[0], REFRAIN), 1)
    })

    test('new settings in mid-stream apply from the next request', async () => {
      const run = await runHere([looping, LOOP], fault({ sent: INTRO }, 'reconfigure', { mode: 'observe' }))
      assert.deepEqual([run.code, run.stdout, run.outcomes], [0, `${LOOP}\n`, ['resumed', 'observed']])
    })

    for (const action of ['unload', 'reload']) {
      test(`after the plugin's ${action} in mid-stream the response passes whole, held text included`, async () => {
        const text = HELD + LOOP
        const run = await runHere([text, ANSWER], fault({ sent: '<｜｜' }, action))
        assert.deepEqual([run.code, run.stdout, run.live, run.stderr], [0, `${text}\n`, text, ''])
      })
    }

    test('the native call throws: responses pass whole, and the failure is reported once', async () => {
      const text = HELD + LOOP
      const read = { name: 'glob', arguments: { pattern: '*' } }
      const run = await runHere([{ text, calls: [read] }, ANSWER], fault({ sent: '<｜｜' }, 'breakAddon'))
      assert.deepEqual([run.code, run.live, run.requests[1].assistant], [0, text + ANSWER, [text]])
      assert.match(run.stderr, /^stream-guard failed.*scripted native fault\n$/)
      assert.deepEqual(
        run.incidents.map(({ rule }) => rule),
        ['guard-failure'],
      )
    })

    for (const [side, when] of Object.entries({ inside: { sent: INTRO }, outside: { shown: 'finish' } })) {
      test(`another plugin wraps the stream ${side} the guard`, async () => {
        const run = await runHere([looping, ANSWER], fault(when, 'nothing'))
        assert.deepEqual([run.code, lastLine(run.stdout), run.outcomes], [0, ANSWER, ['resumed']])
        assert.equal(run.requests[0].closedEarly, true)
      })
    }

    test(`the stream breaks inside a marker`, async () => {
      const broken = { text: `${INTRO}${LEAK.slice(0, 45)}`, end: 'drop' }
      const run = await runHere([broken, ANSWER], { retryPolicy: QUICK_RETRIES })
      assert.deepEqual([run.code, run.live, run.outcomes], [0, INTRO + ANSWER, ['removed', 'retried']])
      assert.deepEqual(run.requests[1].history, run.requests[0].history)
    })

    test(`blocks interleave: a cut in one loses nothing of the other`, async () => {
      const words = prose(6000).match(/\S+\s/g)
      const lines = LOOP.match(/.*\n/g)
      const deltas = lines.flatMap((line, at) => [{ content: `${words[at]}<` }, { reasoning_content: line }])
      const run = await runHere([{ deltas, end: 'hold' }, ANSWER])
      assert.deepEqual([run.code, run.outcomes], [0, ['resumed']])
      const [text, reasoning] = run.stored[0].map((block) => block.text)
      const linesSent = 2 + count(run.incidents[0].removed.trim(), REFRAIN.trim())
      assert.equal(text, `${words.slice(0, linesSent).join('<')}<`)
      assert.equal(count(reasoning, REFRAIN), 1)
    })
  })
}
