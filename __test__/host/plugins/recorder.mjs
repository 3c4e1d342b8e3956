// A DSH plugin for tests: writes the events of every session to a file, and the chunks that the agents receive.
import { appendFileSync } from 'node:fs'

export function apply(ctx, { file }) {
  let lines = ''
  const add = (line) => {
    lines += `${JSON.stringify(line)}\n`
  }
  ctx.on('session/event', (session, event) => {
    if (event.type === 'assistant/chunk') return add({ chunk: event.data.chunk })
    add({ session: session.id, event })
    appendFileSync(file, lines)
    lines = ''
  })
  // From session format 2 on, a chunk is no event of its own.
  ctx.on('agent/assistant-stream', ({ frame: { chunk } }) => chunk && add({ chunk }))
}
