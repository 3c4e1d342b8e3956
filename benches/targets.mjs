// The speed targets. Each part of the benchmark notes its figures here, and `run.mjs` prints them as one table.
import { appendFileSync, existsSync, readFileSync } from 'node:fs'

/** Names the file in which the parts, each a process of its own, collect their rows. */
export const TARGETS_FILE = 'STREAM_GUARD_TARGETS'

/**
 * @param {string} through
 * @param {number} measured
 * @param {{ atLeast?: number, atMost?: number, unit: string }} target with no bound, the figure is only shown
 */
export function noteTarget(through, measured, { atLeast, atMost, unit }) {
  const file = process.env[TARGETS_FILE]
  const isMet = measured >= (atLeast ?? -Infinity) && measured <= (atMost ?? Infinity)
  const bound = atLeast ? `at least ${atLeast} ` : atMost ? `at most ${atMost} ` : ''
  const row = {
    Through: through,
    Target: bound + unit,
    Measured: measured.toLocaleString('en', { maximumSignificantDigits: 2 }),
    Met: !bound ? '' : isMet ? 'yes' : 'no',
  }
  if (file) appendFileSync(file, `${JSON.stringify(row)}\n`)
}

/**
 * @param {string} file
 * @returns {Record<string, string>[]}
 */
export function readTargets(file) {
  const lines = existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n') : []
  return lines.map((line) => JSON.parse(line))
}
