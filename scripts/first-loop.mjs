import { StreamGuard } from '../index.js'

/**
 * Streams `text` up to its first loop. `at` is how much text that took, and `shown` what the guard let through of it.
 * @param {string} text
 * @param {import('../index.js').StreamGuardOptions} [options]
 * @param {number} [size] of a delta
 * @param {import('../index.js').Kind} [kind]
 */
export function firstLoop(text, options, size = 4, kind = 'text') {
  const guard = new StreamGuard(options)
  let [at, shown] = [0, '']
  for (; at < text.length && !guard.loop; at += size) shown += guard.push(text.slice(at, at + size), kind)
  shown += guard.finish(kind).tail
  // `shown` is not enumerable, so that comparing or printing a loop leaves the whole text out.
  const loop = guard.loop && { ...guard.loop, at: Math.min(at, text.length), shown }
  return loop && Object.defineProperty(loop, 'shown', { enumerable: false })
}
