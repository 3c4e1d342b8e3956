// A scratch DSH home, and the real command run on it.
import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { frame, sessionBatches } from './sessions.mjs'

export const BIN = fileURLToPath(new URL('../../bin/dsh-stream-guard.js', import.meta.url))

/** Returns `{ code, stdout, stderr }`. */
export function runCommand(home, args, { input = '', env, ...options } = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [BIN, ...args], {
    env: { ...process.env, DSH_HOME: home, LC_ALL: 'C', TZ: 'UTC', ...env },
    input,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
    ...options,
  })
  return { code: status, stdout, stderr }
}

/** The home is removed when the test `t` ends. */
export function scratchHome(t) {
  const path = realpathSync.native(mkdtempSync(join(tmpdir(), 'stream-guard-命令-')))
  t.after(() => rmSync(path, { recursive: true, force: true, maxRetries: 5 }))
  const run = (args, options) => runCommand(path, args, options)

  function write(name, content) {
    const file = join(path, name)
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, content)
    return file
  }

  /** Stores a session where the host would, and returns the path of its log. */
  function addSession(replies, { id = 'session-1', version = 0, zstd, ...options } = {}) {
    const batches = sessionBatches(replies, { id, version, ...options })
    const name = `session${version ? `.v${version}` : ''}.jsonl${zstd ? '.zstd' : ''}`
    return write(`sessions/--work--/${id}/${name}`, zstd ? Buffer.concat(batches.map(frame)) : batches.join(''))
  }

  return { path, run, write, addSession, scan: (...args) => JSON.parse(run(['scan', '--json', ...args]).stdout) }
}
