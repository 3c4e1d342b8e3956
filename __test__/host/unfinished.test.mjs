// No turn ends half done: a blank reply, an announced step and the token limit are all continued.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { ROUTES } from '../support/routes.mjs'
import { ANSWER, count, READ_CALL } from '../support/samples.mjs'
import { runTask } from '../support/task.mjs'

const THOUGHT = 'The config is probably read too early.'
const ANNOUNCED = '好的，我现在来修改配置文件：'
const WRITE = { name: 'write', arguments: { file_path: 'port.txt', content: '8080' } }
const HALF_WRITE = { name: 'write', arguments: '{"file_path":"long.txt","content":"The first line of a long' }
const files = { 'notes.txt': 'the secret is 42' }

for (const route of ROUTES) {
  describe(`on ${route}`, () => {
    test('a reply of reasoning alone is continued, and its reasoning goes back as reasoning', async () => {
      const run = await runTask([{ reasoning: THOUGHT }, ANSWER], { route })
      assert.deepEqual([run.code, run.stdout, run.outcomes], [0, `${ANSWER}\n`, ['continued']])
      assert.deepEqual(run.requests[1].reasoning, [THOUGHT])
      assert.notEqual(run.requests[1].assistant[0].trim(), '')
    })

    test('both halves of an answer that reaches the token limit are delivered', async () => {
      const script = [{ text: 'It fails because the conf', end: 'length' }, 'ig is read too early.']
      const run = await runTask(script, { route })
      assert.deepEqual([run.code, run.stdout], [0, 'It fails because the config is read too early.\n'])
    })

    test('half a call at the token limit never runs, the call before it does, and the model is told', async () => {
      const script = [{ calls: [READ_CALL, HALF_WRITE], end: 'length' }, { calls: [WRITE] }, ANSWER]
      const run = await runTask(script, { route, files })
      assert.deepEqual([run.code, run.stdout, run.files], [0, `${ANSWER}\n`, { ...files, 'port.txt': '8080' }])
      assert.match(run.requests[1].tool[0], /the secret is 42/)
      assert.match(run.requests[1].tool[1], /in parts/)
    })

    test('a leading <thinking> block moves to the reasoning', async () => {
      const script = [{ text: `<thinking>${THOUGHT}</thinking>\n\nReading.`, calls: [READ_CALL] }, ANSWER]
      const run = await runTask(script, { route, files })
      assert.deepEqual([run.requests[1].reasoning, run.requests[1].assistant], [[THOUGHT], ['Reading.']])
      assert.deepEqual(run.outcomes, ['moved'])
    })

    test('an announced step is taken, after a notice in Chinese that grants nothing', async () => {
      const run = await runTask([ANNOUNCED, { calls: [WRITE] }, '改好了。'], { route, task: '请把端口写入文件。' })
      assert.deepEqual([run.stdout, run.files], ['改好了。\n', { 'port.txt': '8080' }])
      assert.match(run.requests[1].user.at(-1), /不代表用户批准/)
    })

    test('an answer that only seemed to announce a step is still delivered', async () => {
      const answer = 'The port is 8080. Let me check the firewall next.'
      const run = await runTask([answer, 'Nothing else is needed.'], { route })
      assert.equal(run.stdout, `${answer}\n\nNothing else is needed.\n`)
    })

    test('after two continuations the turn ends as the model left it, and the user is told', async () => {
      const run = await runTask([ANNOUNCED], { route })
      assert.deepEqual([run.code, run.outcomes], [0, ['continued', 'continued', 'unfinished']])
      assert.equal(count(run.stdout, ANNOUNCED), 1)
      assert.match(run.stderr, /may be unfinished/)
    })

    test('an answer that is still at the token limit after two continuations is delivered so far', async () => {
      const script = ['One, ', 'two, ', 'three'].map((text) => ({ text, end: 'length' }))
      const run = await runTask(script, { route })
      assert.deepEqual([run.stdout, run.endings], ['One, two, three\n', [{ kind: 'max-tokens' }]])
    })

    test('plan mode is left alone', async () => {
      const script = [ANSWER, 'I will now edit the config file.']
      const run = await runTask(script, { route, afterwards: ['/plan', 'Plan the fix.'] })
      assert.deepEqual([run.requests.length, run.outcomes], [2, []])
    })

    test('a <thinking> block that never closes leaves a blank reply, which is continued', async () => {
      const run = await runTask([`<think>${THOUGHT}`, ANSWER], { route })
      assert.deepEqual([run.stdout, run.outcomes], [`${ANSWER}\n`, ['moved', 'continued']])
    })

    test('<thinking> tags that the user asked for stay', async () => {
      const answer = `<thinking>${THOUGHT}</thinking>\n${ANSWER}`
      const run = await runTask([answer], { route, task: 'Reason inside <thinking></thinking> tags, then answer.' })
      assert.equal(run.stdout, `${answer}\n`)
    })
  })
}
