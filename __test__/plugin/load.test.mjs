// Many agents at once in one process. They repeat the same refrain, so a count or a tolerance that crossed from one
// session to another would change an outcome.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { collectGarbage } from '../support/garbage.mjs'
import { count, leakedCall, prose, REFRAIN } from '../support/samples.mjs'
import { failure } from './chunks.mjs'
import { startHost } from './stand-in.mjs'

const AGENTS = 100
const RESPONSES = 10_000
const MB = 2 ** 20

/** From an agent's own `answer`: the model's responses, how the turn ends, and the incidents' actions. */
const TURNS = [
  (answer) => [[{ reasoning: prose(300), text: answer }], 'completed', []],
  (answer) => [[{ call: true }, answer], 'completed', []],
  (answer) => [[answer + REFRAIN.repeat(12), answer], 'completed', ['resumed']],
  (answer) => [[{ reasoning: answer + REFRAIN.repeat(40) }, answer], 'completed', ['resumed']],
  (answer) => [[leakedCall('read', { file_path: answer }), answer], 'completed', ['continued']],
  (answer) => [[[failure('TIMEOUT')], answer], 'completed', ['retried']],
  (answer) => [
    Array(4).fill(answer + REFRAIN.repeat(300)),
    'REPEATER_DETECT',
    ['resumed', 'resumed', 'resumed', 'stopped'],
  ],
]

async function settledMemory() {
  for (let pass = 0; pass < 3; pass++) await collectGarbage()
  return process.memoryUsage()
}

/** Runs one turn and checks it. Returns the actions that it must have left in the log. */
async function checkTurn(agent, script, makeTurn) {
  const answer = `The answer for ${agent.session.header.id} is ready.\n`
  const [replies, ending, actions] = makeTurn(answer)
  script.splice(0, Infinity, ...replies)
  assert.deepEqual([await agent.run(), agent.requests.length], [ending, replies.length])
  for (const { content } of agent.responses) {
    const stored = content.map(({ text }) => text).join('')
    assert.ok(count(stored, REFRAIN) <= 1 && !stored.includes('DSML'), stored)
    assert.equal(count(stored, 'The answer for'), count(stored, answer))
  }
  if (ending === 'completed') assert.equal(agent.messages.at(-1).content.at(-1).text, answer)
  const retuned = agent.requests.filter(({ temperature }) => temperature === 1).length
  assert.equal(retuned, actions.filter((action) => action === 'resumed').length)
  return actions
}

test(`${AGENTS} agents and ${RESPONSES} responses: each outcome is right, no state crosses, memory is flat`, async (t) => {
  const report = t.mock.method(console, 'error')
  const host = await startHost(t, { retryTemperature: 1 })
  const scripts = Array.from({ length: AGENTS }, () => [])
  const agents = scripts.map((script) => host.createAgent(script))
  const expected = agents.map(() => [])
  let responses = 0
  let warm

  for (let round = 0; responses < RESPONSES; round++) {
    await Promise.all(
      agents.map(async (agent, at) => {
        expected[at].push(...(await checkTurn(agent, scripts[at], TURNS[(at + round) % TURNS.length])))
        responses += agent.requests.length
        for (const history of [agent.messages, agent.requests, agent.responses, agent.results]) history.length = 0
      }),
    )
    await host.logged(expected.flat().length)
    // In a host the collector runs whether or not this test's own garbage calls for it.
    if (round % 5 === 0) await settledMemory()
    if (responses >= RESPONSES / 4) warm ??= await settledMemory()
  }

  const last = await settledMemory()
  const growth = (part) => (last[part] - warm[part]) / MB
  t.diagnostic(
    `over the last three quarters: heap ${growth('heapUsed').toFixed(1)} MB, rss ${growth('rss').toFixed(1)} MB`,
  )
  // One guard kept for each response would be hundreds of megabytes, and its text more than ten.
  assert.ok(growth('heapUsed') < 3 && growth('rss') < 50)

  const incidents = await host.incidents()
  for (const [at, { session }] of agents.entries()) {
    const own = incidents.filter((incident) => incident.session === session.header.id)
    assert.deepEqual(
      own.map(({ action }) => action),
      expected[at],
    )
    for (const { removed } of own) assert.equal(count(removed, 'The answer for'), count(removed, session.header.id))
  }
  assert.equal(report.mock.callCount(), 0)
})
