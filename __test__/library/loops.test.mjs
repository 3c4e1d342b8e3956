import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { firstLoop } from '../../scripts/first-loop.mjs'
import { FILLER, HONEST, healthyText, INTRO, LOOPS, pool, range, seeded } from './samples.mjs'

describe('is caught, and cut after the healthy text', () => {
  for (const [name, [body, mostLeft]] of Object.entries(LOOPS)) {
    test(name, () => {
      for (const intro of [INTRO.en, INTRO.zh, '']) {
        const loop = firstLoop(intro + body)
        assert.ok(loop, 'missed')
        assert.ok(loop.cut >= intro.trimEnd().length, `${loop.rule} cut healthy text`)
        assert.ok(loop.cut <= intro.length + mostLeft, `${loop.rule} left ${loop.cut - intro.length}`)
        assert.ok(loop.sample.length > 0 && loop.sample.length <= 200)
      }
    })
  }
})

describe('is spared', () => {
  for (const [name, body] of Object.entries(HONEST)) {
    test(name, () => {
      assert.equal(firstLoop(INTRO.en + body), null)
      assert.equal(firstLoop((INTRO.zh + body).replaceAll('\n', '\r\n')), null)
    })
  }
})

test('a cycle of any period up to 16,000 is cut to one copy by its fourth', () => {
  for (const language of ['en', 'zh']) {
    for (const period of [1, 2, 3, 7, 31, 32, 33, 100, 513, 1499, 1501, 4000, 9999, 16000]) {
      const unit = healthyText(language, 2 * period + 40, period)
        .replace(/[`|]/g, '')
        .slice(-period)
      const loop = firstLoop(INTRO[language] + unit.repeat(Math.max(4, 4000 / period)))
      const left = loop?.cut - INTRO[language].length
      assert.ok(left >= period - 2 && left <= period + 100, `${language}, period ${period}: left ${left}`)
    }
  }
})

describe('a phrase pool is caught within 600 characters, and little of it is left', () => {
  for (const language of ['en', 'zh']) {
    for (const separator of ['\n', '\n\n', language === 'en' ? ' ' : '']) {
      test(`${language}, joined by ${JSON.stringify(separator)}`, () => {
        for (const intro of [
          INTRO[language],
          `${healthyText(language, 100_000).replace(/```[^`]*$/, '')}.\n\n${INTRO[language]}`,
        ]) {
          for (const size of [3, 5, 8, 12, 18, 25]) {
            for (let seed = 1; seed <= 5; seed++) {
              const loop = firstLoop(intro + pool(language, size, separator, seed), undefined, 16)
              const [left, delay] = [loop?.cut - intro.length, loop?.at - intro.length]
              assert.ok(left >= 0 && left <= 200 && delay <= 600, `${size} phrases, seed ${seed}: ${left}, ${delay}`)
            }
          }
        }
      })
    }
  }
})

test('a pool with the odd fresh line is caught', () => {
  for (const language of ['en', 'zh']) {
    const fresh = (seed) => healthyText(language, 30, seed).replace(/[`\n|#]/g, '')
    const pick = seeded(1)
    const body = range(300, (n) => `${n % 12 === 11 ? fresh(n) : FILLER[language][pick(6)]}\n`)
    const loop = firstLoop(INTRO[language] + body.join(''))
    assert.ok(loop?.at - INTRO[language].length <= 600, `${language}: ${loop?.at}`)
  }
})

test('word salad is reported under its own name', () => {
  const salad = healthyText('en', 9000).replace(/[^a-z]+/gi, ' ')
  assert.equal(firstLoop(INTRO.en + salad).rule, 'word-salad')
})
