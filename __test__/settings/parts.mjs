// Mounts the settings modules on the real cordis of new hosts, with stand-ins for the host's services.
import { createRequire } from 'node:module'
import { setImmediate as settled } from 'node:timers/promises'
import { Config } from '../../plugin/config.js'
import { registerGuardCommand } from '../../plugin/guard-command.js'
import { createIncidentLog } from '../../plugin/incidents.js'
import { createLanguage } from '../../plugin/language.js'
import { lineage } from '../../plugin/lineage.js'
import { connectSettings } from '../../plugin/settings.js'
import { registerPage } from '../../plugin/web/index.js'
import { createContext } from '../support/context.mjs'

const flatten = (options, prefix = '') =>
  Object.entries(options).flatMap(([key, option]) =>
    option.fields ? flatten(option.fields, `${key}.`) : [{ path: prefix + key, ...option }],
  )

/** Every option of lib/options.json, with its dotted `path`. */
export const OPTIONS = flatten(createRequire(import.meta.url)('../../lib/options.json'))

/** A config that sets one option. */
export const configWith = (path, value) => path.split('.').reduceRight((inner, key) => ({ [key]: inner }), value)

export const valueAt = (config, path) => path.split('.').reduce((value, key) => value[key], config)

/** Translates as the host does, and throws at a key that the dictionary lacks. */
export const translator = (words) => (key, values) => words[key].replace(/\{(\w+)\}/g, (_, name) => values[name])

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
  const { ctx, home, agents, guard } = createContext(t, services)

  let parts
  function apply(scoped, validated) {
    const settings = connectSettings(scoped, validated)
    const language = createLanguage(scoped, settings)
    const incidents = createIncidentLog(scoped, settings)
    const command = registerGuardCommand(scoped, { settings, language, incidents })
    registerPage(scoped, { settings, incidents, command })
    parts = { settings, language, incidents, ...command }
  }
  function agent(id, header = {}) {
    agents.set(id, { session: { header: { id, ...header } } })
    return agents.get(id)
  }

  /** Records an incident as the core hands it over. */
  function record(subject, finding) {
    const [session, ...parents] = lineage(ctx, subject)
    const where = { v: 1, time: new Date().toISOString(), session, root: parents.at(-1) }
    const entry = { ...where, ...finding, removedChars: finding.removed.length }
    parts.incidents.record({ ...entry, line: JSON.stringify(entry) })
  }

  async function start() {
    const fiber = await ctx.plugin({ Config, apply }, config)
    await settled()
    return { ...parts, ctx, fiber, home, guard, agent, record, restart: () => fiber.dispose().then(start) }
  }
  return start()
}
