// Editing a cordis.patch.yml. __test__/host/browser-card.test.mjs does it through the card of the real host.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import * as yaml from 'yaml'
import { Config } from '../../plugin/config.js'
import { editPatch } from '../../plugin/settings/patch.js'
import { OPTIONS } from './parts.mjs'

const OTHER_ROW = '- id: other\n  config:\n    url: !!js process.env.URL\n    note: "quoted"\n'
const TUNED = `# Dropped:
# - id: earlier
- id: stream-guard # ours
  config:
    # For the first week.
    mode: observe # then rescue
    # hardStop: 4
    marker: false
    repeater:
      threshold: 8 # 表格常有重复行
      similarity: 90
    dsml:
      retryCodes:
        - TIMEOUT # the office line
        - SERVER # on Mondays

${OTHER_ROW}`

const set = (name, value) => ({ path: name.split('.'), value })
const edit = (text, ...edits) => editPatch(yaml, text, edits)
const rowsOf = (text) => yaml.parse(text, { logLevel: 'error' })
const configOf = (text) => rowsOf(text).findLast(({ id, config }) => id === 'stream-guard' && config).config
const commentsOf = (text) => text.match(/#.*/g).sort()

test('a new value changes its own line and no other', () => {
  assert.equal(edit(TUNED, set('mode', 'cut')), TUNED.replace('mode: observe', 'mode: cut'))
  assert.equal(edit(TUNED, set('repeater.threshold', 12)), TUNED.replace('threshold: 8', 'threshold: 12'))
})

test('a BOM and CRLF stay', () => {
  const windows = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`
  const edits = [set('mode', 'cut'), set('dsml.continueText', 'Two\nlines')]
  assert.equal(edit(windows(TUNED), ...edits), windows(edit(TUNED, ...edits)))
})

test('unsetting every option keeps every comment and the other rows', () => {
  const restored = edit(TUNED, ...OPTIONS.map(({ path }) => set(path)))
  assert.deepEqual(Config(configOf(restored)), Config())
  assert.deepEqual(commentsOf(restored), commentsOf(TUNED))
  assert.ok(restored.endsWith(OTHER_ROW))
  assert.equal(configOf(edit(restored, set('mode', 'cut'))).mode, 'cut')
})

test('an edited list keeps the comments of its items, those that go included', () => {
  const edited = edit(TUNED, set('dsml.retryCodes', ['TIMEOUT', 'HTTP_502']))
  assert.deepEqual(configOf(edited).dsml.retryCodes, ['TIMEOUT', 'HTTP_502'])
  assert.deepEqual(commentsOf(edited), commentsOf(TUNED))
  assert.match(edited, /- TIMEOUT # the office line/)
})

test('what has no comment is removed without a trace', () => {
  const added = edit(TUNED, set('stuck.stopAfter', 9), set('hardStop', 2))
  assert.equal(edit(added, set('stuck.stopAfter'), set('hardStop')), TUNED)
})

test('text that YAML could misread comes back as it was typed', () => {
  for (const text of ['no', '# go on', 'a: b', '第一行\n第二行', '007', '!!js 1']) {
    assert.equal(configOf(edit(TUNED, set('dsml.continueText', text))).dsml.continueText, text)
  }
})

for (const [name, text] of [
  ['an empty list', '# Rows go here.\n[]\n'],
  ['other rows only', OTHER_ROW],
  ['a row without a config', '- id: stream-guard\n  disabled: false\n'],
  ['an empty config', '- id: stream-guard\n  config:\n'],
  ['a row in flow style', '[{ "id": "stream-guard", "config": { "repeater": null } }]'],
  ['two rows', '- id: stream-guard\n  config: { mode: cut }\n- id: stream-guard\n  config: {}\n- id: stream-guard\n'],
]) {
  test(`a file with ${name} gets the value where the host reads it`, () => {
    assert.deepEqual(configOf(edit(text, set('repeater.threshold', 9))), { repeater: { threshold: 9 } })
  })
}

test('a row that the user inserted is edited where it stands', () => {
  const text = '- insert:\n    - id: stream-guard\n      name: dsh-stream-guard\n      config:\n        mode: cut\n'
  assert.equal(edit(text, set('mode', 'observe')), text.replace('cut', 'observe'))
})

test('a first config in the file carries on what the layers beneath had set', () => {
  const edited = editPatch(yaml, '[]', [set('mode', 'cut')], { hardStop: 4 })
  assert.deepEqual(configOf(edited), { hardStop: 4, mode: 'cut' })
})

test("another row's values never change through an anchor", () => {
  const borrowing = '- id: other\n  config: &shared { enabled: true }\n- id: stream-guard\n  config: *shared\n'
  const configs = rowsOf(edit(borrowing, set('enabled', false))).map(({ config }) => config.enabled)
  assert.deepEqual(configs, [true, false])
  const lending = '- id: stream-guard\n  config: &shared { enabled: true }\n- id: other\n  config: *shared\n'
  assert.throws(() => edit(lending, set('enabled', false)), /YAML anchor/)
})

test('a file that is not a YAML list is refused with its line, and none of its text', () => {
  assert.throws(() => edit('- id: a\n  key: { secret\n', set('mode', 'cut')), {
    message: /^[^\n]* at line \d+, column \d+$/,
  })
  assert.throws(() => edit('mode: cut\n', set('mode', 'cut')), /a list of rows/)
})
