// @ts-nocheck
// Runs the real DSH in a scratch home, against a model from `model.mjs`.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { cache, installHost, packedTarball, publish } from './install.mjs'

/** DSH's two model adapters: the official one, and the one for third-party routes. */
export const ADAPTERS = ['deepseek', 'pi-ai']
const TIMEOUT_MS = 600_000

/**
 * Makes a scratch home: `path` is its `DSH_HOME`, `cwd` an empty workspace, and `remove()` deletes both.
 * Unless `guard` is false, the packed tarball has been added to `profile`.
 */
export async function createHome({ profile = 'headless', guard = true } = {}) {
  const template = guard && (await templateHome(profile))
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'stream-guard-')))
  const home = {
    path: join(scratch, 'home'),
    cwd: join(scratch, 'workspace'),
    remove: () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }),
  }
  mkdirSync(home.path)
  mkdirSync(home.cwd)
  if (template) cpSync(template, home.path, { recursive: true, verbatimSymlinks: true })
  return home
}

/** Runs `dsh ...args` to its end. Returns `{ code, stdout, stderr }`. */
export function runDsh(home, args, env) {
  return spawnDsh(home, args, env).exited
}

/**
 * Runs one task. The options are `model`, from `startModel`, and optionally `adapter`, the guard's `config`, the
 * provider's `retryPolicy`, further `patch` rows and further `env`. Returns `{ code, stdout, stderr }`.
 */
export function runHeadless(home, task, options) {
  return runDsh(home, ['--profile', 'headless', ...patchArguments(home, options), task], modelEnv(options))
}

/** Starts `dsh web` on a home made for the profile `web`, with the options of `runHeadless`. Returns `{ url, stop }`. */
export async function startWeb(home, options) {
  const port = await freePort()
  const url = `http://127.0.0.1:${port}`
  const address = ['--no-open', '--host', '127.0.0.1', '--port', `${port}`]
  const args = ['--profile', 'web', ...patchArguments(home, options), ...address]
  const { child, exited } = spawnDsh(home, args, modelEnv(options))
  while (!(await fetch(url).catch(() => undefined))?.ok) {
    const ended = await Promise.race([exited, sleep(100)])
    if (ended) throw new Error(`dsh web ended with code ${ended.code}:\n${ended.stderr}`)
  }
  return {
    url,
    stop() {
      child.kill()
      return exited
    },
  }
}

/** A home with the tarball added. It is made once for each tarball and profile, since a copy is much quicker. */
async function templateHome(profile) {
  const tarball = packedTarball()
  const template = join(dirname(tarball), profile)
  if (existsSync(template)) return template
  const draft = mkdtempSync(join(cache, 'draft-'))
  const args = ['plugin', '--profile', profile, 'add', tarball, '--prefer-offline']
  const { code, stdout, stderr } = await runDsh({ path: draft, cwd: draft }, args)
  if (code !== 0) throw new Error(`dsh plugin add failed:\n${stdout}${stderr}`)
  publish(draft, template)
  return template
}

function spawnDsh(home, args, env) {
  const host = installHost()
  const child = spawn(host.node, [host.bin, ...args], {
    cwd: home.cwd,
    env: { ...host.env, DSH_HOME: home.path, DSH_TELEMETRY_DISABLED: '1', ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: TIMEOUT_MS,
  })
  const output = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text
    })
  }
  return { child, exited: once(child, 'close').then(([code]) => ({ code, ...output })) }
}

function modelEnv({ model, env }) {
  return { DEEPSEEK_API_KEY: 'scripted', DEEPSEEK_BASE_URL: model.url, ...env }
}

function patchArguments(home, { model, adapter = 'deepseek', config, retryPolicy, patch = [] }) {
  const gateway = {
    apiKeyEnv: 'DEEPSEEK_API_KEY',
    api: 'openai-completions',
    baseURL: model.url,
    compat: { thinkingFormat: 'deepseek', supportsDeveloperRole: false },
    models: [{ id: 'scripted', name: 'Scripted', contextWindow: 262144, maxTokens: 65536 }],
    retryPolicy,
  }
  const route = {
    deepseek: retryPolicy ? [{ id: 'llm-deepseek', config: { retryPolicy } }] : [],
    'pi-ai': [
      { id: 'llm-pi-ai', config: { providers: { gateway } } },
      { id: 'agent-default-model', config: { provider: 'gateway', model: 'scripted' } },
    ],
  }[adapter]
  const file = join(dirname(home.path), 'patch.yml')
  // JSON is YAML.
  writeFileSync(file, JSON.stringify([...route, ...(config ? [{ id: 'stream-guard', config }] : []), ...patch]))
  return ['--patch', file]
}

export async function freePort() {
  const server = createServer()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  return port
}
