import assert from 'node:assert/strict'
import { once } from 'node:events'
import { createRequire } from 'node:module'
import { test } from 'node:test'
import { Worker } from 'node:worker_threads'
import { DsmlSanitizer, LoopRescue, RepeaterDetector, StreamGuard } from '../../index.js'
import { firstLoop } from '../../scripts/first-loop.mjs'
import { healthyText, INTRO, LOOPS, range } from './samples.mjs'

const require = createRequire(import.meta.url)
const LINE = 'Let me check the config file once more.\n'
const CLOSER = '</｜DSML｜invoke>'

test('require and import give the same classes', () => {
  assert.equal(require('../../index.js').StreamGuard, StreamGuard)
})

test('five identical sentences are a loop, and four are not', () => {
  const detector = new RepeaterDetector()
  assert.equal(detector.push(LINE.repeat(4)), null)
  assert.deepEqual(detector.push(LINE), { rule: 'near-duplicate', kind: 'text', cut: LINE.length, sample: LINE.trim() })
})

test('the repeater ignores tags, skips fences and counts what is inside <thinking>', () => {
  const tagged = range(5, (n) => `<step id="${'x'.repeat(9 * n)}">${LINE.trim()}</step>\n`).join('')
  assert.ok(new RepeaterDetector().push(tagged))
  assert.equal(new RepeaterDetector().push(`\`\`\`\n${LINE.repeat(40)}`), null)
  assert.ok(new RepeaterDetector().push(`<thinking>\n${LINE.repeat(5)}`))
})

for (const [Detector, looping] of [
  [RepeaterDetector, LINE.repeat(5)],
  [LoopRescue, '再想一想吧。'.repeat(100)],
]) {
  test(`${Detector.name} reports a loop once, and its offsets keep counting until reset`, () => {
    const detector = new Detector()
    const { cut } = detector.push(looping)
    assert.equal(detector.push(INTRO.zh), null)
    assert.equal(detector.push(looping).cut, looping.length + INTRO.zh.length + cut)
    detector.reset()
    assert.equal(detector.push(looping).cut, cut)
  })

  test(`${Detector.name} keeps kinds apart, and never counts a tool call`, () => {
    const detector = new Detector()
    const [start, end] = [looping.slice(0, -9), looping.slice(-9)]
    assert.equal(detector.push(looping.repeat(9), 'tool-call'), null)
    assert.equal(detector.push(start, 'reasoning'), null)
    assert.equal(detector.push(end, 'text'), null)
    assert.equal(detector.push(end, 'reasoning').kind, 'reasoning')
  })
}

test('a tool call passes through with its markup', () => {
  for (const guard of [new StreamGuard(), new DsmlSanitizer()]) {
    assert.equal(guard.push(CLOSER, 'tool-call'), CLOSER)
    assert.equal(guard.finish('tool-call').leak, 'none')
  }
})

test('StreamGuard keeps its first loop until reset, and goes on returning text', () => {
  const guard = new StreamGuard()
  guard.push(LINE.repeat(5), 'reasoning')
  const { loop } = guard
  assert.equal(guard.push('啊'.repeat(2000)), '啊'.repeat(2000))
  guard.finish('reasoning')
  assert.equal(guard.loop, loop)
  guard.reset()
  assert.equal(guard.loop, null)
})

test('a cut is an offset into the text that was returned', () => {
  const guard = new StreamGuard()
  const shown = guard.push(`Done.${CLOSER}\n${INTRO.en}${LINE.repeat(6)}`)
  assert.ok(!shown.includes('DSML'))
  assert.ok(shown.slice(0, guard.loop.cut).endsWith(INTRO.en + LINE))
})

test('a flood of markup is a loop, though none of it is shown', () => {
  const loop = firstLoop(INTRO.zh + `${CLOSER}\n`.repeat(200))
  assert.equal(loop.rule, 'markup-flood')
  assert.equal(loop.cut, `${INTRO.zh}\n`.length)
})

test('a closing tag after each of many paragraphs is no loop', () => {
  const paragraph = (n) => healthyText('zh', 40, n + 1).replace(/[`\n]/g, '')
  assert.equal(firstLoop(range(200, (n) => `${paragraph(n)}${CLOSER}\n`).join('')), null)
})

test('every loop is the same at every delta size', () => {
  for (const [name, [body]] of Object.entries(LOOPS)) {
    const found = [1, 7, 1023, 1e6].map((size) => ({ ...firstLoop(INTRO.zh + body, undefined, size), at: 0 }))
    for (const loop of found) assert.deepEqual(loop, found[0], name)
  }
})

test('lone surrogates and NUL pass unchanged', () => {
  const guard = new StreamGuard()
  for (const delta of ['\ud83d', '\ude00', '\udc00a\0b\ud800', '']) assert.equal(guard.push(delta), delta)
})

test('several worker threads use the addon at once', async () => {
  const work = `
    const { parentPort, workerData: { entry, text } } = require('node:worker_threads')
    const { StreamGuard } = require(entry)
    const cuts = new Set()
    for (let round = 0; round < 200; round++) {
      const guard = new StreamGuard()
      for (const delta of text) guard.push(delta)
      cuts.add(guard.loop.cut)
    }
    parentPort.postMessage([...cuts])`
  const starts = range(4, (n) => `${healthyText('zh', 30 * (n + 1), n + 1)}\n`)
  const results = starts.map((start) => {
    const workerData = { entry: require.resolve('../../index.js'), text: start + LINE.repeat(6) }
    return once(new Worker(work, { eval: true, workerData }), 'message')
  })
  assert.deepEqual(
    (await Promise.all(results)).flat(2),
    starts.map((start) => start.length + LINE.length),
  )
})
