// Whatever the guard did, the user ends up with all that the model said to them, once.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { endless } from '../support/model.mjs'
import { ROUTES } from '../support/routes.mjs'
import { ANSWER, CLOSERS, count, LEAK, READ_CALL, REFRAIN } from '../support/samples.mjs'
import { reportIn, withSubagent } from '../support/scenes.mjs'
import { runTask } from '../support/task.mjs'

const STEPS = [
  'Step 1: stop the service, so that nothing writes to the database.\n',
  'Step 2: copy the data folder to the backup disk.\n',
  'Step 3: run the migration with the new release.\n',
  'Step 4: start the service and watch its log for a minute.\n',
]
const interrupted = { text: endless(REFRAIN, STEPS.slice(0, 3).join('')) }
const PORT = 'The port is 8080.'

/** For each way of being interrupted, the model's replies and the parts that must arrive. */
const INTERRUPTIONS = {
  'loops and carries on': { script: [interrupted, STEPS[3]], parts: STEPS },
  'loops and starts over': { script: [interrupted, STEPS.join('')], parts: STEPS },
  'leaks closers after a short answer': { script: [`${PORT}\n${CLOSERS}`, 'I have nothing to add.'], parts: [PORT] },
}

const SCRIPT_START = 'Save this as deploy.sh:\n\n```sh\nset -e\nnpm ci\n'
const WAITING = 'echo "still waiting for the server to come up"\n'
const SCRIPT_END = 'npm test\n```\n\nThen make it executable.'
const loopInFence = { text: endless(WAITING, SCRIPT_START) }

const PUPILS = ['Ada', 'Bruno', 'Chen', 'Dalia', 'Emil', 'Farah', 'Goran', 'Hana', 'Ivo'].flatMap((given) =>
  ['Novak', 'Okafor', 'Patel', 'Quinn', 'Rossi'].map((family) => `${given} ${family}`),
)
const PUPILS_IN_CHINESE = [...'赵钱孙李周吴郑王冯'].flatMap((family) =>
  ['子涵', '浩然', '欣怡', '宇轩', '雨桐'].map((given) => family + given),
)
const NOTICES = {
  English: PUPILS.map(
    (name) =>
      `To the parents of ${name}: the class visits the science museum next Tuesday, so please pack a lunch and a ` +
      'raincoat, sign the consent form by Monday, and be at the school gate by four for the return of the coach.\n\n',
  ),
  Chinese: PUPILS_IN_CHINESE.map(
    (name) =>
      `${name}的家长：下周二全班前往科技馆参观，请为孩子准备午餐、水杯和雨衣，周一之前签好同意书交给带队老师，` +
      '大巴预计下午四点回到学校，请准时到校门口接孩子，晕车的同学请自备常用药。\n\n',
  ),
}

/** Each part stands in `text` once, and they are in order. */
function assertHoldsOnce(text, parts) {
  const trimmed = parts.map((part) => part.trim())
  const found = trimmed.flatMap((part) => Array(count(text, part)).fill(part))
  assert.deepEqual(
    found.sort((a, b) => text.indexOf(a) - text.indexOf(b)),
    trimmed,
  )
}

/** Splits a text that must hold exactly one fence, closed, and checks that its code is all the model's. */
function aroundFence(text) {
  const parts = text.split(/^```.*$/m)
  assert.equal(parts.length, 3, `one closed fence in:\n${text}`)
  const [before, code, after] = parts
  const written = SCRIPT_START + WAITING + SCRIPT_END
  assert.deepEqual(
    code.split('\n').filter((line) => !written.includes(line)),
    [],
  )
  return { before, code, after }
}

for (const route of ROUTES) {
  describe(`on ${route}`, () => {
    for (const [name, { script, parts }] of Object.entries(INTERRUPTIONS)) {
      for (const profile of route.isNew ? ['headless', 'sdk'] : ['headless']) {
        test(`${profile} delivers the whole answer when the model ${name}`, async () => {
          const run = await runTask(script, { route, profile })
          assert.equal(run.code, 0, run.stderr)
          assertHoldsOnce(run.stdout, parts)
          assert.ok(count(run.stdout, REFRAIN.trim()) <= 1)
          assert.doesNotMatch(run.stdout, /DSML/)
        })
      }
    }

    test('a parent gets the whole answer of a subagent that loops and carries on', async () => {
      const run = await runTask(withSubagent([interrupted, STEPS[3]]), { route })
      assertHoldsOnce(reportIn(run.requests.at(-1)), STEPS)
    })

    test('an answer that is interrupted twice arrives whole', async () => {
      const again = 'I should go through the release notes again.\n'
      const script = [{ text: endless(REFRAIN, STEPS[0] + STEPS[1]) }, { text: endless(again, STEPS[2]) }, STEPS[3]]
      assertHoldsOnce((await runTask(script, { route })).stdout, STEPS)
    })

    test('what was said before a tool call is not joined to the answer after it', async () => {
      const run = await runTask([interrupted, { calls: [READ_CALL] }, ANSWER], { route, files: { 'notes.txt': 'ok' } })
      assert.equal(run.stdout, `${ANSWER}\n`)
    })

    const resumptions = {
      'carries on inside it': SCRIPT_END,
      'opens it again': `\`\`\`sh\n${SCRIPT_END}`,
      'starts over': SCRIPT_START + SCRIPT_END,
    }
    for (const [name, rest] of Object.entries(resumptions)) {
      test(`a fence that was cut stays one fence when the model ${name}`, async () => {
        const run = await runTask([loopInFence, rest], { route })
        const { before, code, after } = aroundFence(run.stdout)
        assertHoldsOnce(before, ['Save this as deploy.sh:'])
        assertHoldsOnce(code, ['set -e', 'npm ci', 'npm test'])
        assertHoldsOnce(after, ['Then make it executable.'])
      })
    }

    test('a cut inside a fence closes it, and the marker stands after the code', async () => {
      const run = await runTask([loopInFence], { route, config: { mode: 'cut' } })
      const { code, after } = aroundFence(run.stdout)
      assertHoldsOnce(code, ['set -e', 'npm ci', WAITING])
      assert.notEqual(after.trim(), '')
    })

    test('a call that is drafted in reasoning does not undo the full answer after it', async () => {
      const answer = STEPS.join('').trim()
      const reasoning = `I could look at the notes first:\n${LEAK}\nBut I know the steps already.`
      const run = await runTask([{ reasoning, text: answer }, 'I have nothing to add.'], { route })
      assert.deepEqual([run.stdout, run.requests.length], [`${answer}\n`, 1])
    })

    for (const [language, notices] of Object.entries(NOTICES)) {
      test(`45 notices in ${language}, each with its own name, are delivered whole`, async () => {
        const run = await runTask([notices.join('')], { route })
        assert.equal(run.code, 0, run.stderr)
        assertHoldsOnce(run.stdout, notices)
      })
    }
  })
}
