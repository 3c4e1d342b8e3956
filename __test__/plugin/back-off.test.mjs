// How long the plugin waits before each further attempt at a failed request.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Config } from '../../plugin/config.js'
import { Referee } from '../../plugin/turn/referee.js'

const settings = Config({ dsml: { maxConsecutive: 7 } })

function waits(failure, policy) {
  const referee = new Referee()
  return Array.from({ length: 8 }, () => referee.judgeFailure({ code: 'SERVER', ...failure }, settings, policy))
}

test("the wait doubles up to the host's default limit, until the attempts are spent", () => {
  assert.deepEqual(waits(), [500, 1000, 2000, 4000, 8000, 10_000, 10_000, undefined])
})

test("the provider's retry policy sets the first and the longest wait", () => {
  assert.deepEqual(waits({}, { initialDelayMs: 10, maxDelayMs: 50 }).slice(0, 5), [10, 20, 40, 50, 50])
})

test('a wait that the provider asks for is honoured up to a minute', () => {
  assert.deepEqual(waits({ providerRetryAfterMs: 3000 }).slice(0, 4), [3000, 3000, 3000, 4000])
  assert.equal(waits({ providerRetryAfterMs: 60_000 })[0], 60_000)
  assert.equal(waits({ providerRetryAfterMs: 60_001 })[0], undefined)
})
