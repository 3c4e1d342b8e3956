// Writes a DSH home full of made-up sessions: `node history.mjs HOME BYTES`.
//
// Half of the bytes are v0 logs, with a zstd frame for each row, as a host that flushes five times a second writes
// them; the other half are v4. Prose is a word chain over this repository's English and Chinese text, and tool results
// are its source files. Every response has a call and its result, and the user speaks before one in ten. One response
// in a hundred loops, one leaks, and one in five hundred starts a stuck stretch. Each session is stored ten times, under
// different ids, since compressing millions of frames would take minutes.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import zlib from 'node:zlib'
import { sessionBatches } from '../__test__/command/sessions.mjs'
import { generator } from '../__test__/support/random.mjs'
import { leakedCall } from '../__test__/support/samples.mjs'

const COPIES = 10
const TOKEN = / ?[A-Za-z]+|\p{Script=Han}{1,2}|\s+|./gsu

const root = fileURLToPath(new URL('..', import.meta.url))
const sources = ['docs', 'plugin', 'src'].flatMap((folder) =>
  readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.(md|js|rs|txt)$/.test(name))
    .sort()
    .map((name) => readFileSync(join(root, folder, name), 'utf8')),
)

const random = generator(1).fraction

/** Small values are common and large ones rare. @type {(least: number, most: number) => number} */
const skewed = (least, most) => Math.round(least * (most / least) ** random())

/** @type {<T>(items: T[]) => T} */
const pick = (items) => items[Math.floor(random() * items.length)]

/**
 * Returns a writer of text in the manner of the sentences that match a pattern.
 * @param {RegExp} pattern
 */
function wordChain(pattern) {
  const sentences = sources.flatMap((text) => text.match(pattern) ?? [])
  const tokens = sentences.flatMap((sentence) => `${sentence}${pick([' ', ' ', '\n', '\n\n'])}`.match(TOKEN) ?? [])
  /** @type {Map<string, string[]>} */
  const followers = new Map(tokens.map((token) => [token, []]))
  for (const [at, token] of tokens.entries()) followers.get(token)?.push(tokens[(at + 1) % tokens.length])
  return (/** @type {number} */ chars) => {
    let text = ''
    for (let token = pick(tokens); text.length < chars; text += token) token = pick(followers.get(token) ?? tokens)
    return text
  }
}

const english = wordChain(/[A-Z][a-z]* [\w ,;:'`()-]{30,}\./g)
const chinese = wordChain(/\p{Script=Han}[\p{Script=Han}\w ，、；]{6,}。/gu)

/** @param {(chars: number) => string} prose */
function reply(prose) {
  const code = () => pick(sources).slice(0, skewed(100, 20_000))
  let reasoning = pick([prose, english])(skewed(50, 12_000))
  let text = prose(skewed(20, 2000)) + (random() < 0.1 ? `\n\`\`\`\n${code().slice(0, 1500)}\n\`\`\`\n` : '')
  if (random() < 0.01) reasoning += `${prose(skewed(20, 300))}\n`.repeat(skewed(30, 500))
  if (random() < 0.01) text += `\n${leakedCall('bash', { command: english(80) })}`
  const call = JSON.stringify(random() < 0.2 ? { content: code() } : { command: english(80) })
  const user = random() < 0.1 && prose(skewed(10, 1000))
  return { user, reasoning, text, call, result: code(), model: pick(['flash', 'pro']) }
}

/** @param {ReturnType<typeof reply>} step */
const sometimesStuck = (step) => (random() < 0.002 ? Array(skewed(8, 40)).fill({ ...step, user: false }) : [step])

/** Tokens, as many to a run as arrive between two flushes. @param {string} text */
function inFlushes(text) {
  const tokens = text.match(TOKEN) ?? []
  const runs = []
  while (tokens.length > 0) runs.push(tokens.splice(0, skewed(8, 40)))
  return runs
}

/** @param {string} rows */
const frame = (rows) => zlib.zstdCompressSync(rows, { params: { [zlib.constants.ZSTD_c_checksumFlag]: 1 } })

/**
 * Returns the size of the sessions that it wrote, decompressed.
 * @type {(home: string, version: number, id: string) => number}
 */
function writeSession(home, version, id) {
  const prose = pick([english, chinese])
  const replies = Array.from({ length: skewed(2, 600) }, () => reply(prose)).flatMap(sometimesStuck)
  replies[0].tools = ['bash', 'edit', 'glob', 'grep', 'read', 'write']
  const split = version === 0 ? inFlushes : (/** @type {string} */ text) => [text.match(TOKEN)]
  const [header, ...batches] = sessionBatches(replies, { version, id, title: prose(20), split })
  const flushes = version === 0 ? batches.flatMap((rows) => rows.split(/(?<=\n)/)) : batches
  const body = Buffer.concat(flushes.map((rows) => Buffer.from(frame(rows))))
  for (let copy = 0; copy < COPIES; copy++) {
    const folder = join(home, 'sessions', `--v${version}--`, `${id}-${copy}`)
    const name = version === 0 ? 'session.jsonl.zstd' : `session.v${version}.jsonl.zstd`
    mkdirSync(folder, { recursive: true })
    writeFileSync(join(folder, name), Buffer.concat([frame(header.replace(id, `${id}-${copy}`)), body]))
  }
  return COPIES * Buffer.byteLength(header + batches.join(''))
}

const [home, bytes] = process.argv.slice(2)
for (const version of [0, 4]) {
  for (let written = 0, number = 0; written < Number(bytes) / 2; number++) {
    written += writeSession(home, version, `session-v${version}-${number}`)
  }
}
