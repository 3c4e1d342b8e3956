// The command on logs that the real DSH wrote, and on later formats as far as this DSH's parts can judge them.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { runCommand, scratchHome } from '../command/home.mjs'
import { messagesOf, sessionBatches } from '../command/sessions.mjs'
import { ADAPTERS, createHome, runHeadless, startWeb } from '../support/dsh.mjs'
import { installHost } from '../support/install.mjs'
import { startModel, textOf } from '../support/model.mjs'
import { ANSWER, count, INTRO, LEAK, LOOP, READ_CALL, REFRAIN } from '../support/samples.mjs'
import { runTask, testPlugin } from '../support/task.mjs'

const host = installHost()
const { BlockAssembler } = await import(pathToFileURL(createRequire(host.bin).resolve('@deepseek-ai/dsh-llm')))
const RESUME = [testPlugin('resume')]
const REPLIES = [{ reasoning: LOOP + ANSWER, calls: [READ_CALL] }, `Reading it again.\n${LEAK}`]

/** Runs `code` in the host's Node, whose zstd is not ours, with standard input as `input`. */
function withHostZstd(code, input) {
  const program = `const zlib = require('node:zlib'); let input = require('node:fs').readFileSync(0); ${code}`
  return execFileSync(host.node, ['-e', program], { input })
}

const compress = (batches) =>
  withHostZstd(
    `const params = { [zlib.constants.ZSTD_c_checksumFlag]: 1 }
    for (const batch of JSON.parse(input)) process.stdout.write(zlib.zstdCompressSync(batch, { params }))`,
    JSON.stringify(batches),
  )

async function homeWithoutGuard(t) {
  const home = await createHome({ guard: false })
  t.after(home.remove)
  return home
}

async function modelFor(t, script) {
  const model = await startModel(script)
  t.after(model.close)
  return model
}

/** Has the host open a copy of the sessions and go on. Returns what the model is then told that it said. */
async function resumeCopy(home, adapter) {
  const prepare = (copy) => cpSync(join(home.path, 'sessions'), join(copy.path, 'sessions'), { recursive: true })
  const options = { guard: false, adapter, prepare, patch: RESUME, task: 'Go on.' }
  const { code, stdout, stderr, requests } = await runTask(['Resumed.'], options)
  assert.deepEqual([code, stdout.trim()], [0, 'Resumed.'], stderr)
  const said = requests[0].messages.filter(({ role }) => role === 'assistant')
  return said.map((message) => (message.reasoning_content ?? '') + textOf(message)).join('')
}

/** The check that a host makes when it upgrades a log: each stream, replayed, gives the stored content. */
function assertStreamsReplay(log) {
  const messages = messagesOf(log)
  assert.equal(messages.length, 2)
  for (const { content, chunks } of messages) {
    for (const replayed of [chunks, chunks.filter(({ type }) => type !== 'block-end')]) {
      const assembler = new BlockAssembler()
      for (const chunk of replayed) assembler.push(chunk)
      assert.deepEqual(assembler.blocks(), content)
    }
  }
}

const decompress = (file) =>
  withHostZstd(
    `while (input.length > 0) {
      const { buffer, engine } = zlib.zstdDecompressSync(input, { info: true })
      process.stdout.write(buffer)
      input = input.subarray(engine.bytesWritten)
    }`,
    readFileSync(file),
  ).toString()

for (const adapter of ADAPTERS) {
  test(`${adapter}: DSH resumes a cleaned log without the loop and the leak, and undo restores it`, async (t) => {
    const home = await homeWithoutGuard(t)
    writeFileSync(join(home.cwd, 'notes.txt'), 'notes')
    const written = await runHeadless(home, 'Fix the build.', { model: await modelFor(t, REPLIES), adapter })
    assert.equal(written.code, 0, written.stderr)
    const [{ path, findings }] = JSON.parse(runCommand(home.path, ['scan', '--json']).stdout).files
    assert.deepEqual(
      findings.map(({ type }) => type),
      ['loop', 'leak'],
    )
    const original = readFileSync(path)
    const before = await resumeCopy(home, adapter)
    assert.deepEqual([count(before, REFRAIN), before.includes(LEAK)], [300, true])

    assert.equal(runCommand(home.path, ['clean', '--yes']).code, 0)
    assert.equal(await resumeCopy(home, adapter), `${INTRO}${REFRAIN}${ANSWER}Reading it again.\n`)
    assertStreamsReplay(decompress(path))

    assert.equal(runCommand(home.path, ['undo', '--yes']).code, 0)
    assert.deepEqual(readFileSync(path), original)
  })
}

for (const version of [3, 4]) {
  test(`v${version}: a cleaned log replays in DSH's assembler, and undo restores it`, (t) => {
    const home = scratchHome(t)
    const replies = [{ reasoning: LOOP + ANSWER, call: '{}' }, `Reading it again.\n${LEAK}`]
    const batches = sessionBatches(replies, { version })
    const original = compress(batches)
    const path = home.write(`sessions/--work--/session-1/session.v${version}.jsonl.zstd`, original)

    assert.equal(home.run(['clean', '--yes']).code, 0)
    const header = compress(batches.slice(0, 1))
    assert.deepEqual(readFileSync(path).subarray(0, header.length), header)
    const cleaned = decompress(path)
    assertStreamsReplay(cleaned)
    const texts = messagesOf(cleaned).map(({ content }) => content[0].text)
    assert.deepEqual(texts, [INTRO + REFRAIN + ANSWER, 'Reading it again.\n'])
    assert.equal(count(cleaned, '"replayState"'), 4)

    assert.equal(home.run(['undo', '--yes']).code, 0)
    assert.deepEqual(readFileSync(path), original)
  })
}

test('clean refuses while the real DSH runs on the home', async (t) => {
  const home = await homeWithoutGuard(t)
  const model = await modelFor(t, [LOOP])
  await runHeadless(home, 'Fix the build.', { model })
  const web = await startWeb(home, { model })
  const refused = runCommand(home.path, ['clean', '--yes'])
  await web.stop()
  assert.equal(refused.code, 1)
  assert.match(refused.stderr, /DSH is running/)
  assert.match(runCommand(home.path, ['clean', '--yes']).stdout, /^Cleaned/)
})

test('report reads the incident log that the plugin wrote', async (t) => {
  const home = await createHome()
  t.after(home.remove)
  await runHeadless(home, 'Fix the build.', { model: await modelFor(t, [LOOP]), config: { mode: 'observe' } })
  const { groups, skippedLines } = JSON.parse(runCommand(home.path, ['report', '--json']).stdout)
  assert.deepEqual([skippedLines, groups.map(({ actions }) => actions)], [0, [{ observed: 1 }]])
  assert.ok(groups[0].sample.includes(REFRAIN.trim()))
})
