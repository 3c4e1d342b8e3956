// The calls that the browser makes, with a stand-in for the host's connection.
import assert from 'node:assert/strict'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { LOOP, mount } from './parts.mjs'

async function openPage(t, config, services) {
  let route
  const connection = { fetch: { register: (registered) => (route = registered) } }
  const parts = await mount(t, config, { connection, ...services })
  const post = (body, type = 'application/json') =>
    route.fetch(
      new Request(`http://localhost${route.path}`, { method: 'POST', headers: { 'content-type': type }, body }),
    )
  const call = async (name, input) => (await post(JSON.stringify({ name, input }))).json()
  return { ...parts, post, call }
}

test('a call that is not well formed gets an error that says why', async (t) => {
  const { post, call } = await openPage(t)
  assert.equal((await post('{')).status, 400)
  assert.equal((await post('{"name":"health"}', 'text/plain')).status, 400)
  for (const [name, input, message] of [
    ['constructor', {}, /unknown call "constructor"/],
    ['session', {}, /^session must be a string/],
    ['allow', { session: 'a', sample: 'x'.repeat(1001) }, /^sample must be a string of 1 to 1000/],
    ['overview', { midnights: 'all' }, /^bad incident query/],
    ['save', { edits: [{ path: ['repeater', 'threshold'], value: 1 }] }, /^repeater\.threshold must be an integer/],
    ['save', { edits: [{ path: ['name'], value: 'x' }] }, /^unknown option name/],
  ]) {
    assert.match((await call(name, input)).error, message)
  }
})

test('a retry is known from its back-off until its step ends', async (t) => {
  const { ctx, call, record, agent } = await openPage(t)
  const retrying = agent('a')
  const retry = { rule: 'error:TIMEOUT', action: 'retried', attempt: 2, attempts: 5, delayMs: 3_600_000 }
  record(retrying, { ...LOOP, ...retry })
  const { waitMs, ...shown } = (await call('retry', { session: 'a' })).value
  assert.deepEqual(shown, { code: 'TIMEOUT', attempt: 2, attempts: 5 })
  assert.ok(waitMs > 0)
  assert.equal((await call('retry', { session: 'b' })).value, null)
  ctx.emit('session/event', retrying.session, { type: 'step/end' })
  assert.equal((await call('retry', { session: 'a' })).value, null)
})

test("where the host's YAML library is not found, the host saves, and the user is left a copy", async (t) => {
  const profileContext = {}
  const writes = []
  const settings = { mutate: (row, edits) => void writes.push([row, edits]) }
  const { call, home } = await openPage(t, {}, { profileContext, settings })
  const patchPath = join(home, 'profile.yml')
  Object.assign(profileContext, { home, patchPath, installAnchor: join(home, 'package.json') })
  writeFileSync(patchPath, '# Mine.\n[]\n')

  const edits = [
    { path: ['mode'], value: 'cut' },
    { path: ['hardStop'], value: 0 },
  ]
  assert.deepEqual(await call('save', { edits }), {})
  const expected = [
    { op: 'set', ...edits[0] },
    { op: 'unset', path: ['hardStop'] },
  ]
  assert.deepEqual(writes, [['stream-guard', expected]])
  const copy = readdirSync(home).find((name) => name.endsWith('.bak'))
  assert.equal(readFileSync(join(home, copy), 'utf8'), '# Mine.\n[]\n')
})

test('a row given with --patch is named as what overrides the card', async (t) => {
  const profileContext = { overlays: [{ id: 'stream-guard', config: {} }] }
  const { call, home } = await openPage(t, {}, { profileContext })
  Object.assign(profileContext, { home, patchPath: join(home, 'profile.yml') })
  assert.equal((await call('health')).value.patches.source, '--patch')
  assert.match((await call('save', { edits: [] })).error, /^--patch overrides /)
})
