// The command beside a real host: started through it, refused while it runs, and reading what the plugin wrote.
import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { runCommand } from '../command/home.mjs'
import { createHome, runDsh } from '../support/dsh.mjs'
import { HOST_ROUTES } from '../support/routes.mjs'
import { ANSWER, LOOP, REFRAIN } from '../support/samples.mjs'
import { runTask } from '../support/task.mjs'

const EXEC = 'dsh plugin --profile headless exec dsh-stream-guard'

async function homeFor(t, options) {
  const home = await createHome(options)
  t.after(home.remove)
  return home
}

for (const route of HOST_ROUTES) {
  test(`${route}: with only the plugin installed, the command runs through DSH, and so do its hints`, async (t) => {
    const home = await homeFor(t, { route })
    await runTask([LOOP], { home, config: { mode: 'observe' } })
    const run = (line) => runDsh(home, line.split(' ').slice(1), { LC_ALL: 'C' })
    async function output(line) {
      const { code, stdout, stderr } = await run(line)
      assert.equal(code, 0, stdout + stderr)
      return stdout
    }
    const hintOf = async (line) => /run: (.+)/.exec(await output(line))[1]
    const affected = async () => JSON.parse(await output(`${EXEC} scan --json`)).totals.affected

    const clean = await hintOf(`${EXEC} scan`)
    const undo = await hintOf(`${clean} --yes`)
    assert.deepEqual([clean, undo, await affected()], [`${EXEC} clean`, `${EXEC} undo`, 0])
    await output(`${undo} --yes`)
    assert.equal(await affected(), 1)

    const withProfile = `${EXEC.replace('exec', '-- exec')} scan --profile headless`
    assert.equal(await hintOf(withProfile), withProfile.replace('scan', 'clean'))

    const { groups, skippedLines } = JSON.parse(await output(`${EXEC} report --json`))
    assert.deepEqual([skippedLines, groups.map(({ actions }) => actions)], [0, [{ observed: 1 }]])
    assert.ok(groups[0].sample.includes(REFRAIN.trim()))

    writeFileSync(join(home.cwd, 'answer.txt'), LOOP)
    assert.match(await output(`${EXEC} scan ./answer.txt`), /loops: 1/)
    const { code, stderr } = await run(`${EXEC} scan answer.txt`)
    assert.equal(code, 2)
    assert.match(stderr, /Write \.\/answer\.txt/)
  })

  test(`${route}: clean refuses while the host runs on the home`, async (t) => {
    const home = await homeFor(t, { route, guard: false })
    await runTask([LOOP], { home })
    const [{ path }] = JSON.parse(runCommand(home.path, ['scan', '--json']).stdout).files
    const original = readFileSync(path)
    let refused
    const cleanMeanwhile = () => {
      refused = runCommand(home.path, ['clean', '--yes'])
      return ANSWER
    }
    await runTask(cleanMeanwhile, { home })
    assert.deepEqual([refused.code, readFileSync(path)], [1, original])
    assert.match(refused.stderr, /DSH is running/)
    assert.match(runCommand(home.path, ['clean', '--yes']).stdout, /^Cleaned/)
  })
}
