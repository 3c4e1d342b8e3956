// The cost of a delta through each public class, beside the peer and an empty native call. Construction is counted.
import { DsmlSanitizer, LoopRescue, RepeaterDetector, StreamGuard } from '../index.js'
import { native } from '../lib/native.js'
import { readRecords } from '../scripts/records.mjs'
import { OH_MY_PI, ohMyPi } from './peers.mjs'
import { noteTarget } from './targets.mjs'
import { healthyText, toDeltas } from './texts.mjs'
import { printTable, race } from './timing.mjs'

/** @import { Language } from './texts.mjs' */

const DELTA_SIZES = [1, 4, 64]
const BLOCK_KB = [2, 32, 2048]
/** Short blocks are timed in a batch of this many units, so that the processor cannot learn one by heart. */
const BATCH_UNITS = 128 << 10
/** About how much of a corpus is timed in each language. In much less, one long record would set the result. */
const SAMPLE_UNITS = 2 << 20
/** @type {Record<number, number>} How many times as fast as the peer the guard is to be, by the size of a delta. */
const TARGETS = { 4: 30, 64: 25 }

/**
 * Each subject has a loop of its own, so that the engine compiles it for that class alone.
 * @returns {Promise<Record<string, (deltas: string[]) => void>>}
 */
async function subjects() {
  const [newOhMyPi, { idle }] = [await ohMyPi(), native()]
  return {
    StreamGuard(deltas) {
      const guard = new StreamGuard()
      for (const delta of deltas) {
        guard.push(delta)
        if (guard.loop) throw new Error(`a ${guard.loop.rule} loop in healthy text: ${guard.loop.sample}`)
      }
      guard.finish()
    },
    LoopRescue(deltas) {
      const detector = new LoopRescue()
      for (const delta of deltas) detector.push(delta)
      detector.reset()
    },
    RepeaterDetector(deltas) {
      const detector = new RepeaterDetector()
      for (const delta of deltas) detector.push(delta)
      detector.reset()
    },
    DsmlSanitizer(deltas) {
      const sanitizer = new DsmlSanitizer()
      for (const delta of deltas) sanitizer.push(delta)
      sanitizer.finish()
    },
    'empty call'(deltas) {
      for (const _ of deltas) idle()
    },
    'oh-my-pi'(deltas) {
      const detector = newOhMyPi()
      for (const delta of deltas) detector.push(delta)
    },
  }
}

/** @param {Language} language */
const generatedBatches = (language) =>
  BLOCK_KB.map((kb) => ({
    name: `${language}, ${kb} KB`,
    isTarget: kb === 32,
    blocks: Array.from({ length: Math.ceil(BATCH_UNITS / (kb << 10)) }, (_, seed) =>
      healthyText(language, kb << 10, seed + 1),
    ),
  }))

/**
 * An even sample of a corpus's healthy records of 2 KB or more, in each language.
 * @param {string} corpus
 */
function corpusBatches(corpus) {
  const records = readRecords(corpus).filter(({ label, text }) => label === 'healthy' && text.length >= 2048)
  return ['en', 'zh'].map((language) => {
    const texts = records.filter(({ lang }) => lang === language).map(({ text }) => text)
    const step = Math.ceil(texts.join('').length / SAMPLE_UNITS)
    return { name: `${language}, corpus`, isTarget: true, blocks: texts.filter((_, index) => index % step === 0) }
  })
}

/** @param {string} [corpus] with a corpus, its text is timed instead of generated text */
async function benchDeltas(corpus) {
  const runners = Object.entries(await subjects())
  const batches = corpus ? corpusBatches(corpus) : [...generatedBatches('en'), ...generatedBatches('zh')]
  const rows = []
  for (const size of DELTA_SIZES) {
    for (const { name, blocks, isTarget } of batches) {
      const all = blocks.map((block) => toDeltas(block, size))
      const times = await race(Object.fromEntries(runners.map(([subject, run]) => [subject, () => all.forEach(run)])))
      const ns = Object.fromEntries(runners.map(([subject]) => [subject, times[subject] / all.flat().length]))
      if (size in TARGETS && isTarget) {
        const target = { atLeast: TARGETS[size], unit: `times oh-my-pi ${OH_MY_PI}` }
        noteTarget(`StreamGuard.push, ${size} characters, ${name}`, ns['oh-my-pi'] / ns.StreamGuard, target)
      }
      rows.push({
        delta: size,
        text: name,
        ...ns,
        'oh-my-pi / guard': ns['oh-my-pi'] / ns.StreamGuard,
      })
    }
  }
  printTable('Nanoseconds per delta', rows)
}

await benchDeltas(process.argv[2])
