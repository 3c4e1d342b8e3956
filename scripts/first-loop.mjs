import { StreamGuard } from '../index.js'

/**
 * Streams `text` up to its first loop. `at` is how much text that took.
 * @param {string} text
 * @param {import('../index.js').StreamGuardOptions} [options]
 * @param {number} [size] of a delta
 * @param {import('../index.js').Kind} [kind]
 */
export function firstLoop(text, options, size = 4, kind = 'text') {
  const guard = new StreamGuard(options)
  let at = 0
  for (; at < text.length && !guard.loop; at += size) guard.push(text.slice(at, at + size), kind)
  guard.finish(kind)
  return guard.loop && { ...guard.loop, at: Math.min(at, text.length) }
}
