import assert from 'node:assert/strict'
import { test } from 'node:test'
import { StreamGuard } from '../../index.js'
import { collectGarbage } from '../support/garbage.mjs'
import { healthyText, LOOPS, range } from './samples.mjs'

const MB = 1 << 20

/** How many bytes the process grew by. */
async function growth(work) {
  const settled = async () => {
    await collectGarbage()
    return process.memoryUsage.rss()
  }
  const before = await settled()
  await work(settled)
  return (await settled()) - before
}

const floods = {
  'healthy text': range(16, (n) => healthyText(n % 2 ? 'en' : 'zh', 64 << 10, n + 1)).join('\n'),
  'one line': healthyText('zh', MB).replaceAll('\n', ' '),
  'one loop after another': Object.values(LOOPS)
    .map(([body]) => body)
    .join('\n'),
}
for (const [name, text] of Object.entries(floods)) {
  test(`100 million characters of ${name} pass through one guard in flat memory`, async () => {
    const guard = new StreamGuard()
    const deltas = range(Math.ceil(text.length / 1000), (n) => text.slice(1000 * n, 1000 * (n + 1)))
    let [given, shown] = [0, 0]
    const pushUpTo = (total) => {
      for (; given < total; given += text.length) for (const delta of deltas) shown += guard.push(delta).length
    }
    pushUpTo(10e6)
    const grown = await growth(() => pushUpTo(100e6))
    assert.equal(shown + guard.finish().tail.length, given)
    assert.ok(grown < 20 * MB, `grew by ${grown}`)
  })
}

test('one delta of 20 million characters is read to its end', () => {
  const text = `${floods['healthy text'].repeat(20)}\n\`\`\`\n\n${'啊'.repeat(2000)}`
  const guard = new StreamGuard()
  assert.ok(guard.push(text) === text)
  assert.ok(guard.loop.cut > text.length - 2000)
})

test('streams that are dropped without finish are freed', async () => {
  const text = healthyText('zh', 2000)
  const abandon = async (thousands, settled) => {
    for (let batch = 0; batch < 10 * thousands; batch++) {
      for (let count = 0; count < 100; count++) new StreamGuard().push(text)
      await settled()
    }
  }
  await growth((settled) => abandon(1, settled))
  // Kept, they would take 700 MB.
  assert.ok((await growth((settled) => abandon(10, settled))) < 50 * MB)
})
