// @ts-nocheck
// One headless task on the real DSH, from a fresh home to everything that a test wants to look at.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createHome, runHeadless } from './dsh.mjs'
import { startModel, textOf } from './model.mjs'

export const TASK = 'Please find out why the build fails.'

/** DSH's own checker, which fails the turn on a stream that breaks the grammar. */
const GRAMMAR_CHECK = {
  insert: [
    { id: 'invariants', name: '@deepseek-ai/dsh-invariants' },
    { id: 'llm-invariant', name: '@deepseek-ai/dsh-llm/invariant' },
  ],
}

/** A patch row that loads one of `__test__/host/plugins`. */
export function testPlugin(name, config) {
  return { insert: [{ id: name, name: new URL(`../host/plugins/${name}.mjs`, import.meta.url).href, config }] }
}

/**
 * Takes the `script` of `startModel`, and the options of `runHeadless` plus `task`, `guard`, workspace `files` and
 * `prepare(home)`. Returns `{ code, stdout, stderr }` with:
 *
 * - `requests`: each request's body, with `closedEarly`, and the texts of its `assistant`, `user` and `tool` messages
 * - `incidents`: the incident log's entries, and `outcomes`, their actions
 * - `events`: the session events; from them `live`, all deltas joined, and `stored`, each assistant message's blocks
 */
export async function runTask(script, given = {}) {
  const { task = TASK, guard, files = {}, prepare, patch = [], ...options } = given
  const home = await createHome({ guard })
  const model = await startModel(script)
  try {
    for (const [name, content] of Object.entries(files)) writeFileSync(join(home.cwd, name), content)
    prepare?.(home)
    const file = join(home.path, 'events.json')
    const rows = [GRAMMAR_CHECK, testPlugin('recorder', { file }), ...patch]
    const result = await runHeadless(home, task, { model, patch: rows, ...options })
    const events = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : []
    const dataOf = (type) => events.filter((event) => event.type === type).map(({ data }) => data)
    const live = dataOf('assistant/chunk')
      .map(({ chunk }) => chunk.text ?? '')
      .join('')
    const stored = dataOf('assistant/message').map(({ message }) => message.content)
    const requests = await Promise.all(model.requests.map(digest))
    const incidents = readIncidents(home.path)
    return { ...result, requests, events, live, stored, incidents, outcomes: incidents.map(({ action }) => action) }
  } finally {
    await model.close()
    home.remove()
  }
}

export function readIncidents(home) {
  const file = join(home, 'stream-guard', 'incidents.jsonl')
  return existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n').map(JSON.parse) : []
}

async function digest({ body, closedEarly }) {
  const texts = (role) => body.messages.filter((message) => message.role === role).map(textOf)
  return {
    ...body,
    closedEarly: await closedEarly,
    assistant: texts('assistant'),
    user: texts('user'),
    tool: texts('tool'),
  }
}
