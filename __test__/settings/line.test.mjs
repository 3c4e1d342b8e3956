// The words of the line under a turn. __test__/host/browser-chat.test.mjs shows the line on the real hosts.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { belongsTo, isDisputable, summarize } from '../../client/chat/summary.mjs'
import { DICTIONARIES } from '../../client/words/index.mjs'
import { ACTIONS, FAMILIES, KINDS, kindOf } from '../../plugin/incidents/vocabulary.js'
import { LOOP, translator } from './parts.mjs'

const did = (rule, action, session = 'a') => ({ rule, action, session })
const lineOf = (incidents, language = 'en') => summarize(incidents, 'a', translator(DICTIONARIES[language]))

test('the line counts each deed once, and puts a bad ending first', () => {
  const incidents = [
    did('cycle', 'resumed'),
    did('drift', 'cut'),
    did('dsml:truncated', 'continued'),
    did('blank', 'continued'),
    did('stuck:calls', 'stopped', 'child'),
    did('blank', 'unfinished'),
    did('summary:cycle', 'stopped'),
    did('newer', 'rewritten'),
  ]
  assert.deepEqual(lineOf(incidents).split(' · '), [
    'Stream guard: the model did not finish this reply',
    'cut 2 loops',
    'asked again for 1 lost call',
    'continued 1 unfinished reply',
    '1 subagent did not finish',
    'discarded a faulty summary or title',
    'rewritten × 1',
  ])
})

test('every action, rule and kind has its words in both languages', () => {
  assert.deepEqual(Object.keys(DICTIONARIES.zh).sort(), Object.keys(DICTIONARIES.en).sort())
  for (const [language, words] of Object.entries(DICTIONARIES)) {
    for (const action of Object.keys(ACTIONS.en)) assert.doesNotMatch(lineOf([did('cycle', action)], language), /[×|{]/)
    for (const family of Object.values(FAMILIES).flat()) assert.ok(words[`rule.${family}.hint`], family)
    for (const kind of KINDS) assert.ok(words[`kind.${kind}`], kind)
  }
  assert.deepEqual(['error:HTTP_502', 'arguments:cycle', 'newer'].map(kindOf), ['error', 'call', 'other'])
})

test('every loop rule of the manual counts as a loop, so that it can be disputed', () => {
  const manual = readFileSync(new URL('../../docs/loops.md', import.meta.url), 'utf8')
  const rules = Array.from(manual.matchAll(/^### ([a-z-]+)$/gm), ([, rule]) => rule)
  assert.ok(rules.includes('cycle'))
  for (const rule of rules) assert.equal(kindOf(rule), 'loop', `${rule} is missing from plugin/incidents/vocabulary.js`)
})

test("an incident goes under its turn; an older line, or one in a subagent's own chat, goes by its time", () => {
  const location = { turn: 2, start: { time: 1000 }, end: { time: 2000 } }
  const [during, after] = [1500, 2500].map((time) => new Date(time).toISOString())
  for (const [incident, session, expected] of [
    [{ turn: 2, time: after }, 'a', true],
    [{ turn: 1, time: during }, 'a', false],
    [{ turn: 2, root: 'a', time: after }, 'a', true],
    [{ turn: 7, root: 'a', time: during }, 'child', true],
    [{ turn: null, time: during }, 'a', true],
    [{ turn: null, time: after }, 'a', false],
  ]) {
    assert.equal(belongsTo(incident, session, location), expected, JSON.stringify(incident))
  }
})

test('"This was not a loop" is offered only where there is a repetition to let through', () => {
  const rules = ['cycle', 'arguments:cycle', 'stuck:calls', 'guard-failure', 'summary:cycle']
  assert.deepEqual(
    rules.filter((rule) => isDisputable({ ...LOOP, rule })),
    ['cycle'],
  )
  assert.equal(isDisputable({ ...LOOP, sample: null }), false)
})
