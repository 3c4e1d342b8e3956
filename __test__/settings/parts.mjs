// Mounts the settings modules on the real cordis of new hosts, with stand-ins for the host's services.
import { mkdtempSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setImmediate as settled } from 'node:timers/promises'
import { Context } from '@deepseek-ai/cordis'
import { Config } from '../../plugin/config.js'
import { registerGuardCommand } from '../../plugin/guard-command.js'
import { createIncidentLog } from '../../plugin/incidents.js'
import { createLanguage } from '../../plugin/language.js'
import { connectSettings } from '../../plugin/settings.js'

const flatten = (options, prefix = '') =>
  Object.entries(options).flatMap(([key, option]) =>
    option.fields ? flatten(option.fields, `${key}.`) : [{ path: prefix + key, ...option }],
  )

/** Every option of lib/options.json, with its dotted `path`. */
export const OPTIONS = flatten(createRequire(import.meta.url)('../../lib/options.json'))

/** A config that sets one option. */
export const configWith = (path, value) => path.split('.').reduceRight((inner, key) => ({ [key]: inner }), value)

export const valueAt = (config, path) => path.split('.').reduce((value, key) => value[key], config)

export const LOOP = {
  provider: 'gateway',
  model: 'flash',
  mode: 'rescue',
  kind: 'text',
  rule: 'cycle',
  action: 'resumed',
  sample: 'Again. ',
  removed: 'Again. Again. ',
}

/** Runs in a scratch `DSH_HOME`, which goes when test `t` ends. */
export async function mount(t, config = {}, services = {}) {
  const home = mkdtempSync(join(tmpdir(), 'stream-guard-'))
  process.env.DSH_HOME = home
  const ctx = new Context()
  const agents = new Map()
  const commands = new Map()
  ctx.provide('agents', agents)
  ctx.provide('commands', { register: (command) => commands.set(command.name, command) })
  for (const [name, service] of Object.entries(services)) ctx.provide(name, service)

  let parts
  function apply(scoped, validated) {
    const settings = connectSettings(scoped, validated)
    const language = createLanguage(scoped, settings)
    const incidents = createIncidentLog(scoped, settings)
    parts = { settings, language, incidents, ...registerGuardCommand(scoped, { settings, language, incidents }) }
  }
  const fiber = await ctx.plugin({ Config, apply }, config)
  await settled()
  t.after(async () => {
    await fiber.dispose()
    rmSync(home, { recursive: true })
  })

  return {
    ...parts,
    ctx,
    fiber,
    home,
    guard: (agent, rawInput = '') => commands.get('guard').handler({ agent, rawInput }),
    agent(id, header = {}) {
      agents.set(id, { session: { header: { id, ...header } } })
      return agents.get(id)
    },
  }
}
