// What the other real-host tests rely on, shown without the guard: each route, driver and scene does what it says.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { createHome, startWeb } from '../support/dsh.mjs'
import { OVERFLOW, SUMMARY, signatureOf, startModel } from '../support/model.mjs'
import { HOST_ROUTES, ROUTES, SIGNED_ROUTES, SKIPPED } from '../support/routes.mjs'
import { ANSWER, prose, READ_CALL } from '../support/samples.mjs'
import { reportIn, withSubagent } from '../support/scenes.mjs'
import { runTask, TASK } from '../support/task.mjs'

const files = { 'notes.txt': 'the secret is 42' }
const reading = { reasoning: 'The notes will tell.', text: 'Reading the notes.', calls: [READ_CALL] }

for (const skip of SKIPPED) test('the real-host tests run on every route', { skip }, () => {})

for (const route of [...ROUTES, ...SIGNED_ROUTES]) {
  test(`${route}: a request's digest holds what the model said and what its tool returned`, async () => {
    const run = await runTask([reading, ANSWER], { route, guard: false, files })
    assert.deepEqual([run.code, run.stdout, run.stderr], [0, `${ANSWER}\n`, ''])
    assert.equal(run.live, reading.reasoning + reading.text + ANSWER)
    const { user, assistant, reasoning, thinking, calls, tool } = run.requests[1]
    assert.deepEqual([user[0], assistant, reasoning], [TASK, [reading.text], [reading.reasoning]])
    assert.deepEqual([calls[0].name, JSON.parse(calls[0].arguments)], [READ_CALL.name, READ_CALL.arguments])
    assert.match(tool[0], /the secret is 42/)
    const signatures = thinking.map(({ signature }) => signature)
    assert.deepEqual(signatures, route.api === 'messages' ? [signatureOf(reading.reasoning)] : [])
  })
}

for (const route of HOST_ROUTES) {
  describe(`on ${route}`, () => {
    const plain = { route, guard: false, files }

    test('a subagent reports to its parent', async () => {
      const run = await runTask(withSubagent(['It is the cache.']), plain)
      assert.equal(run.stdout, `${ANSWER}\n`)
      assert.match(reportIn(run.requests.at(-1)), /It is the cache/)
    })

    test('the user goes on with a command, a message and a goal', async () => {
      const afterwards = ['/compact', 'And now?', { goal: 'Make the build pass.', rounds: 2 }]
      const run = await runTask([{ ...reading, text: prose(4000) }, ANSWER], { ...plain, afterwards })
      assert.deepEqual([run.summaries.length, run.endings.length], [1, 4])
      assert.ok(run.requests[2].user.join().includes(SUMMARY))
      assert.match(run.requests.at(-1).user.join(), /And now\?.*Round: 2\/2/s)
    })

    test('an overflow compacts the history in mid-turn', async () => {
      const run = await runTask([{ ...reading, text: prose(4000) }, reading, OVERFLOW, ANSWER], plain)
      assert.equal(run.stdout, `${ANSWER}\n`)
      assert.ok(run.requests[3].user.join().includes(SUMMARY))
    })

    test('a stored session is resumed', async (t) => {
      const home = await createHome(plain)
      t.after(home.remove)
      const { sessionId } = await runTask([ANSWER], { home })
      const run = await runTask(['Resumed.'], { home, resume: sessionId, task: 'Go on.' })
      assert.deepEqual([run.stdout, run.requests[0].assistant], ['Resumed.\n', [ANSWER]])
    })

    test('dsh web serves its page', async (t) => {
      const home = await createHome({ ...plain, profile: 'web' })
      const model = await startModel([ANSWER])
      const web = await startWeb(home, { model })
      t.after(() => web.stop().then(model.close).then(home.remove))
      assert.ok((await fetch(web.url, { redirect: 'manual' })).status < 400)
      assert.doesNotMatch((await web.stop()).stderr, /directory-picker/)
    })
  })
}

for (const route of ROUTES.filter(({ isNew }) => isNew)) {
  test(`${route}: the Python SDK returns the answer to each task`, async () => {
    const run = await runTask(['One.', 'Two.'], { route, guard: false, profile: 'sdk', task: ['First.', 'Second.'] })
    assert.deepEqual(
      run.results.map(({ final_response }) => final_response),
      ['One.', 'Two.'],
    )
  })
}
