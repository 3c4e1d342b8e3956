import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { Config } from '../../plugin/config.js'
import plugin from '../../plugin/index.js'
import { configWith, OPTIONS, valueAt } from './parts.mjs'

const ranged = OPTIONS.filter((option) => 'min' in option)

test('an absent or empty config gives every default', () => {
  for (const config of [undefined, null, {}, { mode: null, detector: null, dsml: { recover: null } }]) {
    for (const option of OPTIONS) assert.deepEqual(valueAt(Config(config), option.path), option.default, option.path)
  }
})

test('a section keeps the defaults of the keys that it leaves out', () => {
  assert.deepEqual(Config({ repeater: { threshold: 9 } }).repeater, { ...Config().repeater, threshold: 9 })
})

test('zero, false and an empty list are values', () => {
  const { stallCalls, marker, dsml } = Config({ stallCalls: 0, marker: false, dsml: { retryCodes: [] } })
  assert.deepEqual([stallCalls, marker, dsml.retryCodes], [0, false, []])
})

test('a range takes its ends, and names itself beyond them', () => {
  for (const { path, min, max } of ranged) {
    for (const value of [min, max]) assert.equal(valueAt(Config(configWith(path, value)), path), value)
    for (const value of [min - 1, max + 1, Number.NaN, `${min}`]) {
      const message = new RegExp(`^${path} must be (an integer|a number) from ${min} to ${max}, not "?${value}"?$`)
      assert.throws(() => Config(configWith(path, value)), { message })
    }
  }
})

for (const [config, message] of [
  [{ mode: 'rescu' }, 'mode must be one of rescue, cut, observe, not "rescu"'],
  [{ enabled: 'no' }, 'enabled must be true or false, not "no"'],
  [{ hardStop: 1.5 }, 'hardStop must be an integer from 0 to 1000, not 1.5'],
  [{ dsml: { continueText: 7 } }, 'dsml.continueText must be a string, not 7'],
  [{ dsml: { retryCodes: 'TIMEOUT' } }, 'dsml.retryCodes must be a list of strings, not "TIMEOUT"'],
  [{ dsml: { neverCodes: [413] } }, 'dsml.neverCodes must be a list of strings, not [413]'],
  [{ dsml: false }, 'dsml must be a map of options, not false'],
  [['enabled'], 'config must be a map of options, not ["enabled"]'],
  [
    { repeater: { treshold: 4 } },
    'unknown option repeater.treshold; allowed: enabled, windowSize, threshold, similarity',
  ],
  [{ constructor: 1 }, 'unknown option constructor; allowed: enabled, mode, '],
]) {
  test(`the schema and an old host refuse ${JSON.stringify(config)}`, async () => {
    assert.throws(
      () => Config(config),
      (error) => error instanceof TypeError && error.message.startsWith(message),
    )
    const ctx = new Context()
    ctx.provide('agents', new Map())
    const start = async () => await ctx.plugin(plugin, config)
    await assert.rejects(start, (error) => error.message.includes(message))
  })
}

test('schemastery reads the wire form as a schema with the same defaults and limits', () => {
  const schema = new Schema(JSON.parse(JSON.stringify(Config)))
  const live = Object.entries(schema({})).map(([key, reference]) => [key, reference.get()])
  assert.deepEqual(Object.fromEntries(live.filter(([, value]) => value !== undefined)), Config())
  for (const { path, min, max } of ranged) {
    for (const value of [min, max]) schema(configWith(path, value))
    for (const value of [min - 1, max + 1]) assert.throws(() => schema(configWith(path, value)), /expected number/)
  }
  assert.throws(() => schema({ mode: 'other' }), /"rescue" \| "cut" \| "observe"/)
  assert.throws(() => schema({ hardStop: 1.5 }), /multiple of 1/)
})

test('new hosts know it for a native schema, and can rebuild each option for their form', () => {
  assert.equal(Schema.from(Config), Config)
  for (const [key, option] of Object.entries(Config.dict)) {
    const rebuilt = new Schema(option.toJSON())
    assert.equal(rebuilt.meta.volatile, true)
    assert.deepEqual(rebuilt(undefined).get(), Config()[key])
  }
})
