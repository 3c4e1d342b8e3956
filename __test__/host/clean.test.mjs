// The command on logs that the real hosts wrote: format 0 from DSH 0.1.0, 3 from 0.1.5 and 4 from 0.2.1.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { zstdDecompressSync } from 'node:zlib'
import { runCommand } from '../command/home.mjs'
import { messagesOf } from '../command/sessions.mjs'
import { createHome } from '../support/dsh.mjs'
import { installHost } from '../support/install.mjs'
import { OVERFLOW, signatureOf } from '../support/model.mjs'
import { HOST_ROUTES, MIDDLE_OFFICIAL, ROUTES, SIGNED_ROUTES } from '../support/routes.mjs'
import { ANSWER, count, INTRO, LEAK, LOOP, prose, READ_CALL, REFRAIN } from '../support/samples.mjs'
import { reportIn, withSubagent } from '../support/scenes.mjs'
import { runTask } from '../support/task.mjs'

const { BlockAssembler } = await import(pathToFileURL(createRequire(installHost()).resolve('@deepseek-ai/dsh-llm')))
const MIDDLE = MIDDLE_OFFICIAL.skip ? [] : [MIDDLE_OFFICIAL]
const FORMATS = { old: 0, middle: 3, new: 4 }
const files = { 'notes.txt': 'notes' }

/** Has a host without the guard run a task. Returns the command on its home, and `resume`, which goes on with it. */
async function storedSession(t, route, script, options) {
  const home = await createHome({ route, guard: false })
  t.after(home.remove)
  const { code, stderr, sessionId } = await runTask(script, { home, files, ...options })
  assert.equal(code, 0, stderr)

  function command(...args) {
    const { code, stdout, stderr } = runCommand(home.path, args)
    assert.equal(code, 0, stderr)
    return stdout
  }
  /** Returns the request that the model then gets. */
  async function resume(task) {
    const { code, stdout, stderr, requests } = await runTask([`Did "${task}".`], { home, task, resume: sessionId })
    assert.deepEqual([code, stdout.trim()], [0, `Did "${task}".`], stderr)
    return requests[0]
  }
  const scan = () =>
    JSON.parse(command('scan', '--json', '--all')).files.find(({ session }) => session.id === sessionId)
  const found = () => scan().findings.map(({ kind, type }) => `${kind} ${type}`)
  return { command, resume, scan, found }
}

/** Uses Node's zstd, which is not ours, one frame at a time. */
function decompress(file) {
  const parts = []
  for (let input = readFileSync(file); input.length > 0;) {
    const { buffer, engine } = zstdDecompressSync(input, { info: true })
    parts.push(buffer)
    input = input.subarray(engine.bytesWritten)
  }
  return Buffer.concat(parts).toString()
}

/** The check that a host makes when it upgrades a log: each stream, replayed, gives the stored content. */
function assertStreamsReplay(log) {
  const messages = messagesOf(log)
  assert.equal(messages.length, 2)
  for (const { content, source, chunks } of messages) {
    assert.deepEqual(chunks.at(-1).replayState, source.replayState)
    for (const replayed of [chunks, chunks.filter(({ type }) => type !== 'block-end')]) {
      const assembler = new BlockAssembler()
      for (const chunk of replayed) assembler.push(chunk)
      assert.deepEqual(assembler.blocks(), content)
    }
  }
}

const everything = ({ history }) => history.map(({ reasoning = '', text }) => reasoning + text).join('\n')

for (const route of [...ROUTES, ...MIDDLE]) {
  test(`${route}: DSH resumes a cleaned log, and again after an undo that keeps the later turn`, async (t) => {
    const replies = [{ reasoning: LOOP + ANSWER, calls: [READ_CALL] }, `Reading it again.\n${LEAK}`]
    const { command, resume, scan, found } = await storedSession(t, route, replies)
    const { path, session } = scan()
    assert.deepEqual([session.version, found()], [FORMATS[route.host.name], ['reasoning loop', 'text leak']])
    const original = readFileSync(path)

    command('clean', '--yes')
    assertStreamsReplay(decompress(path))
    const cleaned = everything(await resume('Run the tests'))
    assert.deepEqual([count(cleaned, REFRAIN), cleaned.includes('DSML')], [1, false])
    for (const kept of [INTRO, ANSWER, 'Reading it again.']) assert.ok(cleaned.includes(kept), kept)

    command('undo', '--yes')
    assert.ok(readFileSync(path).subarray(0, original.length).equals(original))
    const restored = everything(await resume('Commit it'))
    assert.deepEqual([count(restored, REFRAIN), restored.includes(LEAK)], [300, true])
    assert.ok(restored.includes('Did "Run the tests".'))
  })
}

for (const route of [...ROUTES, ...SIGNED_ROUTES].filter(({ api }) => api === 'messages')) {
  test(`${route}: cleaned reasoning loses its signature, and other reasoning keeps it`, async (t) => {
    const sound = 'The notes say where the secret is.'
    const replies = [
      { reasoning: LOOP + ANSWER, calls: [READ_CALL] },
      { reasoning: sound, text: `Reading it again.\n${LEAK}` },
    ]
    const { command, resume, scan } = await storedSession(t, route, replies)
    const { path } = scan()
    command('clean', '--yes')
    assertStreamsReplay(decompress(path))
    const request = await resume('Run the tests')
    assert.equal(count(everything(request), REFRAIN), 1)
    assert.deepEqual(
      request.thinking.filter(({ signature }) => signature),
      [{ type: 'thinking', thinking: sound, signature: signatureOf(sound) }],
    )
  })
}

for (const route of [...HOST_ROUTES, ...MIDDLE]) {
  test(`${route}: a looping summary is repaired, and the model is then told one copy`, async (t) => {
    // A summary has to be shorter than what it replaces.
    const script = [{ text: prose(40_000), calls: [READ_CALL] }, { calls: [READ_CALL] }, OVERFLOW, ANSWER]
    const { command, resume, found } = await storedSession(t, route, script, { summary: [LOOP] })
    assert.deepEqual(found(), ['summary loop'])
    command('clean', '--yes')
    const told = everything(await resume('Run the tests'))
    assert.deepEqual(
      [count(told, REFRAIN), told.includes(INTRO), told.includes('</compacted-summary>')],
      [1, true, true],
    )
  })

  test(`${route}: a subagent's looping report is repaired in its parent too`, async (t) => {
    const { command, resume, found } = await storedSession(t, route, withSubagent([LOOP]))
    assert.deepEqual(found(), ['report loop'])
    assert.equal(count(command('clean', '--all', '--yes'), 'Cleaned'), 2)
    const report = reportIn(await resume('Run the tests'))
    assert.deepEqual([count(report, REFRAIN), report.includes(INTRO)], [1, true])
  })

  test(`${route}: scan lists a looping call and a stuck stretch`, async (t) => {
    const write = { name: 'write', arguments: { file_path: 'a.js', content: '// Keep this in sync.\n'.repeat(600) } }
    const script = [{ calls: [write] }, ...Array(12).fill({ calls: [READ_CALL] }), ANSWER]
    const { scan, found } = await storedSession(t, route, script)
    assert.deepEqual(found(), ['tool-call loop'])
    assert.deepEqual(
      scan().stuck.map(({ steps, first, last }) => [steps, first.step, last.step]),
      [[11, 3, 13]],
    )
  })
}
