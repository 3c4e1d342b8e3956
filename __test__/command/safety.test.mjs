// Nothing is ever lost: locks, running hosts, kills, failed writes and backups.
import assert from 'node:assert/strict'
import { spawn, spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import * as fs from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { ANSWER, LOOP } from '../support/samples.mjs'
import { BIN, runCommand, scratchHome } from './home.mjs'

const read = (file) => fs.readFileSync(file, 'utf8')
const backupOf = ({ stdout }) => /backup: (.+)/.exec(stdout)[1]
const posix = { skip: process.platform === 'win32' && 'needs POSIX' }

/** Starts a process, which ends with the test, and waits for its first output. */
async function start(t, program, args, env) {
  const child = spawn(program, args, { env: { ...process.env, ...env } })
  const closed = once(child, 'close')
  const stop = () => {
    child.stdin.end()
    return closed
  }
  t.after(stop)
  await once(child.stdout, 'data')
  return { child, closed, stop }
}

test('the backup is private and outside sessions/, and the log keeps its permissions and time', posix, (t) => {
  const home = scratchHome(t)
  const log = home.addSession([LOOP])
  const original = read(log)
  fs.chmodSync(log, 0o640)
  fs.utimesSync(log, 1000, 1000)
  const looks = () => [fs.statSync(log).mode & 0o777, fs.statSync(log).mtimeMs]
  const backup = backupOf(home.run(['clean', '--yes']))
  assert.ok(backup.startsWith(join(home.path, 'stream-guard', 'backups')))
  assert.deepEqual([read(backup), fs.statSync(backup).mode & 0o777], [original, 0o600])
  assert.deepEqual(fs.readdirSync(dirname(log)), ['session.jsonl', 'session.lock'])
  assert.deepEqual(looks(), [0o640, 1_000_000])
  home.run(['undo', '--yes'])
  assert.deepEqual([read(log), ...looks()], [original, 0o640, 1_000_000])
})

test('the projection cache is set aside by clean, and put back by undo', (t) => {
  const home = scratchHome(t)
  home.addSession([LOOP], { version: 4 })
  const cache = home.write('storages/session_projcache/sessions/session-1.json', '{"derived":1}')
  home.run(['clean', '--yes'])
  assert.equal(fs.existsSync(cache), false)
  home.run(['undo', '--yes'])
  assert.equal(read(cache), '{"derived":1}')
})

const hasFlock = { skip: spawnSync('flock', ['--version']).status !== 0 && 'needs the flock program' }
test('a session whose lock is held is left alone, even with --force', hasFlock, async (t) => {
  const home = scratchHome(t)
  const log = home.addSession([LOOP], { version: 4 })
  const original = read(log)
  const holder = await start(t, 'flock', [join(dirname(log), 'session.lock'), 'sh', '-c', 'echo held; cat'])
  const { code, stderr } = home.run(['clean', '--yes', '--force'])
  assert.deepEqual([code, read(log)], [1, original])
  assert.match(stderr, /in use by DSH/)
  await holder.stop()
  assert.equal(home.run(['clean', '--yes']).code, 0)
})

test('a host that runs on this home stops clean and undo, unless --force; one on another home does not', async (t) => {
  const [home, other] = [scratchHome(t), scratchHome(t)]
  const log = home.addSession([LOOP])
  const original = read(log)
  other.addSession([LOOP])
  const script = home.write('node_modules/@deepseek-ai/dsh/lib/bin.js', 'console.log("up"); process.stdin.resume()')
  const { child } = await start(t, process.execPath, [script], { DSH_HOME: home.path })

  for (const { code, stderr } of [home.run(['clean', '--yes']), other.run(['clean', '--yes', log])]) {
    assert.deepEqual([code, read(log)], [1, original])
    assert.ok(stderr.includes(`DSH is running (process ${child.pid})`), stderr)
  }
  assert.equal(home.run(['clean', '--dry-run']).code, 0)
  assert.equal(other.run(['clean', '--yes']).code, 0)
  assert.equal(home.run(['clean', '--yes', '--force']).code, 0)
  assert.equal(home.run(['undo', '--yes']).code, 1)
  assert.deepEqual([home.run(['undo', '--yes', '--force']).code, read(log)], [0, original])
})

test('a log that any program has open for writing is left alone, even with --force', (t) => {
  const home = scratchHome(t)
  const log = home.addSession([LOOP])
  for (const command of ['clean', 'undo']) {
    const before = read(log)
    const writer = fs.openSync(log, 'a')
    const { code, stderr } = home.run([command, '--yes', '--force'])
    fs.closeSync(writer)
    assert.deepEqual([code, read(log)], [1, before])
    assert.match(stderr, /another program has it open for writing/)

    const reader = process.platform === 'win32' ? undefined : fs.openSync(log, 'r')
    assert.equal(home.run([command, '--yes']).code, 0)
    if (reader) fs.closeSync(reader)
    assert.notEqual(read(log), before)
  }
})

const isRoot = { skip: process.getuid?.() !== 0 && 'needs root' }
test("as root on another user's home, all that clean and undo leave belongs to that user", isRoot, (t) => {
  const home = scratchHome(t)
  home.addSession([LOOP], { version: 4 })
  home.write('storages/session_projcache/sessions/session-1.json', '{}')
  const paths = () => ['', ...fs.readdirSync(home.path, { recursive: true })].map((name) => join(home.path, name))
  for (const path of paths()) fs.chownSync(path, 4321, 4322)
  const isTheirs = ({ uid, gid }) => uid === 4321 && gid === 4322
  for (const command of ['clean', 'undo']) {
    assert.equal(home.run([command, '--yes']).code, 0)
    assert.deepEqual(
      paths().filter((path) => !isTheirs(fs.statSync(path))),
      [],
    )
  }
})

const isLinux = { skip: process.platform !== 'linux' && "needs Linux's limit on a process's data" }
test('under a memory cap a long row is refused, and the other sessions are cleaned', isLinux, (t) => {
  const home = scratchHome(t)
  const longLogs = [
    home.addSession([LOOP, { call: '{}', result: 'x'.repeat(100 << 20) }], { id: 'result', version: 4 }),
    home.addSession([LOOP.repeat(1500)], { id: 'answer', version: 4, split: (text) => [[text]] }),
  ]
  home.addSession([LOOP], { id: 'short' })
  const sizes = () => longLogs.map((log) => fs.statSync(log).size)
  const before = sizes()
  // What Node reserves for itself differs by hundreds of megabytes between its versions.
  const idle = spawnSync(process.execPath, ['-p', 'fs.readFileSync("/proc/self/status", "utf8")']).stdout
  const cap = Number(/VmData:\s*(\d+)/.exec(idle)[1]) + 250_000
  const capped = ['-c', `ulimit -d ${cap}; exec "$@"`, 'sh', process.execPath, BIN]
  const env = { ...process.env, DSH_HOME: home.path, RAYON_NUM_THREADS: '2' }
  const { status, stdout, stderr } = spawnSync('sh', [...capped, 'clean', '--all', '--yes', '--lang=en'], { env })
  assert.deepEqual([status, sizes()], [1, before], String(stderr))
  assert.equal(String(stderr).match(/not enough memory/g).length, 2)
  assert.equal(String(stdout).match(/^Cleaned/gm).length, 1)
})

test('a log that grows while the question is open is left alone', async (t) => {
  const home = scratchHome(t)
  const log = home.addSession([LOOP])
  const { child, closed } = await start(t, process.execPath, [BIN, 'clean'], { DSH_HOME: home.path })
  fs.appendFileSync(log, '{"type":"user/message"')
  const grown = read(log)
  child.stdin.write('\n')
  assert.deepEqual([(await closed)[0], read(log)], [1, grown])
})

test('a kill at any moment leaves the old log or the new one, and the next run goes on from there', async (t) => {
  const home = scratchHome(t)
  const log = home.addSession(Array(20).fill(LOOP))
  const original = read(log)
  const folders = [dirname(log), dirname(backupOf(home.run(['clean', '--yes'])))]
  const cleaned = read(log)

  /** Kills the command at its Nth change to the two folders. False if it ended by itself first. */
  async function killedAt(command, change) {
    const child = spawn(process.execPath, [BIN, command, '--yes', '--force', '--data', home.path], { stdio: 'ignore' })
    let seen = 0
    const watchers = folders.map((folder) => fs.watch(folder, () => ++seen === change && child.kill('SIGKILL')))
    const [, signal] = await once(child, 'exit')
    for (const watcher of watchers) watcher.close()
    // Windows frees a dead process's locks a moment later.
    await sleep(10)
    assert.ok([original, cleaned].includes(read(log)), `${command}, change ${change}`)
    return signal !== null
  }

  let kills = 0
  for (const change of [1, 2, 3, 4, 6, 8, 10, 13, 16, 20, 25, 30]) {
    kills += await killedAt('undo', change)
    assert.deepEqual([home.run(['undo', '--yes']).code, read(log) === original], [0, true])
    kills += await killedAt('clean', change)
    assert.deepEqual([home.run(['clean', '--yes']).code, read(log) === cleaned], [0, true])
  }
  assert.ok(kills > 0)
  home.run(['undo', '--yes'])
  assert.deepEqual(
    fs.readdirSync(dirname(log)).filter((name) => name.endsWith('.tmp')),
    [],
  )
})

test('a write that fails, as on a full disk, leaves the log as it was', posix, (t) => {
  const home = scratchHome(t)
  const log = home.addSession([LOOP])
  const original = read(log)
  const limited = ['-c', 'trap "" XFSZ; ulimit -f 8; exec "$@"', 'sh', process.execPath, BIN]
  const { status, stderr } = spawnSync('sh', [...limited, 'clean', '--yes', '--lang=en', '--data', home.path])
  assert.deepEqual([status, read(log)], [1, original])
  assert.match(String(stderr), /cannot read or write/)
  assert.equal(home.run(['undo']).stdout, 'Nothing to undo.\n')
})

test('a damaged backup, or one from a later release, is never restored', (t) => {
  for (const damage of [
    (backup) => fs.appendFileSync(backup, 'x'),
    (backup) => fs.rmSync(backup),
    (backup) => fs.writeFileSync(backup.replace(/bak$/, 'json'), '{"v":2}'),
  ]) {
    const home = scratchHome(t)
    const log = home.addSession([LOOP])
    damage(backupOf(home.run(['clean', '--yes'])))
    const cleaned = read(log)
    const { code, stderr } = home.run(['undo', '--yes'])
    assert.deepEqual([code, read(log)], [1, cleaned])
    assert.match(stderr, /damaged, or from a later release/)
  }
})

test('a backup in format 1 is restored, also after its home has moved', (t) => {
  const home = scratchHome(t)
  const path = 'sessions/--work--/s/session.jsonl'
  const sha256 = (text) => createHash('sha256').update(text).digest('hex')
  const [before, after] = [LOOP, ANSWER].map((text) => ({ bytes: text.length, sha256: sha256(text) }))
  const folder = `old/stream-guard/backups/${sha256(path).slice(0, 24)}`
  const record = { v: 1, path, time: '2026-09-14T09:30:00Z', session: 's', title: null, before, after }
  home.write(`${folder}/1.json`, JSON.stringify(record))
  home.write(`${folder}/1.bak`, LOOP)
  home.write(`old/${path}`, ANSWER)
  const moved = join(home.path, 'new')
  fs.renameSync(join(home.path, 'old'), moved)
  assert.deepEqual([runCommand(moved, ['undo', '--yes']).code, read(join(moved, path))], [0, LOOP])
})
