// One headless task on the real DSH, from a fresh home to everything that a test wants to look at.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createHome, runHeadless } from './dsh.mjs'
import { startModel, textOf } from './model.mjs'

export const TASK = 'Please find out why the build fails.'

/**
 * Takes the `script` of `startModel`, and the options of `runHeadless` plus `task`, `guard`, workspace `files` and
 * `prepare(home)`. Returns `{ code, stdout, stderr }` with:
 *
 * - `requests`: each request's body, with `closedEarly`, and the texts of its `assistant`, `user` and `tool` messages
 * - `incidents`: the incident log's entries, and `outcomes`, their actions
 */
export async function runTask(script, { task = TASK, guard, files = {}, prepare, ...options } = {}) {
  const home = await createHome({ guard })
  const model = await startModel(script)
  try {
    for (const [name, content] of Object.entries(files)) writeFileSync(join(home.cwd, name), content)
    prepare?.(home)
    const result = await runHeadless(home, task, { model, ...options })
    const requests = await Promise.all(model.requests.map(digest))
    const incidents = readIncidents(home.path)
    return { ...result, requests, incidents, outcomes: incidents.map(({ action }) => action) }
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
