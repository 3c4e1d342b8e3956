// An agent that is going nowhere is nudged and then stopped. One that pages or waits is left alone.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { ROUTES } from '../support/routes.mjs'
import { ANSWER, prose, READ_CALL } from '../support/samples.mjs'
import { reportIn, withSubagent } from '../support/scenes.mjs'
import { runTask } from '../support/task.mjs'

const GLOB = { name: 'glob', arguments: { pattern: '*.txt' } }
/** The machine may have no sandbox for DSH to run commands in. */
const NO_SANDBOX = { DSH_PERMISSION_MODE: 'danger-full-access' }
const files = { 'notes.txt': 'the secret is 42' }
const circling = (_, number) => ({ calls: [number % 2 ? GLOB : READ_CALL] })
const forSteps = (steps, call) => (_, number) => (number < steps ? { calls: [call(number)], size: 1000 } : ANSWER)

for (const route of ROUTES) {
  describe(`on ${route}`, () => {
    test('a nudge that says what repeats lets the task finish', async () => {
      const script = (request, number) => (/nothing new/.test(request.user.at(-1)) ? ANSWER : circling(request, number))
      const run = await runTask(script, { route, files })
      assert.deepEqual([run.code, run.stdout, run.outcomes], [0, `${ANSWER}\n`, ['nudged']])
      assert.match(run.requests.at(-1).user.at(-1), /read, glob|glob, read/)
      assert.ok(run.requests.length < 12)
    })

    test('steps that still bring nothing new end the turn at stopAfter', async () => {
      const run = await runTask(circling, { route, files, config: { stuck: { stopAfter: 12 } } })
      assert.deepEqual([run.endings[0].error.code, run.outcomes], ['REPEATER_DETECT', ['nudged', 'stopped']])
      assert.ok(run.requests.length >= 12 && run.requests.length <= 15, `${run.requests.length} requests`)
    })

    test("the same call gets DSH's own reminder, no second one, and is stopped", async () => {
      const run = await runTask([{ calls: [READ_CALL] }], { route, files })
      assert.deepEqual([run.endings[0].error.code, run.notices, run.outcomes], ['REPEATER_DETECT', [], ['stopped']])
    })

    test('a goal whose rounds all give one sentence is halted', async () => {
      const afterwards = [{ goal: 'Make the build pass.', rounds: 30 }]
      const config = { stuck: { stopAfter: 8 } }
      const run = await runTask([ANSWER, 'The build is still failing on the same test.'], { route, config, afterwards })
      assert.equal(run.endings.at(-1).error.code, 'REPEATER_DETECT')
      assert.ok(run.requests.length < 13, `${run.requests.length} requests`)
    })

    test('a stuck subagent is stopped, and its parent is told', async () => {
      const run = await runTask(withSubagent(circling), { route, files, config: { stuck: { stopAfter: 8 } } })
      assert.equal(run.stdout, `${ANSWER}\n`)
      assert.match(reportIn(run.requests.at(-1)), /nothing new/)
    })

    test('50 steps of paging are left alone', async () => {
      const page = (number) => ({ name: 'read', arguments: { file_path: 'big.txt', offset: 1 + 3 * number, limit: 3 } })
      const run = await runTask(forSteps(50, page), { route, files: { 'big.txt': prose(60_000) } })
      assert.deepEqual([run.stdout, run.outcomes], [`${ANSWER}\n`, []])
    })

    test('50 steps of polling are left alone', async () => {
      const poll = { name: 'bash', arguments: { command: 'sleep 0.01; cat status.txt', description: '等待构建完成' } }
      const run = await runTask(
        forSteps(50, () => poll),
        { route, files: { 'status.txt': '构建中' }, env: NO_SANDBOX },
      )
      assert.deepEqual([run.stdout, run.outcomes], [`${ANSWER}\n`, []])
      assert.match(run.requests.at(-1).tool.at(-1), /构建中/)
    })
  })
}

for (const route of ROUTES.filter(({ isNew }) => isNew)) {
  test(`${route}: the calls inside run_code count`, async () => {
    // The program and its output never change, so only the calls inside it tell work from standing still.
    const code = `await tools.bash({ command: 'head -1 queue.txt; sed -i 1d queue.txt', description: 'Take one' })`
    const script = forSteps(9, () => ({ name: 'run_code', arguments: { code, description: 'Take the next item' } }))
    const outcomesWith = async (queue) => {
      const options = { route, files: { 'queue.txt': queue }, env: { ...NO_SANDBOX, DSH_TOOLS_MODE: 'ptc' } }
      return (await runTask(script, { ...options, config: { stuck: { stopAfter: 7 } } })).outcomes
    }
    assert.deepEqual(await outcomesWith(prose(6000)), [])
    assert.equal((await outcomesWith('')).at(-1), 'stopped')
  })
}
