// An interrupted answer in the real chat. The old one shows every message of a turn, and the new one only the last.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { endless } from '../support/model.mjs'
import { HOST_ROUTES } from '../support/routes.mjs'
import { count, REFRAIN } from '../support/samples.mjs'
import { readRecording, testPlugin } from '../support/task.mjs'
import { openDsh, skip } from './browser.mjs'

const KEPT = 'First stop the service, so that nothing writes to the database.'
const REST = 'Then run the migration with the new release.'

for (const route of HOST_ROUTES) {
  test(`${route}: the chat shows both halves of an interrupted answer, once`, { skip }, async (t) => {
    // The host runs in the workspace.
    const dsh = await openDsh(t, route, { patch: [testPlugin('recorder', { file: 'recording.jsonl' })] })
    const file = join(dsh.home.cwd, 'recording.jsonl')
    dsh.reply({ text: endless(REFRAIN, `${KEPT}\n\n`) }, REST)
    await dsh.say('How do I upgrade?')
    await dsh.see(REST)
    // The chat folds a turn when it ends, so it is opened afresh after that.
    while (readRecording(file).endings.length === 0) await sleep(50)
    await dsh.page.reload()
    await dsh.see(REST)
    const shown = await dsh.page.locator('body').innerText()
    assert.deepEqual([count(shown, KEPT), count(shown, REST)], [1, 1])
  })
}
