// The bundled card under React 19, which later hosts bring, on a host that does not carry the plugin's own calls.
// __test__/host/browser-card.test.mjs runs it on the real hosts, under React 18.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { afterEach, test } from 'node:test'
import { setImmediate as settled } from 'node:timers/promises'
import { Context } from '@deepseek-ai/cordis'
import React, { act } from 'react'
import { create } from 'react-test-renderer'
import { Config } from '../../plugin/config.js'
import { OPTIONS, translator } from './parts.mjs'

globalThis.IS_REACT_ACT_ENVIRONMENT = true
// The one setting in which React supports its test renderer without a warning.
globalThis.IS_REACT_NATIVE_TEST_ENVIRONMENT = true

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8')

let script
const browser = {
  window: Object.assign(new EventTarget(), { __ModuleLoader__: { load: (loaded) => (script = loaded) } }),
  document: { createElement: () => ({}), head: { appendChild: (element) => element } },
  navigator: { userAgent: '' },
  fetch: async () => new Response('', { status: 403 }),
}
new Function(...Object.keys(browser), read('plugin/client.js'))(...Object.values(browser))
const client = script.factory((name) => ({ react: React })[name])

const opened = []
afterEach(() => act(async () => void opened.splice(0).map((view) => view.unmount())))

async function openCard({ user = {}, base = {}, answer = async () => true, ...snapshot } = {}, language = 'en') {
  const state = {
    status: 'ready',
    writable: true,
    value: Config({ ...base, ...user }),
    base: Config(base),
    user,
    ...snapshot,
  }
  const writes = []
  const form = {
    getSnapshot: () => state,
    subscribe: () => () => {},
    mutate(edits) {
      writes.push(edits)
      return answer()
    },
  }
  const host = {}
  const ctx = new Context()
  ctx.provide('configForms', { get: (row) => row === 'stream-guard' && form })
  ctx.provide('locale', { register: (_, dictionaries) => void Object.assign(host, { dictionaries }) })
  ctx.provide('slots', {
    inject: (slot, register) => slot === 'plugins.bundle.config' && register(),
    register: (options, Card) => Object.assign(host, { options, Card }),
  })
  await ctx.plugin(client)
  await settled()

  const t = translator(host.dictionaries[language])
  const view = await act(async () =>
    create(React.createElement(host.Card, { ...host.options.inject(), view: 'page', t })),
  )
  const { root } = view
  opened.push(view)
  const control = (name) => root.findByProps({ name }).props
  return {
    ...host,
    root,
    writes,
    control,
    type: (name, value) => act(async () => control(name).onChange({ target: { value } })),
    note: (name) => root.findByProps({ id: control(name)['aria-describedby'] }).children.join(''),
    status: () => root.findByProps({ role: 'status' }).children.join(''),
    canApply: () => !root.findByProps({ type: 'submit' }).props['aria-disabled'],
    apply: () => act(async () => root.findByType('form').props.onSubmit({ preventDefault() {} })),
    press: (label) => act(async () => root.findByProps({ type: 'button', children: label }).props.onClick()),
  }
}

test('it sits on the page of the package, under the names of locale/', async () => {
  const { options, dictionaries } = await openCard()
  const { name } = JSON.parse(read('package.json'))
  assert.deepEqual([script.id, options.name, options.key], [name, 'plugins.bundle.config', name])
  for (const [language, words] of Object.entries(dictionaries)) {
    const { meta } = JSON.parse(read(`locale/${language}.json`))
    assert.deepEqual(meta, { title: words.title, description: words['title.hint'] })
  }
})

for (const language of ['en', 'zh']) {
  test(`every option shows its default and a hint, in ${language}`, async () => {
    const card = await openCard({}, language)
    for (const option of OPTIONS) {
      const { checked, value } = card.control(option.path)
      assert.equal(String(checked ?? value), [option.default ?? ''].flat().join(', '))
      assert.match(card.note(option.path), language === 'zh' ? /\p{Script=Han}/u : /^[ -~]+$/)
    }
    assert.equal(card.canApply(), false)
  })
}

