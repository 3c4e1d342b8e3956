import assert from 'node:assert/strict'
import { test } from 'node:test'
import { scratchHome } from './home.mjs'

const USUAL = {
  v: 1,
  time: '2026-09-14T18:00:00.000Z',
  session: 'a',
  provider: 'gateway',
  model: 'flash',
  mode: 'observe',
  rule: 'cycle',
  action: 'observed',
  removedChars: 100,
  removed: 'half \ud83d',
}
const lines = (...incidents) => incidents.map((fields) => `${JSON.stringify({ ...USUAL, ...fields })}\n`).join('')

test('report sums up both files of the incident log by day, model and rule', (t) => {
  const home = scratchHome(t)
  home.write('stream-guard/incidents.1.jsonl', lines({ sample: 'older' }, { model: 'pro' }, { rule: 'dsml:truncated' }))
  home.write(
    'stream-guard/incidents.jsonl',
    lines({ session: 'b', action: 'resumed' }, { sample: '再查一遍' }, { time: '2026-09-15T00:00:00.000Z' }),
  )
  const { code, stdout } = home.run(['report'])
  assert.equal(code, 0)
  assert.deepEqual(stdout.split('\n').slice(0, 7), [
    'Day         Model          Rule            Incidents  Sessions  Characters  Actions                Latest sample',
    '2026-09-14  gateway/flash  cycle                   3         2         300  observed 2, resumed 1  再查一遍',
    '2026-09-14  gateway/flash  dsml:truncated          1         1         100  observed 1',
    '2026-09-14  gateway/pro    cycle                   1         1         100  observed 1',
    '2026-09-15  gateway/flash  cycle                   1         1         100  observed 1',
    '',
    'Incidents in all: 6',
  ])
  assert.match(stdout, /Only observed: 5\./)
})

test('days are local', (t) => {
  const { stdout } = scratchHome(t).run(['report', '--json', '-'], { input: lines({}), env: { TZ: 'CST-8' } })
  const group = { day: '2026-09-15', model: 'gateway/flash', rule: 'cycle', incidents: 1, sessions: 1 }
  assert.deepEqual(JSON.parse(stdout).groups, [{ ...group, removedChars: 100, actions: { observed: 1 }, sample: '' }])
})

test('torn lines and later formats are counted, and the rest is read', (t) => {
  const home = scratchHome(t)
  const torn = Buffer.from('{"v":1,"sample":"中').subarray(0, -1)
  const rest = `\n\n${lines({ v: 2 }, { newField: 1 }).replaceAll('\n', '\r\n')}`
  home.write(
    'stream-guard/incidents.jsonl',
    Buffer.concat([Buffer.from(`\ufeff${lines({})}`), torn, Buffer.from(rest)]),
  )
  const { code, stdout, stderr } = home.run(['report', '--json'])
  const { incidents, skippedLines } = JSON.parse(stdout)
  assert.deepEqual([code, incidents, skippedLines], [0, 2, 2])
  assert.match(stderr, /Lines skipped.*: 2/)
})

test('no incident log is no failure', (t) => {
  assert.deepEqual(scratchHome(t).run(['report']), { code: 0, stdout: 'No incidents are on record.\n', stderr: '' })
})
