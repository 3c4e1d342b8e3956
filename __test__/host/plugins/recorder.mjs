// A DSH plugin for tests: saves the events of every session when the host shuts down.
import { writeFileSync } from 'node:fs'

export function apply(ctx, { file }) {
  const events = []
  ctx.on('session/event', (_, event) => void events.push(event))
  ctx.effect(() => () => writeFileSync(file, JSON.stringify(events)))
}
