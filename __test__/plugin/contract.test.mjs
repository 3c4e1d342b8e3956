// What newer hosts ask of a plugin, checked on cordis 4.
import assert from 'node:assert/strict'
import { readdirSync, readFileSync } from 'node:fs'
import { test } from 'node:test'
import { Context } from '@deepseek-ai/cordis'
import * as imported from '../../index.js'
import { ANSWER, LEAK, LOOP } from '../support/samples.mjs'
import { response } from './chunks.mjs'
import { collect, startHost } from './stand-in.mjs'

const root = new URL('../../', import.meta.url)

for (const version of [0, 1, 2, 3, 4, 5]) {
  test(`a notice has the source that session format ${version} accepts`, async (t) => {
    const agent = (await startHost(t)).createAgent([LOOP, ANSWER], { version })
    assert.equal(await agent.run(), 'completed')
    const { summary, ...source } = agent.messages[2].source
    const author = version < 4 ? { kind: 'plugin', plugin: 'stream-guard' } : { kind: 'plugin:stream-guard' }
    assert.deepEqual(source, { ...author, form: 'notice' })
    assert.match(summary, /repetition/)
  })
}

for (const code of ['AGENT_CLOSED', 'AGENT_INPUT_CLOSED']) {
  test(`an agent that throws ${code} ends quietly`, async (t) => {
    const report = t.mock.method(console, 'error', () => {})
    const agent = (await startHost(t)).createAgent([LOOP])
    agent.steer = function (message) {
      if (message.source.kind !== 'user') throw Object.assign(new Error('closed'), { code })
      this.inbox.nextStep.push(message)
    }
    assert.deepEqual([await agent.run(), agent.requests.length, report.mock.callCount()], ['completed', 1, 0])
  })
}

test('where agent/request may not change the effort, only the temperature changes', async (t) => {
  const host = await startHost(t, { retryTemperature: 1, retryReasoningEffort: 'low' })
  const agent = host.createAgent([LOOP, ANSWER], { selectsModel: true })
  agent.config.reasoningEffort = 'high'
  assert.equal(await agent.run(), 'completed')
  assert.deepEqual([agent.requests[1].temperature, agent.requests[1].reasoningEffort], [1, 'high'])
})

const header = (reasoningEffort) => ({
  type: 'request/header',
  data: { header: { config: { provider: 'route', model: 'scripted', reasoningEffort } } },
})
const said = (kind) => ({ type: 'user/message', data: { source: { kind } } })
const NOTICE = said('plugin:stream-guard')

for (const [name, [events, effort]] of Object.entries({
  'by a rescue': [[header('high'), NOTICE, said('goal'), header('low'), header('low'), said('user')], 'high'],
  'by the user': [[header('high'), NOTICE, said('user'), header('low')], 'low'],
  'from the start': [[header('low'), NOTICE, header('low')], 'low'],
})) {
  test(`a reopened session whose effort was lowered ${name} goes on at ${effort}`, async (t) => {
    const agent = (await startHost(t, { retryReasoningEffort: 'low' })).createAgent([ANSWER])
    agent.session.snapshotEvents = () => events
    agent.config.reasoningEffort = 'low'
    await agent.run()
    assert.equal(agent.requests[0].reasoningEffort, effort)
  })
}

test("other plugins' calls are not touched", async (t) => {
  const host = await startHost(t)
  const agent = host.createAgent([ANSWER])
  await agent.run()
  const chunks = response({ text: LEAK + LOOP })
  const others = [{ purpose: 'translation' }, { sessionId: 'gone' }, { signal: undefined }]
  for (const fields of others) assert.deepEqual(await collect(agent.stream(chunks, fields)), chunks)
  const unfrozen = { ...agent.requests[0] }
  assert.equal(
    host.ctx.waterfall('llm/stream', unfrozen, () => chunks),
    chunks,
  )
})

test('the imported package is a plugin, and cordis refuses a bad value by its key', async () => {
  const ctx = new Context()
  ctx.provide('agents', new Map())
  assert.deepEqual([imported.name, imported.inject], ['stream-guard', ['agents']])
  await assert.rejects(async () => ctx.plugin(imported, { dsml: { maxConsecutive: 0 } }), /dsml\.maxConsecutive/)
})

test('the package needs no dsh package, and names the hosts in engines.dsh', () => {
  const { dependencies, peerDependencies, engines } = JSON.parse(readFileSync(new URL('package.json', root)))
  assert.doesNotMatch(Object.keys({ ...dependencies, ...peerDependencies }).join(), /@deepseek-ai\/dsh/)
  assert.equal(engines.dsh, '>=0.1.0-rc.8 <0.3.0-0')
  for (const file of readdirSync(new URL('plugin', root), { recursive: true }).filter((it) => it.endsWith('.js'))) {
    assert.doesNotMatch(readFileSync(new URL(`plugin/${file}`, root), 'utf8'), /require\('@deepseek-ai\//, file)
  }
})
