// The processor time of the real DSH 0.2.1 with the plugin and without it, start-up counted. The model is scripted.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createHome, runHeadless, testPlugin } from '../__test__/support/dsh.mjs'
import { startModel } from '../__test__/support/model.mjs'
import { NEW_OFFICIAL } from '../__test__/support/routes.mjs'
import { noteTarget } from './targets.mjs'
import { healthyText } from './texts.mjs'
import { median, printTable } from './timing.mjs'

/** Single runs differ by a tenth, so it takes many to see a few percent. */
const PAIRS = 21
const STEPS = 200
const LINES_A_STEP = 20
const ANSWER = 'Done.'
const START_UP = 'one word'

const BOOK = healthyText('en', 1 << 20)
/** @type {Record<string, (request: unknown, number: number) => unknown>} */
const SCRIPTS = {
  [START_UP]: () => ANSWER,
  'a response of a million characters': () => ({ reasoning: BOOK.slice(0, 1e6), text: ANSWER, size: 4 }),
  [`${STEPS} steps`]: (_, number) => {
    const page = { file_path: 'book.txt', offset: 1 + number * LINES_A_STEP, limit: LINES_A_STEP }
    const step = { reasoning: healthyText('zh', 400, number + 1), calls: [{ name: 'read', arguments: page }], size: 4 }
    return number < STEPS ? step : ANSWER
  },
}

/** @type {(script: (typeof SCRIPTS)[string], guard: boolean) => Promise<number>} Milliseconds. */
async function cpuTime(script, guard) {
  const [home, model] = [await createHome({ route: NEW_OFFICIAL, guard }), await startModel(script)]
  try {
    const file = join(home.path, 'cpu.txt')
    writeFileSync(join(home.cwd, 'book.txt'), BOOK)
    const { stdout, stderr } = await runHeadless(home, 'Read the book.', {
      model,
      patch: [testPlugin('cpu', { file })],
    })
    if (stdout.trim() !== ANSWER) throw new Error(`the run did not finish: ${stderr.slice(-500)}`)
    return Number(readFileSync(file, 'utf8')) / 1e3
  } finally {
    await model.close()
    home.remove()
  }
}

if (NEW_OFFICIAL.skip) {
  console.log(NEW_OFFICIAL.skip)
} else {
  const rows = []
  for (const [Run, script] of Object.entries(SCRIPTS)) {
    const pairs = []
    for (let pair = 0; pair < PAIRS; pair++) pairs.push([await cpuTime(script, false), await cpuTime(script, true)])
    const added = pairs.map(([without, guarded]) => 100 * (guarded / without - 1)).sort((a, b) => a - b)
    rows.push({
      Run,
      'Without, ms': median(pairs.map(([without]) => without)),
      'With, ms': median(pairs.map(([, guarded]) => guarded)),
      'Added, %': median(added),
      'Lower quartile, %': added[PAIRS >> 2],
      'Upper quartile, %': added[(3 * PAIRS) >> 2],
    })
    if (Run !== START_UP) noteTarget(`DSH 0.2.1, on ${Run}`, median(added), { atMost: 2, unit: '% more CPU' })
  }
  printTable(`DSH ${NEW_OFFICIAL.host.version}, processor time in ${PAIRS} pairs of runs`, rows)
}
