import assert from 'node:assert/strict'
import { test } from 'node:test'
import { setImmediate as settled } from 'node:timers/promises'
import { Context } from '@deepseek-ai/cordis'
import { Loader } from '@deepseek-ai/cordis-plugin-loader'
import { Config } from '../../plugin/config.js'
import { connectSettings } from '../../plugin/settings.js'
import { mount } from './parts.mjs'

/** A row under the real loader of new hosts, whose settings service has no `register`. */
async function loadRow(t, config) {
  const ctx = new Context()
  ctx.provide('settings', { describe: () => [] })
  ctx.provide('profileContext', { home: 'home', patchPath: 'web/patch.yml' })
  await ctx.plugin(Loader)
  t.after(() => ctx.fiber.dispose())
  const starts = []
  ctx.loader.builtins.guard = { Config, apply: (scoped, live) => void starts.push(connectSettings(scoped, live)) }
  await ctx.loader.create({ id: 'stream-guard', name: 'cordis:guard', config })
  await ctx.loader.await()
  async function update(next) {
    await ctx.loader.update('stream-guard', { config: next })
    await ctx.loader.await()
  }
  return { starts, update }
}

test('a new host changes the settings without restarting the plugin', async (t) => {
  const { starts, update } = await loadRow(t, { mode: 'cut' })
  const [settings] = starts
  const before = settings()

  const changed = { repeater: { threshold: 9 }, retryTemperature: 0.5 }
  await update(changed)
  assert.deepEqual(settings(), Config(changed))
  assert.deepEqual(before, Config({ mode: 'cut' }), 'a running request keeps its values')

  await update({})
  assert.deepEqual(settings(), Config())
  assert.equal(starts.length, 1)
})

test('the settings are the same object until one of them changes', async (t) => {
  const { starts, update } = await loadRow(t, { mode: 'cut' })
  const [settings] = starts
  const before = settings()
  assert.equal(settings(), before)
  await update({ mode: 'observe' })
  assert.notEqual(settings(), before)
})

test('on a new host a bad number takes its default, and is named with its file', async (t) => {
  const { mock } = t.mock.method(console, 'error', () => {})
  const { starts, update } = await loadRow(t, { mode: 'cut', repeater: { threshold: 1 } })
  const [settings] = starts
  assert.deepEqual(settings(), Config({ mode: 'cut' }))
  assert.match(mock.calls[0].arguments[0], /web.patch\.yml: repeater\.threshold must be .* that option's default/)
  await update({ repeater: { threshold: 2 } })
  assert.deepEqual([settings.faults(), settings().repeater.threshold], [[], 2])
})

test('any other fault may have been meant to hold the guard back, and keeps it off until it is corrected', async (t) => {
  const { starts, update } = await loadRow(t, {})
  // An unknown key makes the host start the plugin anew.
  const settings = () => starts.at(-1)()
  t.mock.method(console, 'error', () => {})
  for (const config of [{ mode: 'obsreve' }, { mdoe: 'observe' }, { incidentLog: 'no' }, { dsml: false }]) {
    await update(config)
    assert.deepEqual([settings().enabled, starts.at(-1).faults().length], [false, 1], JSON.stringify(config))
  }
  await update({ mode: 'observe' })
  assert.deepEqual(settings(), Config({ mode: 'observe' }))
})

test('an old host lays its stored values over the config while its service runs', async (t) => {
  const { ctx, settings } = await mount(t, { mode: 'cut', hardStop: 2 })
  const stored = { hardStop: 7 }
  function register(namespace, schema, { base }) {
    assert.equal(namespace, 'stream-guard')
    return { get: () => schema({ ...base, ...stored }) }
  }
  const service = await ctx.plugin((scoped) => void scoped.provide('settings', { register }))
  await settled()
  assert.deepEqual(settings(), Config({ mode: 'cut', hardStop: 7 }))

  await service.dispose()
  await settled()
  assert.deepEqual(settings(), Config({ mode: 'cut', hardStop: 2 }))
})

test('plain values serve as well as live ones', () => {
  assert.deepEqual(connectSettings(new Context(), { watch: 'text' })(), Config({ watch: 'text' }))
})
