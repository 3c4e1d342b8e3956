import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { describe, test } from 'node:test'
import { SessionGuard } from '../../index.js'
import { bash, call, calling, glob, HONEST, prose, read, STUCK, say, tool, WAITING } from './session-guard-runs.mjs'

/** The first `count` steps of a pattern. */
const steps = (count, round) =>
  Array.from({ length: count }, (_, n) => round(n))
    .flat()
    .slice(0, count)

/** What the guard says of a run, each with the number of its step, from 1. */
function alarms(run, guard = new SessionGuard()) {
  return run.map((step, index) => ({ at: index + 1, ...guard.step(step) })).filter(({ action }) => action)
}

const actions = (run, guard) => alarms(run, guard).map(({ action, at }) => `${action} ${at}`)

describe('is nudged once, early, and then stopped', () => {
  for (const [name, rule, round] of STUCK) {
    test(name, () => {
      const [nudge, stop] = alarms(steps(40, round))
      assert.deepEqual([nudge?.action, nudge?.rule, stop?.action, stop?.rule], ['nudge', rule, 'stop', rule])
      assert.ok(nudge.at <= 9, `nudged at step ${nudge.at}`)
      assert.equal(stop.steps, 25)
    })
  }
})

describe('may wait for a hundred steps, but not for ever', () => {
  for (const [name, round] of WAITING) {
    test(name, () => {
      const [nudge, stop] = alarms(steps(520, round))
      assert.deepEqual([nudge?.action, nudge?.rule, stop?.action], ['nudge', 'waiting', 'stop'])
      assert.ok(nudge.at > 100 && stop.at > 500, `nudged at step ${nudge.at}, stopped at ${stop.at}`)
    })
  }
})

describe('is left alone', () => {
  for (const [name, round] of HONEST) test(name, () => assert.deepEqual(alarms(steps(120, round)), []))
})

describe('is nudged and never stopped', () => {
  for (const [field, pool] of [
    ['reasoning', ['OK.', 'Let me go.', 'Doing it now.', 'Right.']],
    ['text', ['好。', '执行。', '现在就做。']],
  ]) {
    test(`filler that thickens in the ${field}, beside calls that get on`, () => {
      const filler = (n) => Array.from({ length: 2 * n }, (_, at) => pool[(at * at + n) % pool.length]).join('\n')
      const found = alarms(steps(60, (n) => ({ ...read(`${n}.ts`, prose(n, 30)), [field]: prose(n, 9) + filler(n) })))
      assert.deepEqual(
        found.map(({ action, rule }) => [action, rule]),
        [['nudge', 'filler']],
      )
      assert.ok(found[0].at <= 12)
    })
  }

  test('a second look at many files', () => {
    assert.deepEqual(actions(steps(80, (n) => read(`${n % 40}.ts`, prose(n % 40, 30)))), ['nudge 47'])
  })

  for (const [name, result] of [
    ['gains a word', (n) => prose(1, 100 + n)],
    ['has one other word', (n) => `${prose(1, 250)} ${prose(n + 2, 1)}`],
  ]) {
    test(`a call whose long result ${name} each time`, () => {
      const found = alarms(steps(60, (n) => tool('next', {}, result(n))))
      assert.deepEqual(
        found.map(({ action }) => action),
        ['nudge'],
      )
    })
  }
})

describe('a stretch', () => {
  test('starts afresh after a stop', () => {
    assert.deepEqual(actions(steps(52, glob)), ['nudge 6', 'stop 26', 'nudge 32', 'stop 52'])
  })

  test('is stopped even if it is a long cycle', () => {
    const run = steps(60, (n) => read(`${n % 15}.ts`, prose(n % 15, 30)))
    assert.deepEqual(actions(run), ['nudge 22', 'stop 55'])
  })

  test('ends with anything new, and the next is nudged again', () => {
    assert.deepEqual(actions([...steps(20, glob), read('a.ts', 'new'), ...steps(20, glob)]), ['nudge 6', 'nudge 26'])
  })

  test('is nudged sooner when only a new error broke the last', () => {
    const run = [...steps(5, glob), bash('./app', 'Error: no disk'), ...steps(3, glob)]
    assert.deepEqual(actions(run), ['nudge 8'])
  })

  test('is nudged sooner after variants with the same result', () => {
    const run = steps(8, (n) => tool('sql', { query: `select a from b limit ${Math.min(n, 4)}` }, '[]'))
    assert.deepEqual(actions(run), ['nudge 7'])
  })

  test('is nudged sooner when only a variant with the same result broke the last', () => {
    const run = [1, 1, 1, 1, 2, 2, 2, 2].map((limit) => tool('sql', { query: `select a from b limit ${limit}` }, '[]'))
    assert.deepEqual(actions(run), ['nudge 7'])
  })

  test('is not excused by a wait that is over', () => {
    assert.deepEqual(actions([...steps(10, () => bash('sleep 1', '')), ...steps(6, glob)]), ['nudge 16'])
  })

  test('is forgotten when the user speaks', () => {
    const guard = new SessionGuard()
    for (let turn = 0; turn < 10; turn++) {
      assert.deepEqual(actions(steps(5, glob), guard), [])
      guard.reset()
    }
  })

  test('belongs to one guard', () => {
    alarms(steps(5, glob))
    assert.deepEqual(actions(steps(5, glob)), [])
  })
})

