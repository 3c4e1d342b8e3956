// @ts-nocheck
// The real hosts, and the routes by which each reaches a model. A test on all of them is `for (const route of ROUTES)`.
//
// STREAM_GUARD_ROUTES picks routes by parts of their names, such as `new` or `old-official,new-pi-ai`.
// STREAM_GUARD_HOSTS_FOLDER names a folder to install the hosts in, which several checkouts can share.
// STREAM_GUARD_REQUIRE_PYTHON makes it an error when the wheels cannot be installed.
import { installHost } from './install.mjs'
import { installWheel, wheelsMissing } from './wheels.mjs'

const { STREAM_GUARD_ROUTES = '', STREAM_GUARD_REQUIRE_PYTHON } = process.env

/** `install()` returns the `command` that starts a host and, for a wheel, its `python`. */
const OLD = {
  name: 'old',
  version: '0.1.0-rc.8',
  install() {
    return { command: [process.execPath, installHost()] }
  },
}

function wheelHost(name, version, patch) {
  return {
    name,
    version,
    patch,
    missing: wheelsMissing,
    install() {
      const { program, python } = installWheel(version.replace('-rc.', 'rc'))
      return { command: [program], python }
    },
  }
}

const NEW = wheelHost('new', '0.2.1-rc.2')
// This wheel does not start while its title plugin is on.
const MIDDLE = wheelHost('middle', '0.1.5-rc.1', [{ id: 'session-title-llm', disabled: true }])

if (wheelsMissing && STREAM_GUARD_REQUIRE_PYTHON) throw new Error(`Cannot run DSH ${NEW.version}: ${wheelsMissing}.`)

/**
 * `adapter` is `official` or `pi-ai`, and `api` is `chat` or `messages`.
 * `skip` is false or says why the route does not run here, as `node:test` wants it.
 */
function defineRoute(host, adapter, api, name = `${host.name}-${adapter}`) {
  const picked = STREAM_GUARD_ROUTES.split(',').some((part) => name.includes(part.trim()))
  const reason = picked ? host.missing : 'STREAM_GUARD_ROUTES leaves it out'
  const skip = reason ? `${name} (DSH ${host.version}) is skipped: ${reason}` : false
  return { name, host, adapter, api, isNew: host === NEW, skip, toString: () => name }
}

export const OLD_OFFICIAL = defineRoute(OLD, 'official', 'chat')
export const OLD_PI_AI = defineRoute(OLD, 'pi-ai', 'chat')
export const NEW_OFFICIAL = defineRoute(NEW, 'official', 'messages')
export const NEW_PI_AI = defineRoute(NEW, 'pi-ai', 'chat')
/** DSH 0.1.5 writes session format 3. It is installed only when a test uses it. */
export const MIDDLE_OFFICIAL = defineRoute(MIDDLE, 'official', 'chat')

const MAIN = [OLD_OFFICIAL, OLD_PI_AI, NEW_OFFICIAL, NEW_PI_AI]
const runnable = (routes) => routes.filter(({ skip }) => !skip)

/** Both adapters of both hosts, as far as they run here. */
export const ROUTES = runnable(MAIN)
/** One route for each host, for what does not depend on the adapter. */
export const HOST_ROUTES = runnable([OLD_OFFICIAL, NEW_OFFICIAL])
/** Third-party routes to a provider that speaks the Messages API, and so signs its reasoning. */
export const SIGNED_ROUTES = runnable(
  [OLD, NEW].map((host) => defineRoute(host, 'pi-ai', 'messages', `${host.name}-signed`)),
)
/** A sentence for each of the main routes that does not run here. */
export const SKIPPED = MAIN.map(({ skip }) => skip).filter(Boolean)

/** The provider and model that a route's requests name. */
export function selectionOf({ adapter }) {
  return adapter === 'pi-ai' ? { provider: 'gateway', model: 'scripted' } : {}
}

/** The patch rows that send a host's requests to `url` by this route. `provider` adds to the adapter's settings. */
export function routePatch(route, url, provider) {
  const rows = route.host.patch ?? []
  if (route.adapter === 'official') {
    return Object.values(provider).some(Boolean) ? [...rows, { id: 'llm-deepseek', config: provider }] : rows
  }
  const wire = {
    chat: { api: 'openai-completions', compat: { thinkingFormat: 'deepseek', supportsDeveloperRole: false } },
    messages: { api: 'anthropic-messages' },
  }[route.api]
  const models = [{ id: 'scripted', name: 'Scripted', contextWindow: 262144, maxTokens: 65536 }]
  const gateway = { apiKeyEnv: 'DEEPSEEK_API_KEY', baseURL: url, models, ...wire, ...provider }
  return [
    ...rows,
    { id: 'llm-pi-ai', config: { providers: { gateway } } },
    { id: 'agent-default-model', config: selectionOf(route) },
  ]
}
