import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { ANSWER, INTRO, LEAK, LOOP, REFRAIN } from '../support/samples.mjs'
import { BIN, scratchHome } from './home.mjs'
import { frame, sessionBatches, sessionLog } from './sessions.mjs'

const REPLIES = [ANSWER, { reasoning: LOOP + ANSWER, text: `Reading it.\n${LEAK}`, model: 'pro' }]

test('scan lists the session, the place, the rule, the cut and totals by model', (t) => {
  const home = scratchHome(t)
  const log = home.addSession(REPLIES, { version: 4, zstd: true })
  const before = readFileSync(log)
  const { code, stdout, stderr } = home.run(['scan'])
  assert.deepEqual([code, stderr], [0, ''])
  assert.ok(stdout.startsWith(`Fix the build  (2026-09-14 09:30)  loops: 1, leaks: 1\n  ${log}\n`))
  assert.match(
    stdout,
    /Loop \[[\w-]+\] turn 2, step 1 \(seq 8\), reasoning, line 3: cut 11960 characters at offset 110/,
  )
  assert.match(stdout, /repeats: Let me check the config file once more\..*\n +after: +Moved the write/)
  assert.match(stdout, /Leak \[dsml:invoke-block\] turn 2, step 1 \(seq 8\), text, line 2/)
  assert.match(stdout, /gateway\/flash +1 +0 +0 +0\ngateway\/pro +1 +1 +1 +12129\n/)
  assert.deepEqual(readFileSync(log), before)
  assert.deepEqual(readdirSync(home.path), ['sessions'])
})

test('every format gives the same findings, plain or compressed', (t) => {
  const home = scratchHome(t)
  for (const version of [0, 1, 2, 3, 4]) {
    for (const zstd of [false, true]) home.addSession(REPLIES, { version, zstd, id: `v${version}-${zstd}` })
  }
  const { files, totals, problems } = home.scan()
  assert.deepEqual([totals.files, totals.loops, totals.leaks, problems], [10, 10, 10, []])
  for (const { findings } of files) {
    assert.deepEqual(
      findings.map(({ type, kind, block, cut, removedChars }) => [type, kind, block, cut, removedChars]),
      [
        ['loop', 'reasoning', 0, (INTRO + REFRAIN).length, REFRAIN.length * 299],
        ['leak', 'text', 1, 'Reading it.\n'.length, LEAK.length],
      ],
    )
  }
})

test('clean sessions are listed only with --all, and finding nothing is no failure', (t) => {
  const home = scratchHome(t)
  assert.equal(home.run(['scan']).code, 0)
  home.addSession([{ text: ANSWER, user: LOOP, call: '{}', result: LOOP }, `\`\`\`\n${LEAK}\n\`\`\``])
  assert.deepEqual(home.scan().files, [])
  const [{ session, findings }] = home.scan('--all').files
  assert.deepEqual(session, {
    id: 'session-1',
    title: 'Fix the build',
    created: '2026-09-14T09:30:00.000Z',
    version: 0,
  })
  assert.deepEqual(findings, [])
  assert.match(home.run(['scan', '--all']).stdout, /^Fix the build .* loops: 0, leaks: 0/)
})

test('scan reads a folder, a copied log, a text file and standard input, each once', (t) => {
  const home = scratchHome(t)
  const log = home.addSession([LOOP])
  const copy = home.write('copies/renamed.jsonl', readFileSync(log))
  home.write('copies/other.jsonl', '{"not":"a log"}\n')
  const text = home.write('answer.txt', LOOP)
  const { files, problems } = home.scan(dirname(log), log, dirname(copy), text)
  assert.deepEqual([files.map(({ path }) => path).sort(), problems], [[text, copy, log], []])
  for (const input of [LOOP, sessionLog([LOOP]), Buffer.concat(sessionBatches([LOOP]).map(frame))]) {
    assert.equal(JSON.parse(home.run(['scan', '--json', '-'], { input }).stdout).totals.loops, 1)
  }
})

