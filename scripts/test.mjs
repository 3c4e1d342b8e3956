// `npm test`: installs and builds what is missing, then runs the Rust, Node and real-host tests.
import { spawnSync } from 'node:child_process'
import { availableParallelism } from 'node:os'
import { run } from 'node:test'
import { spec } from 'node:test/reporters'
import { buildAddon, installPackages, packedTarball, root } from '../__test__/support/install.mjs'
import { ROUTES, SKIPPED } from '../__test__/support/routes.mjs'

/** Resolves to whether all passed. `node --test` would leave one core idle. */
async function runNodeTests() {
  let passed = true
  const events = run({ cwd: root, globPatterns: ['__test__/*/*.test.mjs'], concurrency: availableParallelism() })
  events.on('test:fail', () => {
    passed = false
  })
  for await (const text of events.pipe(new spec())) process.stdout.write(text)
  return passed
}

installPackages()
buildAddon()
// Test files run side by side, so what they share is made first.
for (const { host } of ROUTES) host.install()
packedTarball()

const results = {
  'Rust tests': spawnSync('cargo', ['test', '--locked'], { cwd: root, stdio: 'inherit' }).status === 0,
  'Node and real-host tests': await runNodeTests(),
}
console.log()
for (const [suite, passed] of Object.entries(results)) console.log(`${suite}: ${passed ? 'passed' : 'FAILED'}`)
for (const reason of SKIPPED) console.log(reason)
process.exitCode = Object.values(results).every(Boolean) ? 0 : 1
