// Configuration and the incident log, in headless runs of the real DSH.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { createHome, runHeadless } from '../support/dsh.mjs'
import { startModel } from '../support/model.mjs'
import { ROUTES } from '../support/routes.mjs'
import { LOOP, lastLine, REFRAIN } from '../support/samples.mjs'
import { runTask } from '../support/task.mjs'

/** Runs a task whose first response loops. `files` are written into the home first. */
async function runLoop(t, route, { config, files = {} }) {
  const home = await createHome({ route })
  const model = await startModel([LOOP, 'Rescued.'])
  t.after(() => model.close().then(home.remove))
  for (const [name, text] of Object.entries(files)) writeFileSync(join(home.path, name), text)
  const result = await runHeadless(home, 'Please check the parser.', { model, config })
  return { ...result, home: home.path, log: join(home.path, 'stream-guard', 'incidents.jsonl') }
}

const PROFILE_PATCH = 'profiles/headless/cordis.patch.yml'

for (const route of ROUTES) {
  describe(`on ${route}`, () => {
    for (const [config, action, code] of [
      [{}, 'resumed', 0],
      [{ mode: 'observe' }, 'observed', 0],
      [{ hardStop: 1 }, 'stopped', 1],
    ]) {
      test(`an incident that was ${action} is on disk when DSH has exited, and report reads it`, async (t) => {
        const { home, log, ...run } = await runLoop(t, route, { config })
        assert.equal(run.code, code, run.stderr)
        const incident = JSON.parse(readFileSync(log, 'utf8'))
        assert.deepEqual([incident.v, incident.action, incident.kind], [1, action, 'text'])
        assert.ok(incident.removed.includes(REFRAIN.repeat(3)))
        assert.match(incident.session, /^session-/)
        if (process.platform !== 'win32') assert.equal(statSync(log).mode & 0o777, 0o600)

        const command = join(home, 'profiles/headless/node_modules/dsh-stream-guard/bin/dsh-stream-guard.js')
        const report = execFileSync(process.execPath, [command, 'report'], { env: { ...process.env, DSH_HOME: home } })
        for (const word of [incident.model, incident.rule]) assert.ok(report.includes(word), `${word} in ${report}`)
      })
    }

    test('a log that cannot be written is reported, and the task finishes', async (t) => {
      const { code, stdout, stderr } = await runLoop(t, route, {
        files: { 'stream-guard': 'a file in place of the folder' },
      })
      assert.deepEqual([code, lastLine(stdout)], [0, 'Rescued.'])
      assert.match(stderr, /cannot write the incident log/)
    })

    test('a patch saved with a BOM and CRLF switches the log off', async (t) => {
      const patch = '\ufeff- id: stream-guard\r\n  config:\r\n\r\n    incidentLog: false\r\n    detector:\r\n'
      const { stdout, log } = await runLoop(t, route, { files: { [PROFILE_PATCH]: patch } })
      assert.deepEqual([lastLine(stdout), existsSync(log)], ['Rescued.', false])
    })

    for (const [config, message] of [
      ['repeater: { threshold: 1 }', 'repeater.threshold must be an integer from 2 to 1000, not 1'],
      ['hardstop: 3', 'unknown option hardstop; allowed: enabled, mode,'],
    ]) {
      test(`${config} in cordis.patch.yml is refused by name`, async (t) => {
        const files = { [PROFILE_PATCH]: `- id: stream-guard\n  config:\n    ${config}\n` }
        const { code, stderr } = await runLoop(t, route, { files })
        // The new host goes on without the plugin.
        assert.equal(code === 0, route.isNew)
        assert.ok(stderr.includes(message), stderr)
      })
    }

    if (route.isNew) {
      test('what the card stored on an older host holds after the upgrade', async (t) => {
        const home = await createHome({ route })
        t.after(home.remove)
        writeFileSync(join(home.path, 'settings.yaml'), 'stream-guard:\n  mode: observe\n')
        // The host imports the file while its first task is already running.
        await runTask(['Hello.'], { home })
        const run = await runTask([LOOP], { home })
        assert.deepEqual([run.stdout.trim(), run.outcomes], [LOOP.trim(), ['observed']])
      })
      return
    }

    test('what the card stored holds in a headless run, over the patch', async (t) => {
      const files = { 'settings.yaml': 'stream-guard:\n  mode: observe\n' }
      const { stdout } = await runLoop(t, route, { config: { mode: 'cut' }, files })
      assert.equal(stdout.trim(), LOOP.trim())
    })

    test('a bad value in settings.yaml is reported, and the guard runs on the patch', async (t) => {
      const { stdout, stderr } = await runLoop(t, route, { files: { 'settings.yaml': 'stream-guard:\n  mode: off\n' } })
      assert.equal(lastLine(stdout), 'Rescued.')
      assert.match(stderr, /settings\.yaml: mode must be one of rescue, cut, observe/)
    })
  })
}
