// Things that go wrong around the guard in the real DSH. Each must leave the host up, lose no healthy text, and
// continue at most once.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { ADAPTERS } from '../support/dsh.mjs'
import { ANSWER, count, INTRO, LEAK, LOOP, prose, REFRAIN } from '../support/samples.mjs'
import { runTask, testPlugin } from '../support/task.mjs'

const fault = (when, action, value) => ({ patch: [testPlugin('faults', { when, action, value })] })
const looping = { text: LOOP, end: 'hold' }
const lastEnding = ({ events }) => events.findLast(({ type }) => type === 'turn/end').data.reason.kind
const patiently = { mode: 'normal', backoff: { initialDelayMs: 3_000_000, maxDelayMs: 3_000_000 } }
/** The first 8-character delta ends in what may be the start of a marker, so the guard is holding text. */
const HELD = 'So a <｜｜ b holds. '

test('the user stops the turn during a cut', async () => {
  const run = await runTask([looping, ANSWER], fault({ shown: 'block-end' }, 'stop'))
  assert.deepEqual([lastEnding(run), run.requests.length, run.stderr], ['aborted', 1, ''])
  assert.equal(run.requests[0].closedEarly, true)
  assert.ok(run.stored[0][0].text.startsWith(INTRO + REFRAIN))
})

test('the user stops the turn during a back-off', async () => {
  const run = await runTask([{ end: 'drop' }, ANSWER], { retryPolicy: patiently, ...fault('back-off', 'stop') })
  assert.deepEqual([lastEnding(run), run.requests.length, run.stderr, run.outcomes], ['aborted', 1, '', []])
})

test('the plugin is unloaded during a back-off', async () => {
  const run = await runTask([{ end: 'drop' }, ANSWER], { retryPolicy: patiently, ...fault('back-off', 'unload') })
  assert.deepEqual([lastEnding(run), run.requests.length], ['error', 1])
  assert.match(run.stderr, /^dsh: STREAM_CLOSED: /)
})

for (const action of ['steer', 'followup']) {
  test(`the user speaks (${action}) while a resume is pending`, async () => {
    const run = await runTask([looping, ANSWER], fault({ shown: 'finish' }, action, 'Try the other branch.'))
    assert.deepEqual([run.code, run.stdout, run.requests.length], [0, `${ANSWER}\n`, 2])
    const { user, assistant } = run.requests[1]
    assert.equal(user.at(-1), 'Try the other branch.')
    assert.doesNotMatch(user.join(), /false alarm/)
    assert.equal(count(assistant[0], REFRAIN), 1)
  })
}

test('new settings in mid-stream apply from the next request', async () => {
  const run = await runTask([looping, LOOP], fault({ sent: INTRO }, 'reconfigure', { mode: 'observe' }))
  assert.deepEqual([run.code, run.stdout, run.outcomes], [0, `${LOOP}\n`, ['resumed', 'observed']])
})

for (const [action, value] of [['unload'], ['reload', { hardStop: 9 }]]) {
  test(`after the plugin's ${action} in mid-stream the response passes whole, held text included`, async () => {
    const text = HELD + LOOP
    const run = await runTask([text, ANSWER], fault({ sent: '<｜｜' }, action, value))
    assert.deepEqual([run.code, run.stdout, run.live, run.stderr], [0, `${text}\n`, text, ''])
  })
}

test('the native call throws: responses pass whole, and the failure is reported once', async () => {
  const text = HELD + LOOP
  const read = { name: 'glob', arguments: { pattern: '*' } }
  const run = await runTask([{ text, calls: [read] }, ANSWER], fault({ sent: '<｜｜' }, 'breakAddon'))
  assert.deepEqual([run.code, run.live, run.requests[1].assistant], [0, text + ANSWER, [text]])
  assert.match(run.stderr, /^stream-guard failed.*scripted native fault\n$/)
  assert.deepEqual(
    run.incidents.map(({ rule }) => rule),
    ['guard-failure'],
  )
})

for (const [side, when] of Object.entries({ inside: { sent: INTRO }, outside: { shown: 'finish' } })) {
  test(`another plugin wraps the stream ${side} the guard`, async () => {
    const run = await runTask([looping, ANSWER], fault(when, 'nothing'))
    assert.deepEqual([run.code, run.stdout, run.outcomes], [0, `${ANSWER}\n`, ['resumed']])
    assert.equal(run.requests[0].closedEarly, true)
  })
}

for (const adapter of ADAPTERS) {
  test(`the stream breaks inside a marker on the ${adapter} adapter`, async () => {
    const retryPolicy = { mode: 'normal', maxRetries: 0, backoff: { initialDelayMs: 1 } }
    const broken = { text: `${INTRO}${LEAK.slice(0, 45)}`, end: 'drop' }
    const run = await runTask([broken, ANSWER], { adapter, retryPolicy })
    assert.deepEqual([run.code, run.live, run.outcomes], [0, INTRO + ANSWER, ['removed', 'retried']])
    assert.deepEqual(run.requests[1].messages, run.requests[0].messages)
  })

  test(`blocks interleave on the ${adapter} adapter: a cut in one loses nothing of the other`, async () => {
    const words = prose(6000).match(/\S+\s/g)
    const lines = LOOP.match(/.*\n/g)
    const deltas = lines.flatMap((line, at) => [{ content: `${words[at]}<` }, { reasoning_content: line }])
    const run = await runTask([{ deltas, end: 'hold' }, ANSWER], { adapter })
    assert.deepEqual([run.code, run.outcomes], [0, ['resumed']])
    const [text, reasoning] = run.stored[0].map((block) => block.text)
    const linesSent = 2 + count(run.incidents[0].removed.trim(), REFRAIN.trim())
    assert.equal(text, `${words.slice(0, linesSent).join('<')}<`)
    assert.equal(count(reasoning, REFRAIN), 1)
  })
}
