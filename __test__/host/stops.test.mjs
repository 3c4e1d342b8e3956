// When the guard gives up: the work halts, whoever waits for it learns why, and the next task starts clean.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { endless } from '../support/model.mjs'
import { ROUTES } from '../support/routes.mjs'
import { ANSWER, INTRO, REFRAIN } from '../support/samples.mjs'
import { atMoment, reportIn, withSubagent } from '../support/scenes.mjs'
import { runTask } from '../support/task.mjs'

const looping = { text: endless(REFRAIN, INTRO) }
const NEXT_TASK = 'Leave that. Which port does the server use?'
const goal = { goal: 'Make the build pass.', rounds: 8 }

const loopsUntilNextTask = ({ user }) => (user.includes(NEXT_TASK) ? 'Port 8080.' : looping)

/** What a request says after the model's last message. */
function sinceLastReply({ history }) {
  return history.slice(history.findLastIndex(({ role }) => role === 'assistant') + 1).map(({ text }) => text)
}

for (const route of ROUTES) {
  describe(`on ${route}`, () => {
    test('in mode cut, a goal whose rounds keep looping halts at maxConsecutiveRescues', async () => {
      const config = { mode: 'cut', maxConsecutiveRescues: 2 }
      const run = await runTask([ANSWER, looping], { route, config, afterwards: [goal] })
      const rounds = run.requests.length - 1
      assert.ok(rounds === 2 || rounds === 3, `${rounds} rounds ran`)
    })

    test('in mode cut, a goal goes on while healthy rounds come between the loops', async () => {
      const config = { mode: 'cut', maxConsecutiveRescues: 2 }
      const script = (_, number) => (number % 2 ? looping : `Fixed error number ${number} of the build.`)
      const run = await runTask(script, { route, config, afterwards: [goal] })
      assert.equal(run.requests.length, 1 + goal.rounds)
    })

    for (const profile of route.isNew ? ['headless', 'sdk'] : ['headless']) {
      test(`the error names no slash command in ${profile}, where it would go to the model`, async () => {
        const run = await runTask([looping], { route, profile })
        const { code, message } = run.endings[0].error
        assert.equal(code, 'REPEATER_DETECT')
        assert.doesNotMatch(message, /\/guard/)
      })
    }

    test('the parent of a stopped subagent is told why', async () => {
      const run = await runTask(withSubagent([looping]), { route })
      assert.equal(run.stdout, `${ANSWER}\n`)
      assert.match(reportIn(run.requests.at(-1)), /repeat|repetit|loop/i)
    })

    test("after a stop, the user's next message does not arrive with a notice to resume", async () => {
      const run = await runTask(loopsUntilNextTask, { route, afterwards: [NEXT_TASK] })
      const [stopped, next] = run.requests.slice(-2)
      assert.equal(run.endings[0].error.code, 'REPEATER_DETECT')
      assert.ok(!sinceLastReply(next).includes(stopped.user.at(-1)), sinceLastReply(next).join('\n'))
      assert.equal(run.stdout, 'Port 8080.\n')
    })

    test('nor does it after the user stopped the turn during a cut', async () => {
      const patch = [atMoment({ shown: 'finish' }, 'stop')]
      const run = await runTask(loopsUntilNextTask, { route, patch, afterwards: [NEXT_TASK] })
      assert.deepEqual([run.endings[0].kind, run.notices, run.stdout], ['aborted', [], 'Port 8080.\n'])
    })
  })
}
