// `undo` on a session that has gone on since it was cleaned.
import assert from 'node:assert/strict'
import { appendFileSync, existsSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs'
import { test } from 'node:test'
import { ANSWER, LEAK, LOOP } from '../support/samples.mjs'
import { scratchHome } from './home.mjs'
import { frame, sessionBatches } from './sessions.mjs'

/** A session of three replies, as the bytes that the host writes for each. Only the first is stored so far. */
function growingSession(t, version, zstd) {
  const home = scratchHome(t)
  const batches = sessionBatches([LOOP, `Reading it.\n${LEAK}`, ANSWER], { version })
  const bytes = (start, end) =>
    Buffer.concat(batches.slice(start, end).map((rows) => (zstd ? frame(rows) : Buffer.from(rows))))
  const log = home.addSession([LOOP], { version, zstd })
  const run = (command) => {
    const { code, stdout, stderr } = home.run([command, '--yes'])
    assert.equal(code, 0, stderr)
    return stdout
  }
  return { home, log, run, writes: [bytes(0, 4), bytes(4, 6), bytes(6)] }
}

for (const version of [0, 4]) {
  for (const zstd of [false, true]) {
    const format = `v${version}${zstd ? ', zstd' : ''}`

    test(`${format}: each undo restores the rows of one clean, and keeps the later rows`, (t) => {
      const { home, log, run, writes } = growingSession(t, version, zstd)
      for (const later of writes.slice(1)) {
        run('clean')
        appendFileSync(log, later)
      }
      const found = () => home.scan().files.flatMap(({ findings }) => findings.map(({ type }) => type))
      assert.deepEqual(found(), [])
      assert.match(run('undo'), /earlier cleans on record: 1/)
      assert.deepEqual(found(), ['leak'])
      run('undo')
      assert.ok(readFileSync(log).equals(Buffer.concat(writes)))
      assert.equal(run('undo'), 'Nothing to undo.\n')
    })

    test(`${format}: undo works after the host has cut off a torn end and gone on`, (t) => {
      const { log, run, writes } = growingSession(t, version, zstd)
      const torn = writes[2].subarray(0, 40)
      appendFileSync(log, torn)
      run('clean')
      truncateSync(log, statSync(log).size - torn.length)
      appendFileSync(log, writes[1])
      run('undo')
      assert.ok(readFileSync(log).equals(Buffer.concat(writes.slice(0, 2))))
    })
  }
}

test('a backup that release 0.1.0 made is restored, with the rows that came later', (t) => {
  const home = scratchHome(t)
  const copy = (name) => home.write(name, readFileSync(new URL(`cleaned-by-0.1.0/${name}`, import.meta.url)))
  const backups = 'stream-guard/backups/7876cfbf025f1eae71720f6d'
  const [log, backup] = [
    'sessions/--work--/session-1/session.v4.jsonl.zstd',
    `${backups}/1.bak`,
    `${backups}/1.json`,
  ].map(copy)
  const original = readFileSync(backup)
  const later = frame(sessionBatches([LOOP, ANSWER], { version: 4 }).slice(4).join(''))
  appendFileSync(log, later)
  assert.equal(home.run(['undo', '--yes']).code, 0)
  assert.deepEqual(readFileSync(log), Buffer.concat([original, later]))
  const { totals, problems, models } = home.scan()
  assert.deepEqual([totals.loops, models[0].messages, problems], [1, 2, []])
})

test('a projection cache from before the session grew is not put back', (t) => {
  const { home, log, run, writes } = growingSession(t, 4)
  const cache = home.write('storages/session_projcache/sessions/session-1.json', '{"from":"before"}')
  run('clean')
  appendFileSync(log, writes[1])
  writeFileSync(cache, '{"from":"the cleaned log"}')
  run('undo')
  assert.equal(existsSync(cache), false)
})

test('an undo that was killed after its rename is not made twice, though the session has grown', (t) => {
  const { log, run, writes } = growingSession(t, 4)
  run('clean')
  writeFileSync(log, Buffer.concat(writes))
  assert.match(run('undo'), /already as it was/)
  assert.ok(readFileSync(log).equals(Buffer.concat(writes)))
})

test('undo refuses a log that was edited, or a text that has grown, even with --force, and names the backup', (t) => {
  const home = scratchHome(t)
  for (const [file, edit] of [
    [home.addSession([LOOP]), (text) => text.replace('Fix the build', 'Fix the tests')],
    [home.addSession([LOOP], { id: 'shorter' }), (text) => text.replace(/.*\n$/, '')],
    [home.write('answer.txt', LOOP), (text) => text + ANSWER],
  ]) {
    const original = readFileSync(file, 'utf8')
    home.run(['clean', '--yes', file])
    const edited = edit(readFileSync(file, 'utf8'))
    writeFileSync(file, edited)
    const { code, stderr } = home.run(['undo', '--yes', '--force', file])
    assert.deepEqual([code, readFileSync(file, 'utf8')], [1, edited])
    assert.equal(readFileSync(/has been edited.*The original is in (.+)/.exec(stderr)[1], 'utf8'), original)
  }
})
