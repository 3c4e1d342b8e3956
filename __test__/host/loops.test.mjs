// Loops and stalls, with the packed plugin in the real DSH.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { ROUTES } from '../support/routes.mjs'
import { ANSWER, count, INTRO, LOOP, lastLine, prose, READ_CALL, REFRAIN } from '../support/samples.mjs'
import { isChild, reportIn, withSubagent } from '../support/scenes.mjs'
import { runTask, testPlugin } from '../support/task.mjs'

const looping = (kind = 'text') => ({ [kind]: LOOP, end: 'hold' })
const refrainsIn = ({ assistant, reasoning, user, tool }) =>
  count([assistant, reasoning, user, tool].join(), REFRAIN.trim())
const files = { 'notes.txt': 'the secret is 42' }

for (const route of ROUTES) {
  describe(`on ${route}`, () => {
    const runHere = (script, options) => runTask(script, { route, ...options })

    test('a healthy task is stored and sent on exactly as without the guard', async () => {
      const script = [{ reasoning: prose(3000), text: 'Reading `notes.txt` <now>.', calls: [READ_CALL] }, ANSWER]
      const guarded = await runHere(script, { files })
      const plain = await runHere(script, { files, guard: false })
      assert.equal(guarded.stdout, `${ANSWER}\n`)
      assert.ok(guarded.chunks.some(({ type }) => type === 'usage'))
      assert.deepEqual(guarded.chunks, plain.chunks)
      assert.deepEqual(guarded.incidents, [])
    })

    for (const kind of ['text', 'reasoning']) {
      test(`a loop in ${kind} is cut, and the same turn reaches its answer`, async () => {
        const run = await runHere([looping(kind), ANSWER])
        assert.deepEqual([run.code, lastLine(run.stdout), run.stderr], [0, ANSWER, ''])
        const [first, second] = run.requests
        assert.equal(run.requests.length, 2)
        assert.equal(first.closedEarly, true)
        assert.equal(refrainsIn(second), 1)
        assert.match(second.assistant[0], /\[\d+ characters removed]$/)
        assert.match(second.user.at(-1), /false alarm/)
        assert.ok(run.stored[0][0].text.startsWith(INTRO + REFRAIN))
        assert.equal(run.events.filter(({ type }) => type === 'turn/start').length, 1)
        const [incident] = run.incidents
        assert.deepEqual([run.outcomes, incident.kind], [['resumed'], kind])
        assert.ok(incident.removed.includes(REFRAIN))
      })
    }

    test('a loop in a subagent is cut, and the parent gets the answer', async () => {
      const run = await runHere(withSubagent([looping(), 'The child found the cause.']))
      assert.deepEqual([run.code, run.stdout], [0, `${ANSWER}\n`])
      const [child, resumed] = run.requests.filter(isChild)
      const parent = run.requests.at(-1)
      assert.equal(child.closedEarly, true)
      assert.equal(refrainsIn(resumed), 1)
      assert.match(reportIn(parent), /The child found the cause/)
      assert.ok(refrainsIn(parent) <= 1)
    })

    for (const mode of ['normal', 'always']) {
      test(`a model that always loops is stopped on its fourth request under retry mode ${mode}`, async () => {
        const run = await runHere([looping()], { retryPolicy: { mode } })
        assert.equal(run.code, 1)
        assert.match(run.stderr, /REPEATER_DETECT: .*maxConsecutiveRescues: 3/)
        assert.deepEqual(
          run.requests.map(({ closedEarly }) => closedEarly),
          [true, true, true, true],
        )
        assert.deepEqual(run.outcomes, ['resumed', 'resumed', 'resumed', 'stopped'])
      })
    }

    test('a loop while a tool call is open is left alone, and the whole call runs', async () => {
      const call = (fields) => ({ tool_calls: [{ index: 0, ...fields }] })
      const deltas = [
        call({ id: 'call_1', type: 'function', function: { name: 'read', arguments: '{"file_path":' } }),
        ...LOOP.match(/.*\n/g).map((content) => ({ content })),
        call({ function: { arguments: '"notes.txt"}' } }),
      ]
      const run = await runHere([{ deltas }, ANSWER], { files })
      assert.equal(run.requests[1].assistant[0], LOOP)
      assert.match(run.requests[1].tool[0], /the secret is 42/)
      assert.deepEqual(run.outcomes, ['passed'])
    })

    test('the retry temperature holds for one request, and an effort only where the model has it', async () => {
      const config = { retryTemperature: 1.3, retryReasoningEffort: 'low' }
      const run = await runHere([looping(), { calls: [READ_CALL] }, ANSWER], { config, files })
      assert.equal(run.code, 0)
      const [before, during, after] = run.requests.map((it) => [it.temperature, it.effort])
      assert.deepEqual(during, [1.3, route.adapter === 'official' ? 'low' : undefined])
      assert.notDeepEqual(during, before)
      assert.deepEqual(after, before)
    })

    for (const line of [REFRAIN, '我保证以后上课不再迟到。\n']) {
      test(`"${line.trim()}" 50 times is cut once, and taken as wanted when it comes again`, async () => {
        const wanted = line.repeat(50)
        const run = await runHere([wanted])
        assert.deepEqual([run.code, run.stdout, run.outcomes], [0, `${wanted}\n`, ['resumed']])
      })
    }

    test("a loop past the turn's cap ends in REPEATER_DETECT, though healthy calls came between", async () => {
      const config = { maxContinuationsPerTurn: 1 }
      const run = await runHere([looping(), { calls: [READ_CALL] }, looping()], { config, files })
      assert.deepEqual([run.code, run.outcomes], [1, ['resumed', 'stopped']])
      assert.match(run.stderr, /REPEATER_DETECT: .*maxContinuationsPerTurn: 1/)
    })

    test('the user speaks after three rescues, and the count starts afresh', async () => {
      const user = testPlugin('faults', { when: { shown: 'finish' }, action: 'steer', value: 'Try again.', skip: 2 })
      const run = await runHere([looping()], { patch: [user] })
      const rescues = Array(3).fill('resumed')
      assert.deepEqual(run.outcomes, [...rescues, ...rescues, 'stopped'])
    })

    test('mode cut trims the loop and does not resume', async () => {
      const run = await runHere([looping()], { config: { mode: 'cut', marker: false } })
      assert.deepEqual([run.code, run.stdout.trim()], [0, (INTRO + REFRAIN).trim()])
      assert.deepEqual([run.requests.length, run.outcomes], [1, ['cut']])
    })

    test('mode observe records the loop and changes nothing', async () => {
      const run = await runHere([LOOP], { config: { mode: 'observe' } })
      assert.deepEqual([run.stdout, run.requests[0].closedEarly, run.outcomes], [`${LOOP}\n`, false, ['observed']])
    })

    test('watch leaves the other kind alone', async () => {
      const run = await runHere([{ reasoning: LOOP, text: ANSWER }], { config: { watch: 'text' } })
      assert.deepEqual([run.live, run.outcomes], [LOOP + ANSWER, []])
    })

    test('hardStop counts the loops of a session across healthy calls', async () => {
      const run = await runHere([looping(), { calls: [READ_CALL] }, looping()], { config: { hardStop: 2 }, files })
      assert.deepEqual([run.code, run.requests.length], [1, 3])
      assert.match(run.stderr, /REPEATER_DETECT: .*hardStop: 2/)
    })

    test('the third response of reasoning alone gets a nudge, though the user typed "continue" in between', async () => {
      const config = { unfinished: { enabled: false } }
      const thinking = (seed) => ({ reasoning: prose(1200, seed) })
      const user = testPlugin('faults', { when: { shown: 'finish' }, action: 'followup', value: 'continue', times: 2 })
      const run = await runHere([thinking(1), thinking(2), thinking(3), ANSWER], { patch: [user], config })
      assert.deepEqual([run.code, run.stdout, run.outcomes], [0, `${ANSWER}\n`, ['nudged']])
      assert.match(run.requests[3].user.at(-1), /last 3 responses held only reasoning/)
    })

    test('a user who writes Chinese gets the marker, the notice and the error in Chinese', async () => {
      const text = `构建失败是因为配置文件还没写入就被读取了。\n${'让我再检查一下这个配置文件的内容。\n'.repeat(400)}`
      const run = await runHere([{ text, end: 'hold' }], { task: '请查一下构建为什么失败' })
      assert.match(run.requests[1].assistant[0], /〔已删除 \d+ 个字符〕$/)
      assert.match(run.requests[1].user.at(-1), /可能是误报/)
      assert.match(run.stderr, /REPEATER_DETECT: 模型反复陷入重复/)
    })
  })
}
