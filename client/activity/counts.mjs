// The days of the overview, and its counts by kind.
import { KINDS, kindOf } from '../../plugin/incidents/vocabulary.js'

/** @import { CountsByRule } from '../../plugin/incidents/types.js' */

const DAYS = 30

/** The local midnights that bound the last 30 days, today included. Not every day has 24 hours. */
export function lastMidnights(now = new Date()) {
  /** @type {(_: unknown, index: number) => number} */
  const midnight = (_, index) => new Date(now.getFullYear(), now.getMonth(), now.getDate() - DAYS + 1 + index).getTime()
  return Array.from({ length: DAYS + 1 }, midnight)
}

/**
 * The counts of the kinds that occur, in the order of the chart, and their sum.
 * @param {CountsByRule[]} tallies
 */
export function byKind(...tallies) {
  const rules = tallies.flatMap((tally) => Object.entries(tally))
  /** @type {(entries: [string, number][]) => number} */
  const sum = (entries) => entries.reduce((total, [, count]) => total + count, 0)
  const kinds = KINDS.map((kind) => ({ kind, count: sum(rules.filter(([rule]) => kindOf(rule) === kind)) }))
  return { kinds: kinds.filter(({ count }) => count > 0), total: sum(rules) }
}
