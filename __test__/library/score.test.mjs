import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { gzipSync } from 'node:zlib'
import { healthyText, INTRO } from './samples.mjs'

const SCRIPT = fileURLToPath(new URL('../../scripts/score.mjs', import.meta.url))
const folder = mkdtempSync(join(tmpdir(), 'stream-guard-score-'))
after(() => rmSync(folder, { recursive: true }))

const rows = [
  {
    label: 'loop',
    text: INTRO.zh + '再想一想吧。'.repeat(300),
    loopStart: INTRO.zh.length + 6,
    period: 6,
    startMethod: 'exact period',
  },
  { label: 'loop', id: 'no-loop', text: healthyText('en', 3000) },
  { label: 'healthy', text: healthyText('zh', 2000) },
].map((record) => JSON.stringify(record))

function score(name, content, ...flags) {
  writeFileSync(join(folder, name), content)
  return spawnSync(process.execPath, [SCRIPT, ...flags, name], { cwd: folder, encoding: 'utf8' })
}

test('scores a corpus, and lists what went wrong', () => {
  const { stdout } = score('plain.jsonl', rows.join('\n'), '--list')
  assert.match(stdout, /"fault":"missed","id":"no-loop"/)
  assert.match(stdout, /caught +1\/2 .*\nfalse alarms +0\/1 .*\nmedian delay +59\d characters\ngood cuts +1\/1 /)
})

test('an exact cycle is continued past its token cap, and a short varying answer does not count', () => {
  const grid = {
    label: 'loop',
    text: '0 0 0 0 0 0 0 1\n'.repeat(80),
    loopStart: 16,
    period: 16,
    startMethod: 'exact period',
  }
  const counter = { label: 'loop', shape: 'counter', text: healthyText('en', 9000) }
  const { stdout } = score('capped.jsonl', [grid, counter].map((record) => JSON.stringify(record)).join('\n'))
  assert.match(stdout, /caught +1\/1 /)
})

test('gzip, a BOM, CRLF and blank lines make no difference', () => {
  const saved = gzipSync(`\ufeff${rows.join('\r\n\r\n')}\r\n`)
  assert.equal(score('saved.jsonl.gz', saved).stdout, score('plain.jsonl', rows.join('\n')).stdout)
})

test('a bad record is named by its line', () => {
  const { status, stderr } = score('bad.jsonl', `${rows[0]}\n{"text":"a","label":"fine"}`)
  assert.equal(status, 1)
  assert.match(stderr, /bad\.jsonl, line 2: "label" must be one of loop, healthy, unsure/)
})
