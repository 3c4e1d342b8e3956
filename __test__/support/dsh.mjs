// @ts-nocheck
// Runs a real DSH in a scratch home, against a model from `model.mjs`: headless, through the Python SDK, or as `dsh web`.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { cache, installTools, packedTarball, publish, root } from './install.mjs'
import { OLD_OFFICIAL, routePatch, selectionOf } from './routes.mjs'

const TIMEOUT_MS = 600_000
const DRIVERS = join(root, '__test__', 'host', 'drivers')

/**
 * Makes a scratch home for a `route`: `path` is its `DSH_HOME`, `cwd` an empty workspace, and `remove()` deletes both.
 * Unless `guard` is false, the packed tarball has been added to `profile`.
 */
export async function createHome({ route = OLD_OFFICIAL, profile = 'headless', guard = true } = {}) {
  const template = guard && (await templateHome(route, profile))
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'stream-guard-')))
  const home = {
    route,
    path: join(scratch, 'home'),
    cwd: join(scratch, 'workspace'),
    remove: () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }),
  }
  mkdirSync(home.path)
  mkdirSync(home.cwd)
  if (template) cpSync(template, home.path, { recursive: true, verbatimSymlinks: true })
  return home
}

/** A patch row that loads one of `__test__/host/plugins`. A plugin that is loaded twice needs a second `id`. */
export function testPlugin(name, config, id = name) {
  return { insert: [{ id, name: new URL(`../host/plugins/${name}.mjs`, import.meta.url).href, config }] }
}

/** Runs `dsh ...args` to its end. Returns `{ code, stdout, stderr }`. */
export function runDsh(home, args, env) {
  return start(home, [...home.route.host.install().command, ...args], env).exited
}

/**
 * Runs one task. Returns `{ code, stdout, stderr }`. The options are `model`, from `startModel`, and optionally:
 *
 * - `config`: the guard's
 * - `retryPolicy`, and `provider` for other settings of the adapter
 * - `patch`, `env`: further rows and variables
 * - `resume`: the id of a stored session to go on with
 */
export function runHeadless(home, task, options) {
  const { resume, patch = [] } = options
  // Older hosts have no flag for it.
  const flags = resume && home.route.isNew ? ['--session-id', resume] : []
  const rows = resume && !home.route.isNew ? [...patch, testPlugin('resume', { id: resume })] : patch
  const args = ['--profile', 'headless', '--patch', writePatch(home, { ...options, patch: rows }), ...flags, task]
  return runDsh(home, args, modelEnv(options))
}

/**
 * Runs a task, or a list of them in one session, through the Python SDK. It takes a wheel's home made for the profile
 * `sdk`, and the options of `runHeadless`. Returns `results`, with `final_response` and `finish_reason` for each task,
 * and `{ code, stdout, stderr }` as a headless run of the last task would.
 */
export async function runSdk(home, tasks, options) {
  const harness = { ...selectionOf(home.route), dsh_home: home.path, patches: [writePatch(home, options)] }
  const job = JSON.stringify({ harness, tasks: [tasks].flat(), resume: options.resume })
  const command = [home.route.host.install().python, join(DRIVERS, 'sdk.py'), job]
  const { code, stdout, stderr } = await start(home, command, modelEnv(options)).exited
  if (code !== 0) throw new Error(`The SDK failed with code ${code}:\n${stderr}`)
  const results = JSON.parse(stdout)
  const last = results.at(-1)
  return { results, code: last.finish_reason === 'completed' ? 0 : 1, stdout: `${last.final_response}\n`, stderr }
}

/**
 * Starts `dsh web` on a home made for the profile `web`, with the options of `runHeadless`.
 * Returns `{ url, stop }`. The URL holds the token, where the host wants one.
 */
export async function startWeb(home, options) {
  const port = await freePort()
  const origin = `http://127.0.0.1:${port}`
  const address = ['--no-open', '--host', '127.0.0.1', '--port', `${port}`]
  const args = ['--profile', 'web', '--patch', writePatch(home, options), ...address]
  // Under SSH, DSH picks folders in the page and not in a window of the system.
  const env = { SSH_TTY: 'test', ...modelEnv(options) }
  if (home.route.isNew) env.NODE_OPTIONS = `--require ${JSON.stringify(join(DRIVERS, 'find-picker.cjs'))}`
  const { child, output, exited } = start(home, [...home.route.host.install().command, ...args], env)
  const readyUrl = async () => {
    if (home.route.isNew) return output.stdout.match(/(http:\S+\?token=\S+)\s/)?.[1]
    return (await fetch(origin).catch(() => undefined))?.ok && origin
  }
  const stop = () => {
    child.kill()
    return exited
  }
  for (;;) {
    const url = await readyUrl()
    if (url) return { url, stop }
    const ended = await Promise.race([exited, sleep(100)])
    if (ended) throw new Error(`dsh web ended with code ${ended.code}:\n${ended.stderr}`)
  }
}

/** A home with the tarball added. It is made once for each tarball, host and profile, since a copy is much quicker. */
async function templateHome(route, profile) {
  const tarball = packedTarball()
  const template = join(dirname(tarball), `${route.host.version}-${profile}`)
  if (existsSync(template)) return template
  const draft = mkdtempSync(join(cache, 'draft-'))
  const args = ['plugin', '--profile', profile, 'add', tarball, '--prefer-offline']
  const { code, stdout, stderr } = await runDsh({ route, path: draft, cwd: draft }, args)
  if (code !== 0) throw new Error(`dsh plugin add failed:\n${stdout}${stderr}`)
  publish(draft, template)
  return template
}

function start(home, [program, ...args], env) {
  const child = spawn(program, args, {
    cwd: home.cwd,
    env: {
      ...installTools(),
      DSH_HOME: home.path,
      DSH_TELEMETRY_DISABLED: '1',
      ...env,
    },
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: TIMEOUT_MS,
  })
  const output = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text
    })
  }
  return { child, output, exited: once(child, 'close').then(([code]) => ({ code, ...output })) }
}

function modelEnv({ model, env }) {
  return { DEEPSEEK_API_KEY: 'scripted', DEEPSEEK_BASE_URL: model.url, ...env }
}

function writePatch(home, { model, config, retryPolicy, provider, patch = [] }) {
  const route = routePatch(home.route, model.url, { retryPolicy, ...provider })
  const file = join(dirname(home.path), 'patch.yml')
  // JSON is YAML.
  writeFileSync(file, JSON.stringify([...route, ...(config ? [{ id: 'stream-guard', config }] : []), ...patch]))
  return file
}

export async function freePort() {
  const server = createServer()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  return port
}
