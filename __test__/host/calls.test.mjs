// Nothing broken is written down: a call whose arguments run away or end in markup does not run.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { endless } from '../support/model.mjs'
import { ROUTES } from '../support/routes.mjs'
import { ANSWER, CLOSERS, count, LEAK, READ_CALL } from '../support/samples.mjs'
import { runTask } from '../support/task.mjs'

const COMMENT = '// TODO: handle the error case here'
const write = (content, file_path = 'out.js') => ({ name: 'write', arguments: { file_path, content } })
const runaway = { name: 'write', arguments: endless(`${COMMENT}\\n`, '{"file_path":"out.js","content":"') }
const files = { 'notes.txt': 'the secret is 42' }

for (const route of ROUTES) {
  describe(`on ${route}`, () => {
    test('arguments that never end are aborted; the call before them runs, and the history holds no loop', async () => {
      const script = [{ calls: [READ_CALL, runaway] }, { calls: [write('run()')] }, ANSWER]
      const run = await runTask(script, { route, files })
      assert.deepEqual([run.stdout, run.files['out.js'], run.outcomes], [`${ANSWER}\n`, 'run()', ['refused']])
      assert.equal(run.requests[0].closedEarly, true)
      assert.ok(run.incidents[0].removedChars < 8100)
      const { tool, history } = run.requests[1]
      assert.match(tool[0], /the secret is 42/)
      assert.match(tool[1], /did not run.*repeat/)
      assert.equal(count(JSON.stringify(history), COMMENT), 0)
    })

    test('a value that ends in leaked closers is not written', async () => {
      const run = await runTask([{ calls: [write(`run()\n${CLOSERS}`)] }, ANSWER], { route })
      assert.deepEqual([run.files, run.outcomes], [{}, ['refused']])
      assert.doesNotMatch(JSON.stringify(run.requests[1].history), /DSML/)
    })

    test('of hundreds of identical calls, one runs', async () => {
      const append = { name: 'bash', arguments: { command: 'echo x >> log.txt', description: 'Append a line' } }
      const calls = [READ_CALL, ...Array(300).fill(write('once')), append]
      const run = await runTask([{ calls, size: 1000, end: 'hold' }, ANSWER], { route, files })
      assert.deepEqual([run.stdout, run.files], [`${ANSWER}\n`, { ...files, 'out.js': 'once' }])
      const { calls: stored, tool } = run.requests[1]
      assert.equal(stored.length, 3)
      assert.match(tool[2], /did not run/)
    })

    test('a refused call that comes again, complete and unchanged, runs', async () => {
      const content = `${COMMENT}\n`.repeat(600)
      const reply = { calls: [write(content)], size: 200 }
      const run = await runTask([reply, reply, ANSWER], { route })
      assert.deepEqual([run.files, run.outcomes], [{ 'out.js': content }, ['refused']])
    })

    test('arguments that keep running away end the turn', async () => {
      const fast = { ...runaway, arguments: endless(`${COMMENT}\\n`.repeat(50), '{"file_path":"out.js","content":"') }
      const run = await runTask([{ calls: [fast] }], { route })
      assert.deepEqual([run.endings[0].error.code, run.requests.length, run.files], ['REPEATER_DETECT', 4, {}])
    })

    test('a seed file, a batch of sed lines, a fixture that holds DSML and a few equal calls all run', async () => {
      const lines = (line) => Array.from({ length: 300 }, (_, n) => line(n)).join('\n')
      const written = {
        'seed.sql': lines((n) => `INSERT INTO users (id, role, active) VALUES (${n}, 'member', true);`),
        'rename.sh': lines((n) => `sed -i 's/old_name/new_name/g' src/module_${n}.py`),
        'fixture.txt': LEAK,
      }
      const calls = [...Array(4).fill(READ_CALL), ...Object.entries(written).map(([name, text]) => write(text, name))]
      const run = await runTask([{ calls, size: 200 }, ANSWER], { route, files })
      assert.deepEqual([run.files, run.outcomes], [{ ...files, ...written }, []])
      assert.equal(count(run.requests[1].tool.join(), 'the secret is 42'), 4)
    })
  })
}
