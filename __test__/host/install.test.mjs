import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { binaryName, currentPlatform } from '../../lib/native.js'
import { assertPluginIsInert, assertPluginWorks } from '../package/project.mjs'
import { createHome } from '../support/dsh.mjs'
import { ROUTES } from '../support/routes.mjs'

async function installedHome(t, route) {
  const home = await createHome({ route })
  t.after(home.remove)
  const binary = join(home.path, 'profiles/headless/node_modules/dsh-stream-guard', binaryName(currentPlatform()))
  return { home, binary }
}

for (const route of ROUTES) {
  describe(`on ${route}`, () => {
    test('the tarball works as a plugin on its own', async (t) => {
      await assertPluginWorks(t, (await installedHome(t, route)).home)
    })

    test('with no binary the plugin is inert and says so, and the host is unharmed', async (t) => {
      const { home, binary } = await installedHome(t, route)
      rmSync(binary)
      await assertPluginIsInert(t, home, new RegExp(`${currentPlatform()}: this copy was not built for it`))
    })

    test('with a damaged binary too', async (t) => {
      const { home, binary } = await installedHome(t, route)
      writeFileSync(binary, 'not a binary')
      await assertPluginIsInert(t, home, /does not load/)
    })
  })
}
