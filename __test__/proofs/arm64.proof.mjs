import { test } from 'node:test'
import { qemuArm64 } from './emulators.mjs'
import { assertCleanAndUndo, assertTestsPass, checkoutFor } from './foreign.mjs'

test('Linux arm64 under qemu', async (t) => {
  const node = qemuArm64()
  const checkout = checkoutFor(t, 'linux-arm64-gnu')
  await t.test('passes the library tests', (t) => assertTestsPass(t, node, checkout, ['library']))
  await t.test('cleans logs and restores them', (t) => assertCleanAndUndo(t, node, checkout))
})
