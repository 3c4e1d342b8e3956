import assert from 'node:assert/strict'
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { LOOP, mount } from './parts.mjs'

const logFile = (home) => join(home, 'stream-guard', 'incidents.jsonl')
const logged = (home) => readFileSync(logFile(home), 'utf8').trimEnd().split('\n').map(JSON.parse)

test('an incident becomes one line, after the call that records it', async (t) => {
  const { incidents, record, agent, home } = await mount(t)
  const removed = 'two\r\nlines, 中文 and half a pair \ud83d'
  record(agent('a'), { ...LOOP, removed })
  assert.deepEqual(readdirSync(home), [])

  await incidents.flush()
  const [{ time, ...line }] = logged(home)
  assert.deepEqual(line, { v: 1, session: 'a', ...LOOP, removedChars: removed.length, removed })
  assert.equal(new Date(time).toISOString(), time)
})

test('unloading the plugin waits for every line, and they keep their order', async (t) => {
  const { record, agent, home, fiber } = await mount(t)
  const texts = Array.from({ length: 50 }, (_, number) => `text ${number}`)
  for (const removed of texts) record(agent('a'), { ...LOOP, removed })
  await fiber.dispose()
  assert.deepEqual(
    logged(home).map((line) => line.removed),
    texts,
  )
})

test('incidentLog: false writes nothing, and still counts', async (t) => {
  const { incidents, record, agent, home } = await mount(t, { incidentLog: false })
  record(agent('a'), LOOP)
  await incidents.flush()
  assert.deepEqual(readdirSync(home), [])
  const [incident] = (await incidents.ofSession('a')).incidents
  assert.deepEqual([incident.rule, await incidents.textOf(incident, 99)], [LOOP.rule, LOOP.removed])
})

test('a full disk is reported once, and writing goes on when there is room', {
  skip: !existsSync('/dev/full'),
}, async (t) => {
  const { incidents, record, agent, home, guard } = await mount(t, { language: 'en' })
  const { mock } = t.mock.method(console, 'error', () => {})
  mkdirSync(join(home, 'stream-guard'))
  symlinkSync('/dev/full', logFile(home))
  record(agent('a'), LOOP)
  record(agent('a'), LOOP)
  await incidents.flush()
  assert.equal(mock.callCount(), 1)
  assert.match((await guard(agent('a'))).text, /2 incidents.*2 could not be written to the log: .*No space left/s)

  rmSync(logFile(home))
  record(agent('a'), LOOP)
  await incidents.flush()
  assert.equal(logged(home).length, 1)
})

test('neither a folder that cannot be made nor a broken entry throws', async (t) => {
  const { incidents, record, agent, home } = await mount(t)
  t.mock.method(console, 'error', () => {})
  writeFileSync(join(home, 'stream-guard'), '')
  record(agent('a'), LOOP)
  incidents.record(agent('a'), {})
  await incidents.flush()
  assert.equal(incidents.status().unwritten.count, 2)
})

for (const [limit, removed, fitting] of [
  ['lines', 'x', 1000],
  ['characters', 'x'.repeat(4 * 1024 * 1024), 4],
]) {
  test(`the queue is bounded in ${limit}, and empties`, async (t) => {
    const { incidents, record, agent } = await mount(t)
    t.mock.method(console, 'error', () => {})
    for (let count = 0; count < fitting + 3; count++) record(agent('a'), { ...LOOP, removed })
    await incidents.flush()
    record(agent('a'), LOOP)
    assert.deepEqual(incidents.status().unwritten, { count: 3, reason: 'the disk is not keeping up' })
  })
}

test('four million Chinese characters are kept whole', async (t) => {
  const { incidents, record, agent, home } = await mount(t)
  record(agent('a'), { ...LOOP, removed: '字'.repeat(4 * 1024 * 1024) })
  await incidents.flush()
  assert.equal(logged(home)[0].removed.length, 4 * 1024 * 1024)
})

test('without the log, the latest 1,000 incidents are kept', async (t) => {
  const { incidents, record, agent } = await mount(t, { incidentLog: false })
  for (const id of ['a', 'b', ...Array(999).fill('c')]) record(agent(id), LOOP)
  const countIn = async (id) => (await incidents.ofSession(id)).incidents.length
  assert.deepEqual(await Promise.all(['a', 'b', 'c'].map(countIn)), [0, 1, 999])
})
