// @ts-nocheck
// One task on a real DSH, from a fresh home to everything that a test wants to look at.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createHome, runHeadless, runSdk, testPlugin } from './dsh.mjs'
import { startModel } from './model.mjs'
import { OLD_OFFICIAL } from './routes.mjs'

export { testPlugin }
export const TASK = 'Please find out why the build fails.'

/** The old host's own checker, which fails the turn on a stream that breaks the grammar. Later hosts have none. */
const GRAMMAR_CHECK = {
  insert: [
    { id: 'invariants', name: '@deepseek-ai/dsh-invariants' },
    { id: 'llm-invariant', name: '@deepseek-ai/dsh-llm/invariant' },
  ],
}

/**
 * Takes the `script` of `startModel` with its `title` and `summary`, the options of `runHeadless`, and:
 *
 * - `route`, `guard` and `profile` (`headless` or `sdk`) for a fresh home; or a `home` of the caller's, which is kept
 * - `task`, workspace `files`, and `prepare(home)`
 * - `afterwards`: what the user does next, as `plugins/user.mjs` lists it: a message, a slash command or a goal
 * - `checkGrammar: false`, for a test that breaks the stream's grammar on purpose
 *
 * Returns `{ code, stdout, stderr }`, where `stderr` lacks the reasoning that newer hosts print there, with:
 *
 * - `requests`, `titles`, `summaries`: as `startModel` digests them, with `closedEarly` settled and without the body
 * - `incidents`: the incident log's entries, and `outcomes`, their actions
 * - `events`: those of all sessions; from them `stored`, each assistant message's blocks, and `notices`, the guard's
 * - `sessionId`, and `endings`, the reason for which each turn of that session ended
 * - `chunks`: what the host got from the guard, and `live`, all their text joined
 * - `files`: the text of each file left at the top of the workspace
 */
export async function runTask(script, given = {}) {
  const { route, guard, profile = 'headless', task = TASK, files = {}, prepare, ...options } = given
  const home = given.home ?? (await createHome({ route, guard, profile }))
  const model = await startModel(script, given)
  try {
    for (const [name, content] of Object.entries(files)) writeFileSync(join(home.cwd, name), content)
    prepare?.(home)
    const file = join(home.path, 'recording.jsonl')
    rmSync(file, { force: true })
    const patch = [testPlugin('recorder', { file }), ...patchFor(home, given)]
    const result = await (profile === 'sdk' ? runSdk : runHeadless)(home, task, { ...options, model, patch })
    const incidents = readIncidents(home.path)
    const recording = readRecording(file)
    return {
      ...result,
      stderr: withoutReasoning(result.stderr, recording.chunks),
      requests: await settled(model.requests),
      titles: await settled(model.titles),
      summaries: await settled(model.summaries),
      ...recording,
      incidents,
      outcomes: incidents.map(({ action }) => action),
      files: readFiles(home.cwd),
    }
  } finally {
    await model.close()
    if (!given.home) home.remove()
  }
}

export function readIncidents(home) {
  return readJsonLines(join(home, 'stream-guard', 'incidents.jsonl'))
}

/** What `plugins/recorder.mjs` has written to `file` so far. */
export function readRecording(file) {
  const lines = readJsonLines(file)
  const events = lines.filter(({ event }) => event).map(({ session, event }) => ({ session, ...event }))
  const chunks = lines.filter(({ chunk }) => chunk).map(({ chunk }) => chunk)
  const ofType = (type) => events.filter((event) => event.type === type)
  const sessionId = ofType('turn/start')[0]?.session
  return {
    events,
    chunks,
    sessionId,
    live: chunks.map(({ text }) => text ?? '').join(''),
    stored: ofType('assistant/message').map(({ data }) => data.message.content),
    notices: events.filter(isNotice).map(({ data }) => data),
    endings: ofType('turn/end')
      .filter(({ session }) => session === sessionId)
      .map(({ data }) => data.reason),
  }
}

/** Whether an event is a message from the guard to the model. */
export function isNotice({ type, data }) {
  return (
    type === 'user/message' && (data.source.plugin === 'stream-guard' || data.source.kind === 'plugin:stream-guard')
  )
}

function patchFor({ route }, { checkGrammar = true, afterwards, patch = [] }) {
  const checks = checkGrammar && route.host === OLD_OFFICIAL.host
  return [checks && GRAMMAR_CHECK, afterwards && testPlugin('user', { steps: afterwards }), ...patch].filter(Boolean)
}

function withoutReasoning(stderr, chunks) {
  const reasoning = chunks.map(({ type, text }) => (type === 'reasoning-delta' ? text : '')).join('')
  const isReasoning = (line) => line === 'dsh: reasoning:' || (reasoning !== '' && reasoning.includes(line))
  return stderr.replace(/(.*)\n/g, (whole, line) => (isReasoning(line) ? '' : whole))
}

function settled(requests) {
  return Promise.all(
    requests.map(async ({ body, ...digest }) => ({ ...digest, closedEarly: await digest.closedEarly })),
  )
}

function readJsonLines(file) {
  return existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean).map(JSON.parse) : []
}

function readFiles(folder) {
  const files = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile())
  return Object.fromEntries(files.map(({ name }) => [name, readFileSync(join(folder, name), 'utf8')]))
}
