import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { count } from '../support/samples.mjs'
import { CASES } from './cases.mjs'
import { PATHS } from './paths.mjs'
import { deltasOf } from './provider.mjs'

/** A marker or a placeholder, with the fence that is closed ahead of it. Only some paths leave them. */
const MARKER = /(\n```)?\s*(\[(\d+ characters removed|no answer)\]|〔[^〕]+〕)\n*/g
const withoutMarkers = (text) => text.replace(MARKER, '\n').trim()
const MAX_COPIES_SHOWN = 60

/** A text that was streamed, without the copies of `refrain` that were shown before the cut. */
function withoutLoopStart(text, refrain, wasOneDelta) {
  const first = text.indexOf(refrain)
  if (first < 0) return text
  assert.ok(wasOneDelta || count(text, refrain) < MAX_COPIES_SHOWN)
  const after = text.slice(first).replaceAll(refrain, '')
  return text.slice(0, first) + refrain + (refrain.startsWith(after) ? '' : after)
}

for (const { name, takes = () => true, showsLoopStart, run } of PATHS) {
  describe(name, () => {
    for (const it of CASES.filter(takes)) {
      test(it.name, async (t) => {
        const { reply, kept, refrain, asksAgain = false } = it
        const result = await run(t, it)
        for (const kind of ['reasoning', 'text']) {
          let actual = result[kind] ?? ''
          if (refrain && showsLoopStart && !result.isHistory) {
            actual = withoutLoopStart(actual, refrain, Array.isArray(reply[kind]))
          }
          if (kept || asksAgain) assert.equal(withoutMarkers(actual), ((kept ?? reply)[kind] ?? '').trim(), kind)
          else assert.equal(actual, deltasOf(reply[kind]).join(''), kind)
        }
        const calls = (result.calls ?? []).map((call) => ({ name: call.name, arguments: call.arguments }))
        assert.deepEqual(calls, (kept ?? reply).calls ?? [])
        if ('askedAgain' in result) assert.equal(result.askedAgain, asksAgain)
      })
    }
  })
}

describe('from a server with no reasoning parser, a client gets the tag that it splits at', () => {
  const text = 'The port is set twice.\n</think>\n\nUse 8080.'
  for (const { name, run } of PATHS.filter((path) => path.name.startsWith('guard'))) {
    test(name, async (t) => assert.equal((await run(t, { reply: { text } })).text, text))
  }
})
