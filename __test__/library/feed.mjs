import { StreamGuard } from '../../index.js'

/** Streams `text` up to its first loop. `at` is how much text that took. */
export function firstLoop(text, options, size = 4) {
  const guard = new StreamGuard(options)
  let at = 0
  for (; at < text.length && !guard.loop; at += size) guard.push(text.slice(at, at + size))
  guard.finish()
  return guard.loop && { ...guard.loop, at: Math.min(at, text.length) }
}
