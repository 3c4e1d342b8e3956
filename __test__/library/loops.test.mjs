import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { firstLoop } from '../../scripts/first-loop.mjs'
import { FILLER, HONEST, healthyText, INTRO, LOOPS, lines, pool, RUNAWAYS, range, seeded } from './samples.mjs'
import { CAUGHT, SPARED } from './samples-edges.mjs'
import { PEOPLE, REPETITIVE } from './samples-honest.mjs'

const inReasoning = (text, size) => firstLoop(text, undefined, size, 'reasoning')

/** The finished sentences and lines that a cut removes, and of which it keeps no copy. */
function lost(text, { cut, at }) {
  const sentences = text
    .slice(cut, at - 4)
    .split(/[\n。]|\. /)
    .slice(1, -1)
  return sentences.filter((sentence) => !text.slice(0, cut + sentence.length).includes(sentence.trim()))
}

describe('is caught, and cut after the healthy text', () => {
  for (const [name, [body, mostLeft]] of Object.entries(LOOPS)) {
    test(name, () => {
      for (const intro of [INTRO.en, INTRO.zh, '']) {
        const loop = inReasoning(intro + body)
        assert.ok(loop, 'missed')
        assert.ok(loop.cut >= intro.trimEnd().length, `${loop.rule} cut healthy text`)
        assert.ok(loop.cut <= intro.length + mostLeft, `${loop.rule} left ${loop.cut - intro.length}`)
        assert.ok(loop.sample.length > 0 && loop.sample.length <= 200)
      }
    })
  }
})

describe('is caught in an answer by 16,000 characters, and loses nothing', () => {
  const { 'rows of digits between one phrase': _, ...runaways } = RUNAWAYS
  for (const [name, [body]] of Object.entries({ ...LOOPS, ...runaways })) {
    test(name, () => {
      const loop = firstLoop(INTRO.en + body)
      assert.ok(loop?.at <= INTRO.en.length + 16_000, `found at ${loop?.at}`)
      assert.deepEqual(lost(INTRO.en + body, loop), [])
    })
  }
})

describe('is caught early in reasoning', () => {
  for (const [name, [body, within]] of Object.entries({ ...RUNAWAYS, ...CAUGHT })) {
    test(name, () => {
      const loop = inReasoning(INTRO.zh + body)
      assert.ok(loop?.at <= INTRO.zh.length + within, `found at ${loop?.at}`)
      assert.ok(loop.cut >= INTRO.zh.trimEnd().length, `${loop.rule} cut healthy text`)
    })
  }
})

describe('whatever its shape, text that says nothing new for 16,000 characters is stopped', () => {
  const pick = seeded(5)
  const rows = range(40, () => range(40, () => pick(10)).join(' '))
  const files = range(9, (n) =>
    healthyText('en', 900, n + 1)
      .replace(/[^a-z]+/g, '_')
      .replace(/.{50}/g, '$&();\n'),
  )
  const shapes = {
    'rows of a grid': [
      `${rows
        .slice(0, 4)
        .map((row) => `${row.repeat(9)}\n`)
        .join('')}`,
      (first) => first.split(/(?<=\n)/),
    ],
    'functions in a fence': [`\`\`\`js\n${files.join('\n')}\n`, () => files.map((file) => `${file}\n`)],
    'twenty long paragraphs': [
      range(20, (n) => `${healthyText('en', 400, n + 7).replace(/[`|#\n]/g, '')}.\n`).join(''),
      (first) => first.split(/(?<=\n)/),
    ],
    'moves on one line': [range(2000, () => 'LR'[pick(2)]).join(''), (first) => first.match(/.{200}/g)],
  }
  for (const [name, [first, split]] of Object.entries(shapes)) {
    test(name, () => {
      const parts = split(first)
      const text = first + range(200, () => parts[pick(parts.length)]).join('')
      for (const kind of ['text', 'reasoning'])
        assert.ok(firstLoop(text, undefined, 16, kind)?.at <= first.length + 16_000)
    })
  }
})

describe('honest repetition is spared, in an answer and in reasoning', () => {
  for (const [name, body] of Object.entries({ ...REPETITIVE, ...SPARED })) {
    test(name, () => {
      assert.equal(firstLoop(body), null)
      assert.equal(firstLoop(INTRO.zh + body.replaceAll('\n', '\r\n')), null)
      assert.equal(inReasoning(INTRO.en + body), null)
    })
  }
})

test('distinct lines before a loop are kept', () => {
  const list = lines(5, (n) => `The fan in rack ${'pqrst'[n]} runs at its usual speed.`)
  for (const kind of ['text', 'reasoning']) {
    const { cut } = firstLoop(list + 'The fan in rack t runs at its usual speed.\n'.repeat(20), undefined, 4, kind)
    assert.equal(cut, list.length)
  }
})

test('a cut in reasoning keeps new text that stands inside the loop', () => {
  const [body] = LOOPS['a reworded sentence']
  const before = body.slice(0, inReasoning(body).at - 300) + healthyText('en', 160, 9)
  assert.ok(inReasoning(before + body).cut >= before.length - 32)
})

test('a list that has ended is not cut for a number that comes much later', () => {
  for (let count = 100; count < 125; count++) {
    const list = lines(count, (n) => `Attempt ${n + 1} gave the same result as before.`)
    const loop = inReasoning(`${list}${healthyText('en', 400).replace(/\d/g, '')} 7 `)
    // Numbers are read in batches of 128 units, so a list that is too long may be found just after its end.
    assert.ok(!loop || loop.at <= list.length + 128, `${count} lines`)
  }
})

test('after one cut, an answer of 64,000 characters gets through, however many lists it holds', () => {
  const lists = PEOPLE.en.map((name, list) =>
    lines(list < 3 ? 400 : 20, (n) => `${name} must water bed ${n + 1} before noon.`),
  )
  const answer = lists.join('\n').slice(0, 64_000)
  const { sample, cut, at } = firstLoop(answer)
  assert.ok(at - cut < 100, 'the cut keeps every finished line')
  assert.equal(answer.length, 64_000)
  for (const resumed of [answer, answer.slice(cut)]) assert.equal(firstLoop(resumed, { tolerate: [sample] }), null)
  assert.ok(
    firstLoop(
      lines(3000, (n) => `Ada must water bed ${n + 1} before noon.`),
      { tolerate: [sample] },
    ),
  )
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
      // The backstop comes before the third copy of the longest.
      const slack = period < 15_000 ? 100 : 600
      assert.ok(left >= period - 2 && left <= period + slack, `${language}, period ${period}: left ${left}`)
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
              const loop = inReasoning(intro + pool(language, size, separator, seed), 16)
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
