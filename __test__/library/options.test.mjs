import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { describe, test } from 'node:test'
import { DsmlSanitizer, LoopRescue, RepeaterDetector, StreamGuard } from '../../index.js'
import { firstLoop } from '../../scripts/first-loop.mjs'
import { FILLER, healthyText, INTRO, LOOPS, lines, pool, range, seeded } from './samples.mjs'

const SPEC = JSON.parse(readFileSync(new URL('../../lib/options.json', import.meta.url)))
const LINE = 'Let me check the config file once more.\n'
const fresh = (seed) =>
  `${healthyText('en', 200, seed)
    .replace(/[^a-z]+/g, ' ')
    .slice(0, 40)
    .trim()}.\n`

describe('a mistake is refused with its name and what is allowed', () => {
  const mistakes = [
    [() => new RepeaterDetector({ treshold: 5 }), /unknown option treshold; .*threshold/],
    [() => new StreamGuard({ threshold: 5 }), /unknown option threshold; .*repeater/],
    [() => new LoopRescue({ poolWindow: '30' }), /poolWindow must be an integer from 6 to 1000, not "30"/],
    [() => new LoopRescue({ poolWindow: 7.5 }), /poolWindow must be an integer/],
    [() => new LoopRescue({ poolMinCoverage: Number.NaN }), /poolMinCoverage must be a number .* not "NaN"/],
    [() => new LoopRescue({ cycleMinChars: () => 1 }), /cycleMinChars must be an integer/],
    [() => new DsmlSanitizer({ sanitize: 'no' }), /sanitize must be true or false/],
    [() => new StreamGuard({ dsml: null }), /dsml must be an object/],
    [() => new StreamGuard({ tolerate: 'again' }), /tolerate must be a list of strings/],
    [() => new StreamGuard('strict'), /options must be an object/],
    [() => new StreamGuard().push(undefined), /delta must be a string/],
    [() => new LoopRescue().push('a', 'thinking'), /kind must be 'text', 'reasoning' or 'tool-call', not thinking/],
    [() => new DsmlSanitizer().finish('thinking'), /kind must be/],
  ]
  for (const [act, message] of mistakes) test(message.source, () => assert.throws(act, message))
})

test('every number works at its limits, and is refused past them', () => {
  const text = Object.values(LOOPS)
    .map(([body]) => INTRO.zh + body)
    .join('\n')
  for (const section of ['detector', 'repeater', 'dsml']) {
    for (const [name, { min, max }] of Object.entries(SPEC[section].fields).filter(([, it]) => 'min' in it)) {
      const guardWith = (value) => new StreamGuard({ [section]: { [name]: value } })
      const refusal = new RegExp(`${section}.${name} must be .* from ${min} to ${max}`)
      for (const value of [min, max]) assert.equal(guardWith(value).push(text), text)
      for (const value of [min - 1, max + 1]) assert.throws(() => guardWith(value), refusal)
    }
  }
})

describe('each option does what its name says', () => {
  const repeats = (options, text) => Boolean(new RepeaterDetector(options).push(text))

  test('threshold', () => {
    for (const threshold of [2, 8, 40]) {
      assert.ok(!repeats({ threshold }, LINE.repeat(threshold - 1)))
      assert.ok(repeats({ threshold }, LINE.repeat(threshold)))
    }
  })

  test('windowSize', () => {
    const everyFifthLine = range(100, (n) => (n % 5 ? fresh(n) : LINE)).join('')
    assert.ok(!repeats({ windowSize: 50 }, everyFifthLine))
    assert.ok(repeats({ windowSize: 100 }, everyFifthLine))
  })

  test('similarity', () => {
    const nineTenthsAlike = lines(5, (n) => `Let me check the config file again ${'bd'[n % 2].repeat(4)}.`)
    assert.ok(!repeats({ similarity: 91 }, nineTenthsAlike))
    assert.ok(repeats({ similarity: 90 }, nineTenthsAlike))
  })

  test('lines that all differ are a list, until there are ten times `threshold` of them', () => {
    const list = (count) =>
      lines(count, (n) => `Mirror ${100 + n} has the current release and serves it over both protocols.`)
    assert.ok(!repeats({}, list(49)))
    assert.ok(repeats({}, list(50)))
  })

  test('cycleMinChars', () => {
    for (const cycleMinChars of [100, 600, 5000, 100_000]) {
      const loop = firstLoop('and then we wait '.repeat(7000), { detector: { cycleMinChars } }, 1)
      assert.equal(loop.at, cycleMinChars)
    }
  })

  test('poolWindow', () => {
    const text = pool('zh', 6, '\n', 1)
    const read = (poolWindow) => text.slice(0, firstLoop(text, { detector: { poolWindow } }, 1).at)
    for (const size of [40, 60, 100]) assert.equal(read(size).match(/。/g).length, 0.75 * size)
  })

  test('poolMinCoverage', () => {
    const pick = seeded(3)
    const halfFiller = range(60, (n) => `${fresh(n + 1)}${FILLER.en[pick(5)]}\n`).join('')
    assert.equal(firstLoop(halfFiller, { detector: { poolMinCoverage: 0.6 } }), null)
    assert.equal(firstLoop(halfFiller, { detector: { poolMinCoverage: 0.45 } }).rule, 'phrase-pool')
  })

  test('enabled and sanitize', () => {
    const off = { enabled: false }
    assert.equal(firstLoop(LINE.repeat(6), { repeater: off }), null)
    assert.equal(firstLoop('啊'.repeat(9000), { detector: off }), null)
    const leaking = 'Done.</｜DSML｜invoke>'
    for (const [dsml, leak] of [
      [off, 'none'],
      [{ sanitize: false }, 'tail-close'],
    ]) {
      const guard = new StreamGuard({ dsml })
      assert.deepEqual([guard.push(leaking), guard.finish().leak], [leaking, leak])
    }
  })
})

describe('tolerate', () => {
  const wanted = {
    'a sentence 50 times': (count) => '我以后一定按时完成作业。\n'.repeat(50 * count),
    'a long line 50 times': (count) => LINE.repeat(50 * count),
    'a pool': (count) => pool('zh', 8, '\n', 1, 1000 * count),
  }
  for (const [name, write] of Object.entries(wanted)) {
    test(`${name} passes the second time, but not without end`, () => {
      const first = firstLoop(INTRO.zh + write(1))
      const options = { tolerate: [first.sample] }
      assert.equal(firstLoop(INTRO.zh + write(1), options), null)
      assert.ok(firstLoop(INTRO.zh + write(20), options).cut <= first.cut + 100)
    })
  }

  test('other content needs no more evidence', () => {
    assert.deepEqual(firstLoop(LINE.repeat(9), { tolerate: ['好。执行。', ''] }), firstLoop(LINE.repeat(9)))
  })
})
