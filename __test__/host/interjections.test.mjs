// The user speaks while the guard is at work. A queued message waits its turn; one that steers is heard at once.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { endless } from '../support/model.mjs'
import { ROUTES } from '../support/routes.mjs'
import { count, INTRO, leakedCall, REFRAIN } from '../support/samples.mjs'
import { atMoment } from '../support/scenes.mjs'
import { runTask } from '../support/task.mjs'

const WRITE = { name: 'write', arguments: { file_path: 'port.txt', content: '8080' } }
const FOLLOW_UP = 'After that, tell me the time.'
const CANCEL = 'Cancel that, and write nothing.'
/** The host gives up at once, and the user's message arrives before the guard's back-off is over. */
const retryPolicy = { mode: 'normal', maxRetries: 0, backoff: { initialDelayMs: 200, maxDelayMs: 200 } }

/** A model that fails once in this way, and then writes the file unless the user has said something else since. */
function writer(failure) {
  return ({ user, tool }, number) => {
    if (number === 0) return failure
    if (user.includes(CANCEL)) return 'Cancelled.'
    if (user.includes(FOLLOW_UP)) return 'It is noon.'
    return tool.length === 0 ? { calls: [WRITE] } : 'The file is written.'
  }
}

const FAILURES = {
  'leaks its call': `${INTRO}${leakedCall(WRITE.name, WRITE.arguments)}`,
  loops: { text: endless(REFRAIN, INTRO) },
  'loses its connection': { text: INTRO, end: 'drop' },
}

for (const route of ROUTES) {
  describe(`on ${route}`, () => {
    for (const [name, failure] of Object.entries(FAILURES)) {
      test(`a task that ${name} is finished before the follow-up that the user queued`, async () => {
        const patch = [atMoment({ sent: 'The build' }, 'followup', FOLLOW_UP)]
        const run = await runTask(writer(failure), { route, retryPolicy, patch })
        assert.deepEqual(run.files, { 'port.txt': '8080' })
        assert.deepEqual([run.stdout, run.endings], ['It is noon.\n', Array(2).fill({ kind: 'completed' })])
      })
    }

    const moments = { 'during the back-off': 'back-off', 'while the failing request runs': { sent: 'The build' } }
    for (const [name, when] of Object.entries(moments)) {
      test(`no request goes out without a message that steers ${name}`, async () => {
        const patch = [atMoment(when, 'steer', CANCEL)]
        const run = await runTask(writer(FAILURES['loses its connection']), { route, retryPolicy, patch })
        assert.deepEqual(run.files, {})
        assert.deepEqual([run.code, run.stdout], [0, 'Cancelled.\n'])
        assert.deepEqual(
          run.requests.map(({ user }) => count(user.join(), CANCEL)),
          [0, 1],
        )
      })
    }

    test('a message that steers takes the place of a lost call', async () => {
      const patch = [atMoment({ sent: 'The build' }, 'steer', CANCEL)]
      const run = await runTask(writer(FAILURES['leaks its call']), { route, patch })
      assert.deepEqual([run.files, run.notices, run.requests.length], [{}, [], 2])
      assert.match(run.stdout, /Cancelled\.\n$/)
    })
  })
}