test('Apply sends what changed, in one write', async () => {
  const card = await openCard()
  await card.type('mode', 'observe')
  await card.type('repeater.threshold', ' １２ ')
  await card.type('hardStop', '0')
  await card.type('dsml.sanitize')
  await card.type('retryTemperature', '０。５')
  await card.type('dsml.retryCodes', 'TIMEOUT，SERVER、 HTTP_502,')
  await card.type('dsml.neverCodes', '')
  await card.apply()
  const set = (path, value) => ({ op: 'set', path: path.split('.'), value })
  assert.deepEqual(card.writes, [
    [
      set('mode', 'observe'),
      set('retryTemperature', 0.5),
      set('repeater.threshold', 12),
      set('dsml.sanitize', false),
      set('dsml.retryCodes', ['TIMEOUT', 'SERVER', 'HTTP_502']),
      set('dsml.neverCodes', []),
    ],
  ])
  assert.match(card.status(), /^Saved/)
})

test('a value that is blank, or the one beneath it, is unset', async () => {
  const card = await openCard({ base: { hardStop: 4 }, user: { hardStop: 9, stallCalls: 8, retryTemperature: 1 } })
  await card.type('hardStop', '4')
  await card.type('stallCalls', '')
  await card.type('retryTemperature', ' ')
  await card.apply()
  assert.deepEqual(card.writes, [
    ['hardStop', 'stallCalls', 'retryTemperature'].map((key) => ({ op: 'unset', path: [key] })),
  ])
})

test('Restore defaults waits for Apply, which then unsets what is stored', async () => {
  const card = await openCard({ user: { repeater: { threshold: 9 }, marker: true } })
  await card.press('Restore defaults')
  assert.deepEqual([card.writes, card.control('repeater.threshold').value], [[], '5'])
  await card.apply()
  assert.deepEqual(card.writes, [[['marker'], ['repeater', 'threshold']].map((path) => ({ op: 'unset', path }))])
})

test('a switch that another one overrules says so', async () => {
  const card = await openCard({ user: { dsml: { enabled: false } } })
  assert.equal(card.note('dsml.thinkingTags'), 'Has no effect while Leaked markup is off.')
  assert.equal(card.note('dsml.autoContinue'), 'After a lost call, an early stop or a failed request.')
})

test('the switch for loops moves both sets of rules, and is on while either is', async () => {
  const card = await openCard({ user: { detector: { enabled: false } } })
  const switches = () => ['loops', 'repeater.enabled', 'detector.enabled'].map((name) => card.control(name).checked)
  assert.deepEqual(switches(), [true, true, false])
  await card.type('loops')
  assert.deepEqual(switches(), [false, false, false])
  await card.type('loops')
  assert.deepEqual(switches(), [true, true, true])
})

for (const [name, text, message] of [
  ['repeater.threshold', '1', 'Enter a whole number from 2 to 1000.'],
  ['repeater.threshold', '5.5', 'Enter a whole number from 2 to 1000.'],
  ['repeater.threshold', '0x10', 'Enter a whole number from 2 to 1000.'],
  ['detector.poolMinCoverage', '75', 'Enter a number from 0.1 to 1.'],
]) {
  test(`${text} for ${name} is explained in place, and blocks Apply`, async () => {
    const card = await openCard()
    await card.type('mode', 'cut')
    await card.type(name, text)
    assert.equal(card.note(name), message)
    assert.match(card.status(), /^Correct first: \w/)
    assert.equal(card.canApply(), false)
  })
}

for (const [name, answer] of [
  ['refused', async () => false],
  ['lost', () => Promise.reject(new Error('offline'))],
]) {
  test(`a ${name} write says so and keeps what was typed`, async () => {
    const card = await openCard({ answer })
    await card.type('hardStop', '3')
    await card.apply()
    assert.match(card.status(), /did not save/)
    assert.deepEqual([card.control('hardStop').value, card.canApply()], ['3', true])
  })
}

test('settings that are read-only or unavailable say so', async () => {
  const readOnly = await openCard({ writable: false })
  assert.match(readOnly.status(), /read-only/)
  assert.ok(readOnly.root.findAllByType('fieldset').every(({ props }) => props.disabled))
  const unavailable = await openCard({ status: 'unavailable', value: undefined })
  assert.match(unavailable.root.findAllByType('p')[0].children[0], /not available/)
})