describe('the sample', () => {
  const sample = (round) => alarms(steps(12, round))[0].sample

  test('lists the calls of a cycle', () => {
    assert.equal(
      sample(() => [read('a.ts', 'x'), glob()]),
      'read {"file_path":"a.ts"}; glob {"pattern":"**/*.ts"}',
    )
  })

  test('gives an error on one line', () => {
    assert.equal(
      sample((n) => tool('edit', { n }, 'No such\r\n\u001b line\n', true)),
      'edit: No such line',
    )
  })

  test('keeps lone surrogates, and splits no pair', () => {
    assert.equal(
      sample(() => say('a\ud83d b\ude00')),
      'a\ud83d b\ude00',
    )
    for (const text of ['😀'.repeat(300), `a${'😀'.repeat(300)}a`]) {
      for (const short of [sample(() => say(text)), sample(() => [bash(text, 'x'), glob()])]) {
        assert.ok(short.length <= 200 && short.isWellFormed() && short.includes('😀…😀'), short)
      }
    }
  })
})

describe('options', () => {
  for (const [options, expected] of [
    [{ stopAfter: 0 }, ['nudge 6']],
    [{ stopAfter: 20 }, ['nudge 6', 'stop 21', 'nudge 27']],
    [{ enabled: false }, []],
  ]) {
    test(JSON.stringify(options), () => assert.deepEqual(actions(steps(30, glob), new SessionGuard(options)), expected))
  }

  test('a nudge comes first even when the stop comes early', () => {
    assert.deepEqual(actions(steps(4, glob), new SessionGuard({ stopAfter: 3 })), ['nudge 3', 'stop 4'])
  })

  test('a low stopAfter still spares a wait', () => {
    assert.deepEqual(
      actions(
        steps(50, () => bash('sleep 1', '')),
        new SessionGuard({ stopAfter: 3 }),
      ),
      [],
    )
  })

  test('a bad one is named', () => {
    assert.throws(() => new SessionGuard({ stopAfter: Number.NaN }), /stopAfter must be an integer from 0 to 10000/)
    assert.throws(() => new SessionGuard({ stopafter: 3 }), /unknown option stopafter/)
    assert.throws(() => new SessionGuard(25), /options must be an object/)
  })
})

describe('input', () => {
  const good = call('read', {}, 'x')
  for (const [step, message] of [
    [undefined, 'step must be an object, not undefined'],
    [[], 'step must be an object, not an array'],
    [{}, 'calls must be an array, not undefined'],
    [{ text: 1, calls: [] }, 'text must be a string, not number'],
    [{ reasoning: [], calls: [] }, 'reasoning must be a string, not an array'],
    [calling(null), 'calls[0] must be an object, not null'],
    [{ calls: new Array(1) }, 'calls[0] must be an object, not undefined'],
    [calling({ arguments: '' }), 'calls[0].name must be a string, not undefined'],
    [calling(good, good, { ...good, arguments: {} }), 'calls[2].arguments must be a string, not object'],
    [calling({ ...good, result: 0 }), 'calls[0].result must be a string, not number'],
    [calling({ ...good, isError: 'yes' }), 'calls[0].isError must be true or false, not string'],
  ]) {
    test(`${message}, and the step does not count`, () => {
      const guard = new SessionGuard()
      alarms(steps(5, glob), guard)
      assert.throws(() => guard.step(step), { name: 'TypeError', message })
      assert.equal(guard.step(glob()).steps, 5)
    })
  }

  test('null stands for a missing field', () => {
    const step = { text: null, reasoning: null, calls: [{ ...good, result: null, isError: null }] }
    assert.equal(new SessionGuard().step(step), null)
  })

  test('one changed word in the middle of 10 MB is news', () => {
    const half = prose(1, 640).repeat(1000)
    assert.deepEqual(actions(steps(8, (n) => read('big', half + prose(n, 1) + half))), [])
    assert.deepEqual(actions(steps(8, () => read('big', half + half))), ['nudge 6'])
  })
})

test('the example in the manual prints what its comment says', () => {
  const cwd = new URL('../../', import.meta.url)
  const [, input, printed] = /^```js\n(.*?\n\/\/ ([^\n]*))\n```/ms.exec(
    readFileSync(new URL('docs/stuck.md', cwd), 'utf8'),
  )
  assert.equal(
    execFileSync(process.execPath, ['--input-type=module'], { cwd, input, encoding: 'utf8' }),
    `${printed}\n`,
  )
})
