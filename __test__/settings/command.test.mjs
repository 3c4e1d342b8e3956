import assert from 'node:assert/strict'
import { cpSync, readdirSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { test } from 'node:test'
import { setImmediate as settled } from 'node:timers/promises'
import { Context } from '@deepseek-ai/cordis'
import { LOOP, mount } from './parts.mjs'

const ENGLISH = { language: 'en' }
const childOf = (parentSession) => ({ origin: 'subagent', parentSession })

test('/guard counts the incidents of this session and its subagents', async (t) => {
  const { guard, record, agent, home } = await mount(t, ENGLISH)
  const session = agent('a')
  assert.match((await guard(session)).text, /^Stream guard is on \(cut and resume\)\. No incidents in this session\.\n/)

  record(session, LOOP)
  record(agent('b', childOf('a')), LOOP)
  record(session, { ...LOOP, rule: 'error:TIMEOUT', action: 'retried', removed: '' })
  record(agent('other'), LOOP)
  assert.deepEqual((await guard(session)).text.split('\n'), [
    'Stream guard is on (cut and resume). 3 incidents in this session:',
    '  2 × cycle: cut and resumed',
    '  1 × error:TIMEOUT: retried',
    '/guard last shows the latest text.',
    `Incident log: ${join(home, 'stream-guard', 'incidents.jsonl')}`,
  ])
})

test('/guard off holds for one session and its subagents, not for a fork', async (t) => {
  const { guard, isOff, agent } = await mount(t, ENGLISH)
  const agents = [agent('a'), agent('b', childOf('a')), agent('c', childOf('b')), agent('fork', { parentSession: 'a' })]
  assert.match((await guard(agents[0], ' OFF ')).text, /off for this session/)
  assert.deepEqual(agents.map(isOff), [true, true, true, false])
  assert.equal(isOff(agent('a')), true, 'also when the host opens the session anew')

  assert.match((await guard(agents[0], ' on')).text, /is on/)
  assert.deepEqual(agents.map(isOff), [false, false, false, false])
})

test('/guard on does not claim to override the main switch', async (t) => {
  const { guard, agent } = await mount(t, { ...ENGLISH, enabled: false })
  assert.match((await guard(agent('a'), ' on')).text, /switched off in its settings/)
})

test('/guard last shows the latest removal as inert text', async (t) => {
  const { guard, record, agent } = await mount(t, ENGLISH)
  const session = agent('a')
  assert.equal((await guard(session, ' last')).text, 'Nothing has been removed in this session.')

  record(session, { ...LOOP, removed: '\u001b[2J\u202eabc\rx\r\nStream guard is off.' })
  record(session, { ...LOOP, rule: 'stall', action: 'nudged', removed: '' })
  const [heading, ...lines] = (await guard(session, ' last')).text.split('\n')
  assert.match(heading, /^Removed 32 characters \(cycle, \d{4}-\d\d-\d\d \d\d:\d\d:\d\d\)$/)
  assert.deepEqual(lines, ['│ \\u001b[2J\\u202eabc\\rx', '│ Stream guard is off.'])
})

test('/guard last shortens a long text between characters, and points to the rest', async (t) => {
  const { guard, record, agent } = await mount(t, ENGLISH)
  record(agent('a'), { ...LOOP, mode: 'observe', action: 'observed', removed: `x${'😀'.repeat(1000)}` })
  const [heading, excerpt, rest, log] = (await guard(agent('a'), ' last')).text.split('\n')
  assert.match(heading, /^Found 2001 characters and left them in place/)
  assert.equal(excerpt, `│ x${'😀'.repeat(499)}`)
  assert.equal(rest, '… and 1002 more characters.')
  assert.match(log, /incidents\.jsonl$/)
})

test('anything else gets the usage, in the language of the session', async (t) => {
  const { guard, language, agent } = await mount(t)
  const session = agent('a')
  language.heard(session, '你好')
  for (const input of [' stop', ' off now', ' constructor']) {
    assert.deepEqual(await guard(session, input), {
      kind: 'error',
      text: '用法：/guard、/guard last、/guard off 或 /guard on',
    })
  }
})

test('with no binary the plugin still loads its config, and /guard says why it does nothing', async (t) => {
  const { home, agent } = await mount(t)
  t.mock.method(console, 'error', () => {})
  for (const part of ['package.json', 'lib', 'plugin']) {
    cpSync(new URL(`../../${part}`, import.meta.url), join(home, part), { recursive: true })
  }
  const ctx = new Context()
  const commands = []
  ctx.provide('agents', new Map())
  ctx.provide('commands', { register: (command) => commands.push(command) })
  await ctx.plugin(createRequire(import.meta.url)(join(home, 'plugin/index.js')), ENGLISH)
  await settled()
  assert.match(
    (await commands[0].handler({ agent: agent('a'), rawInput: '' })).text,
    /^Stream guard cannot run\. .*no usable binary/,
  )
})

test('after a restart /guard reads the log, lines of the first release included', async (t) => {
  const { incidents, record, agent, home, restart } = await mount(t, ENGLISH)
  record(agent('a'), LOOP)
  await incidents.flush()
  const old = { v: 1, time: '2026-12-01T00:00:00.000Z', session: 'a', rule: 'new-rule', action: 'new-action' }
  writeFileSync(join(home, 'stream-guard', 'incidents.1.jsonl'), `${JSON.stringify(old)}\n`)
  const { guard } = await restart()
  assert.match(
    (await guard(agent('a'))).text,
    /2 incidents.*\n {2}1 × new-rule: new-action\n {2}1 × cycle: cut and resumed/,
  )
  assert.match((await guard(agent('a'), 'last')).text, /│ Again\. Again\./)
})

test('/guard off and on tell their listeners, after the switch has moved', async (t) => {
  const { guard, isOff, onSwitch, agent } = await mount(t)
  const seen = []
  onSwitch(() => seen.push(isOff(agent('a'))))
  for (const verb of ['off', 'last', 'on']) await guard(agent('a'), verb)
  assert.deepEqual(seen, [true, false])
})

test('an allowed sample holds for a session and its subagents, after a restart too, until it is undone', async (t) => {
  const { allowList, agent, restart } = await mount(t)
  const agents = [agent('../a'), agent('b', childOf('../a')), agent('other')]
  for (const sample of ['La la. ', '啦啦。', 'La la. ']) allowList.set('../a', sample, true)
  const next = await restart()
  const both = ['啦啦。', 'La la. ']
  assert.deepEqual(agents.map(next.allowed), [both, both, []])
  next.allowList.set('../a', '啦啦。', false)
  assert.deepEqual(next.allowed(agents[1]), ['La la. '])
})

test('a damaged file of allowed samples allows nothing, and can be written again', async (t) => {
  const { allowList, agent, home, restart } = await mount(t)
  allowList.set('a', 'La la. ', true)
  const folder = join(home, 'stream-guard', 'allowed')
  writeFileSync(join(folder, readdirSync(folder)[0]), '{"v":1,"sam')
  const next = await restart()
  assert.deepEqual(next.allowed(agent('a')), [])
  next.allowList.set('a', 'Again. ', true)
  assert.deepEqual(next.allowed(agent('a')), ['Again. '])
})
