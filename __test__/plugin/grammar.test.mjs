// Seeded properties of the plugin's stream wrapper.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import * as fc from 'fast-check'
import { CLOSERS, LEAK, prose, REFRAIN } from '../support/samples.mjs'
import { assemble, assertGrammar, callBlock, deltas, end, failure, finish, start, USAGE } from './chunks.mjs'
import { collect, startHost } from './stand-in.mjs'

const RUNS = { seed: 20, numRuns: 1500 }
const HARMLESS = ['', ' ', '\n\n', '<', '<｜', '`', '```\n', '😀', '先看日志。', 'Done:', prose(60)]
const HARMFUL = [LEAK, `\n${LEAK}`, LEAK.slice(0, 70), CLOSERS, '</think>', REFRAIN.repeat(40)]

const textFrom = (parts, maxLength) => fc.array(fc.constantFrom(...parts), { maxLength }).map((it) => it.join(''))
const anyText = textFrom([...HARMLESS, ...HARMFUL], 3)
const index = fc.nat(3)
const kind = fc.constantFrom('text', 'reasoning')
const ending = fc.constantFrom(finish(), finish('tool-calls'), finish('max-tokens'), failure('SERVER'))

/** Any chunks in any order: stray, repeated, unclosed, of the wrong type, after the finish or with none. */
const anyChunks = fc
  .array(
    fc.oneof(
      fc.tuple(index, kind).map((args) => [start(...args)]),
      {
        weight: 4,
        arbitrary: fc.tuple(index, kind, anyText, fc.integer({ min: 1, max: 99 })).map((it) => deltas(...it)),
      },
      fc.tuple(index, kind, anyText).map((args) => [end(...args)]),
      index.chain((at) => fc.subarray(callBlock(at))),
      fc.oneof(fc.constant(USAGE), ending).map((chunk) => [chunk]),
    ),
    { maxLength: 12 },
  )
  .map((groups) => groups.flat())

/** A response that obeys the grammar, with its blocks interleaved at random. */
function wellFormed(text) {
  const textBlock = fc.tuple(kind, text, fc.integer({ min: 1, max: 20 })).map(([type, whole, size]) => (at) => [
    start(at, type),
    ...deltas(at, type, whole, size),
    end(at, type, whole),
  ])
  const blocks = fc.array(fc.oneof({ weight: 4, arbitrary: textBlock }, fc.constant(callBlock)), { maxLength: 3 })
  return fc.tuple(blocks, fc.iterator(fc.nat(), { minLength: Infinity })).map(([makers, picks]) => {
    const queues = makers.map((make, at) => make(at))
    const chunks = []
    for (let left = queues; left.length > 0; left = left.filter((queue) => queue.length > 0)) {
      const pick = picks.next().value
      chunks.push(...left[pick % left.length].splice(0, 1 + (pick % 7) ** 3))
    }
    const entries = chunks.filter(({ blockType }) => blockType).map(({ blockType }) => ({ type: blockType }))
    return [...chunks, USAGE, finish('stop', { replayState: { response: {}, blocks: entries } })]
  })
}

async function check(t, config, arbitrary, holds) {
  const report = t.mock.method(console, 'error')
  const host = await startHost(t, { incidentLog: false, ...config })
  const property = fc.asyncProperty(arbitrary, async (input) => {
    holds(await collect(host.createAgent([]).stream(input)), input)
  })
  await fc.assert(property, RUNS)
  assert.equal(report.mock.callCount(), 0)
}

for (const config of [{}, { marker: false, dsml: { recover: true } }, { hardStop: 1, dsml: { sanitize: false } }]) {
  test(`whatever comes in, what goes out obeys the grammar, with ${JSON.stringify(config)}`, (t) =>
    check(t, config, anyChunks, assertGrammar))
}

test('mode observe changes nothing, whatever comes in', (t) =>
  check(t, { mode: 'observe' }, anyChunks, (output, input) => assert.deepEqual(output, input)))

test('healthy blocks are shown and stored whole, however they interleave', (t) =>
  check(t, { unfinished: { enabled: false } }, wellFormed(textFrom(HARMLESS, 4)), (output, input) => {
    assertGrammar(output)
    for (const at of [0, 1, 2]) {
      const only = (chunks) => assemble(chunks.filter((chunk) => chunk.index === at))
      assert.deepEqual(only(output), only(input))
    }
    assert.ok(output.includes(USAGE))
  }))

test('an edited message has no half call, no new empty text, and a replay state that matches', (t) =>
  check(t, { marker: false, dsml: { recover: true } }, wellFormed(anyText), (output, input) => {
    assertGrammar(output)
    const { content, replayState } = assemble(output)
    const blanks = (blocks) => blocks.filter(({ type, text }) => type === 'text' && !text.trim()).length
    const hasOutput = (blocks) =>
      blocks.some(({ type, text }) => type === 'tool-call' || (type === 'text' && text.trim()))
    const original = assemble(input).content
    assert.ok(blanks(content) <= blanks(original))
    assert.ok(hasOutput(content) || !hasOutput(original))
    for (const call of content.filter(({ type }) => type === 'tool-call')) JSON.parse(call.arguments)
    const types = (blocks) => blocks.map(({ type }) => type)
    if (replayState) assert.deepEqual(types(replayState.blocks), types(content))
  }))
