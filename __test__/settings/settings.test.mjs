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

test('a bad edit on a new host leaves the settings in force', async (t) => {
  const { starts, update } = await loadRow(t, { mode: 'cut' })
  await update({ mode: 'other' })
  assert.equal(starts[0]().mode, 'cut')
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
