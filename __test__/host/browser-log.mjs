// A made-up incident log for the plugin's page.
import { generator } from '../support/random.mjs'
import { LEAK } from '../support/samples.mjs'

const MODELS = ['deepseek-official/deepseek-v4-flash', 'deepseek-official/deepseek-v4-pro', 'gateway/flash']
const REFRAIN = '<b>Let me check.</b> '
const LOOP = { kind: 'reasoning', rule: 'cycle', action: 'resumed', sample: REFRAIN, removed: REFRAIN.repeat(40) }
const FINDINGS = [
  LOOP,
  { ...LOOP, rule: 'phrase-pool', kind: 'text' },
  { ...LOOP, rule: 'drift' },
  { rule: 'dsml:invoke-block', action: 'continued', removed: LEAK },
  { rule: 'dsml:fragment', action: 'removed', removed: LEAK.slice(0, 20) },
  { rule: 'announced', action: 'continued', removed: '' },
  { ...LOOP, rule: 'arguments:cycle', action: 'refused', kind: undefined },
  { rule: 'error:TIMEOUT', action: 'retried', removed: '' },
]

/**
 * Both files of a log that has incidents on each of the last 30 days and on none other, and how many. `size` is
 * roughly that number; by default the files come close to the log's limit of 32 MiB.
 */
export function monthOfIncidents(size = 47_000) {
  const { below } = generator(1)
  const weights = Array.from({ length: 30 }, () => 1 + below(20))
  const perWeight = size / weights.reduce((sum, weight) => sum + weight)
  const lines = []
  function add(daysAgo, finding) {
    const time = new Date()
    time.setDate(time.getDate() - daysAgo)
    time.setHours(daysAgo ? 12 : 0, lines.length % 60)
    const [provider, model] = MODELS[below(below(3) + 1)].split('/')
    const where = { v: 1, time, session: `session-${daysAgo}`, provider, model, mode: 'rescue' }
    lines.push(`${JSON.stringify({ ...where, ...finding, removedChars: finding.removed.length })}\n`)
  }
  for (let daysAgo = 29; daysAgo >= 0; daysAgo--) {
    for (let left = weights[daysAgo] * perWeight; left > 1; left--) add(daysAgo, FINDINGS[below(FINDINGS.length)])
    add(daysAgo, LOOP)
  }
  const half = lines.length >> 1
  const files = {
    'stream-guard/incidents.1.jsonl': lines.slice(0, half).join(''),
    'stream-guard/incidents.jsonl': lines.slice(half).join(''),
  }
  return { files, total: lines.length }
}
