// The cordis of newer hosts, with a scratch `DSH_HOME` and stand-ins for the services that the plugin uses.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Context } from '@deepseek-ai/cordis'

/** When test `t` ends, its plugins are unloaded and the home is deleted. */
export function createContext(t, services = {}) {
  const home = mkdtempSync(join(tmpdir(), 'stream-guard-'))
  process.env.DSH_HOME = home
  const ctx = new Context()
  const agents = new Map()
  const commands = new Map()
  const register = (command) => commands.set(command.name, command)
  for (const [name, service] of Object.entries({ agents, commands: { register }, ...services })) {
    ctx.provide(name, service)
  }
  t.after(async () => {
    await ctx.fiber.dispose()
    rmSync(home, { recursive: true })
  })
  return { ctx, home, agents, guard: (agent, rawInput = '') => commands.get('guard').handler({ agent, rawInput }) }
}
