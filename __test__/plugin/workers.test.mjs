// The addon in several threads at once. Each thread opens its streams in the same order, so their handles would
// collide if the threads shared a table.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { test } from 'node:test'
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads'
import { StreamGuard } from '../../index.js'
import { CLOSERS, REFRAIN } from '../support/samples.mjs'

const THREADS = 6
const RESPONSES = 200

const introOf = (thread) => `Thread ${thread} has looked at ${'the '.repeat(thread % 3)}build.\n`

/** What is kept of a leaking, looping response: every different result of many runs. */
function keptTexts(thread) {
  const deltas = (introOf(thread) + CLOSERS + REFRAIN.repeat(20)).match(/.{1,3}/gs)
  const runs = Array.from({ length: RESPONSES }, () => {
    const guard = new StreamGuard()
    const shown = deltas.map((delta) => guard.push(delta)).join('')
    return shown.slice(0, guard.loop.cut)
  })
  return [...new Set(runs)]
}

async function inThread(thread) {
  const worker = new Worker(new URL(import.meta.url), { workerData: thread })
  const [[kept]] = await Promise.all([once(worker, 'message'), once(worker, 'exit')])
  return kept
}

if (isMainThread) {
  test(`${THREADS} threads load the addon at once, and leave the main thread's streams alone`, async () => {
    const waiting = new StreamGuard()
    assert.equal(waiting.push('So a <'), 'So a ')
    const threads = Array.from({ length: THREADS }, (_, thread) => thread)
    const results = await Promise.all(threads.map(inThread))
    assert.deepEqual(results, threads.map(keptTexts))
    for (const thread of threads) assert.ok(results[thread][0].startsWith(introOf(thread)))
    assert.equal(waiting.finish().tail, '<')
  })
} else {
  parentPort.postMessage(keptTexts(workerData))
}
