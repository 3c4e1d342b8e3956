// Short deltas are gathered in JavaScript. That must change nothing: not the text, nor the delta that shows a loop.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import * as fc from 'fast-check'
import { connect, push } from '../../lib/core/push.js'
import { CLOSERS, LEAK, prose, REFRAIN } from '../support/samples.mjs'

const addon = connect()
const PIECES = [
  prose(300),
  '先看日志。',
  REFRAIN.repeat(8),
  '好'.repeat(7000),
  '好。执行。继续。好。继续。执行。'.repeat(6),
  'Go. OK. Yes. OK. Go. Yes. '.repeat(6),
  'ab '.repeat(3000),
  LEAK,
  CLOSERS,
  'a/b <',
  '"',
]
const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 5 }).map((pieces) => pieces.join(''))
const deltas = fc
  .tuple(text, fc.integer({ min: 1, max: 14 }))
  .map(([whole, size]) => whole.match(RegExp(`[^]{1,${size}}`, 'g')) ?? [])
/** Two streams, and how many deltas of one come before the other takes its turn. */
const streams = fc.tuple(deltas, deltas, fc.constantFrom(1, 5, 1000))

const OPENERS = {
  'a class': () => {
    const handle = addon.open(undefined, undefined)
    return { handle, end: () => [addon.finish(handle), addon.close(handle)] }
  },
  'a text part': () => {
    const response = new addon.Session().respond(new addon.Config('{}'), [], [], false)
    return { handle: response.openText(false), end: () => response.close(0) }
  },
  'a call': () => {
    const response = new addon.Session().respond(new addon.Config('{}'), [], [], false)
    return { handle: response.openCall().handle, end: () => response.close(0) }
  },
}

function results([first, second, turn], open, send) {
  const sides = [first, second].map((all) => ({ all: ['{"a":"', ...all], ...open(), seen: [] }))
  for (let at = 0; sides.some(({ all }) => at < all.length); at += turn) {
    for (const { all, handle, seen } of sides)
      for (const delta of all.slice(at, at + turn)) seen.push(send(handle, delta))
  }
  return JSON.stringify(sides.map(({ seen, end }) => [seen, end()]))
}

for (const [name, open] of Object.entries(OPENERS)) {
  test(`each delta of ${name} gives what a direct call gives`, (t) => {
    const same = (input) => results(input, open, push) === results(input, open, addon.push)
    fc.assert(fc.property(streams, same), { seed: 19, numRuns: 150 })

    const calls = t.mock.method(addon, 'push')
    const healthy = prose(4000).match(/.{1,4}/gs)
    results([healthy, [], 1000], open, push)
    assert.ok(calls.mock.callCount() < healthy.length / 5, 'most deltas are gathered')
  })
}

test('text that was gathered for a stream never reaches the one that takes its place', () => {
  const first = addon.open(undefined, undefined)
  for (const delta of ['Now I', ' edit', ' it:']) push(first, delta)
  addon.close(first)
  const second = addon.open(undefined, undefined)
  assert.deepEqual([second, addon.finish(second)], [first, null])
})

test('a call that fails before it reaches the core leaves nothing behind for another stream', (t) => {
  const [first, second] = [addon.open(undefined, undefined), addon.open(undefined, undefined)]
  push(first, 'Done.')
  t.mock.method(addon, 'push', () => assert.fail('a fault'), { times: 1 })
  assert.throws(() => push(first, '\n</think>'), /a fault/)
  assert.equal(push(second, `Checking.\n${LEAK}`), 'Checking.\n')
  assert.equal(addon.finish(first), null)
})