test('only the newest generation of a session is read', (t) => {
  const home = scratchHome(t)
  const old = home.addSession([LOOP], { version: 0 })
  const live = home.addSession([LOOP], { version: 4 })
  assert.deepEqual(
    home.scan().files.map(({ path }) => path),
    [live],
  )
  assert.equal(home.scan(old).problems[0].code, 'superseded')
})

test('a corrupt log, an unknown version and a session in SQLite are left alone while the rest go on', (t) => {
  const home = scratchHome(t)
  const corrupt = home.write('sessions/--work--/a/session.jsonl', `${sessionLog([LOOP])}oops\n`)
  const future = home.addSession([LOOP], { id: 'b', version: 5 })
  const moved = home.addSession([LOOP], { id: 'c', version: 4 })
  home.write(`sessions/.segments/${createHash('sha256').update('c').digest('hex')}.json`, '{}')
  home.addSession([LOOP], { id: 'd' })
  const untouched = () => [corrupt, future, moved].map((file) => readFileSync(file, 'utf8'))
  const before = untouched()

  assert.deepEqual(
    home.scan().problems.map(({ code }) => code),
    ['corrupt', 'unknown-version', 'sqlite'],
  )
  const { code, stdout, stderr } = home.run(['clean', '--all', '--yes'])
  assert.equal(code, 1)
  assert.match(stderr, /line \d+ is no valid row.*\n.*format v5.*\n.*SQLite/)
  assert.equal(stdout.match(/^Cleaned/gm).length, 1)
  assert.deepEqual(untouched(), before)
})

test('a row over the limit is refused with the limit named', (t) => {
  const home = scratchHome(t)
  const header = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38])
  // Each of these blocks stands for 128 KiB of one byte.
  const blocks = Buffer.alloc(4 * 100_000, Buffer.from([0x02, 0x00, 0x10, 0x78]))
  const input = Buffer.concat([frame(sessionBatches([])[0]), header, blocks])
  const { code, stderr } = home.run(['scan', home.write('huge.jsonl.zstd', input)])
  assert.equal(code, 1)
  assert.match(stderr, /limit of 128 MiB/)
})

test('text from a log cannot send escape codes to the terminal', (t) => {
  const home = scratchHome(t)
  const codes = '\x1b]0;x\x07\x9b2J\r\u202e\x7f'
  home.addSession([{ text: `${codes} is what I keep on printing here.\n`.repeat(50), model: codes }], { title: codes })
  const incident = { v: 1, time: '2026-09-14T00:00:00Z', model: codes, rule: codes, action: codes, sample: codes }
  home.write('stream-guard/incidents.jsonl', JSON.stringify(incident))
  const missing = join(home.path, codes)
  for (const args of [['scan'], ['scan', '--json'], ['scan', missing], ['report'], ['clean'], ['undo']]) {
    const { stdout, stderr } = home.run(args, { input: '\n' })
    assert.ok((stdout + stderr).includes('\\u001b]0;x\\u0007\\u009b2J\\r\\u202e\\u007f'), args.join(' '))
    assert.doesNotMatch((stdout + stderr).replaceAll('\n', ''), /[\p{Cc}\u202e]/u)
  }
  assert.equal(home.scan().files[0].session.title, codes)
})

const hasScript = { skip: spawnSync('script', ['--version']).status !== 0 && "needs util-linux's script program" }
test('long work shows a progress bar on a terminal, and only there', hasScript, (t) => {
  const home = scratchHome(t)
  const onTerminal = () => {
    const env = { ...process.env, NODE: process.execPath, BIN, DSH_HOME: home.path, TERM: 'xterm' }
    return String(spawnSync('script', ['-qc', '"$NODE" "$BIN" scan --lang en', '/dev/null'], { env }).stdout)
  }
  home.addSession([ANSWER])
  assert.match(onTerminal(), /^Model/)
  home.addSession([{ text: ANSWER, result: 'x'.repeat(9 << 20) }])
  assert.match(onTerminal(), /Scanning \[[=> ]+\] \d+%/)
  assert.equal(home.run(['scan']).stderr, '')
})
