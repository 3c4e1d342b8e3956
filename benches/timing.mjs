// Interleaved timing: each round runs every subject once, so that a change in the machine's load hits all alike.

const ROUNDS = 9
/** A quick subject is repeated until a round has taken this long. */
const MIN_ROUND_MS = 10
/** A slow one stops after three rounds once it has taken this long in all. */
const MAX_TOTAL_MS = 1500

/** @param {number[]} values */
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1]

/**
 * @template {string} Name
 * @param {Record<Name, () => unknown>} subjects
 * @returns {Promise<Record<Name, number>>} the median time of one call, in nanoseconds
 */
export async function race(subjects) {
  const runners = Object.entries(subjects).map(([name, run]) => ({
    name,
    run: /** @type {() => unknown} */ (run),
    totalMs: 0,
    times: /** @type {number[]} */ ([]),
  }))
  for (let round = 0; round < ROUNDS; round++) {
    for (const runner of runners.filter(({ totalMs }) => round < 3 || totalMs < MAX_TOTAL_MS)) {
      const start = performance.now()
      let calls = 0
      do {
        await runner.run()
        calls++
      } while (performance.now() - start < MIN_ROUND_MS)
      const ms = performance.now() - start
      runner.totalMs += ms
      runner.times.push((1e6 * ms) / calls)
      // Finalizers run between turns of the event loop, as they would in a host.
      await new Promise(setImmediate)
    }
  }
  return /** @type {Record<Name, number>} */ (
    Object.fromEntries(runners.map(({ name, times }) => [name, median(times)]))
  )
}

/**
 * Prints rows as a Markdown table.
 * @param {string} title
 * @param {Record<string, string | number>[]} rows
 */
export function printTable(title, rows) {
  const columns = Object.keys(rows[0])
  /** @param {string | number} cell */
  const format = (cell) => cell.toLocaleString('en', { maximumFractionDigits: Number(cell) < 10 ? 1 : 0 })
  const lines = [columns, columns.map(() => '--:'), ...rows.map((row) => Object.values(row).map(format))]
  console.log(`\n${title}\n\n${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}`)
}
