// @ts-nocheck
// Gets a checkout ready for tests: its packages, the addon, the tarball, and the pinned pnpm and DSH.
import { execFileSync, execSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = fileURLToPath(new URL('../..', import.meta.url))
export const cache = join(root, '.cache', 'host')
/** Where the hosts are installed. Several checkouts can share one folder. */
const hostsFolder = resolve(process.env.STREAM_GUARD_HOSTS_FOLDER || join(root, '.cache', 'hosts'))
const runtime = join(root, '__test__', 'host', 'runtime')
const dsh = join(root, '__test__', 'host', 'dsh')

const NPM_CI = 'npm ci --ignore-scripts --no-audit --no-fund --loglevel=error'

let hostEnv
let tarball = process.env.STREAM_GUARD_TARBALL

export function installPackages() {
  install(root, 'package-lock.json', `${NPM_CI} --include=dev`, process.env)
}

/** Builds the release addon, which cargo skips if it is up to date. */
export function buildAddon() {
  execFileSync(process.execPath, [join(root, 'scripts', 'build.mjs')], { stdio: 'inherit' })
}

/** Installs the pinned pnpm. Returns an environment with it and this Node on its path. */
export function installTools() {
  if (hostEnv) return hostEnv
  install(runtime, 'package-lock.json', NPM_CI, process.env)
  // Windows spells it `Path`, and a second spelling beside it would be ignored.
  const key = Object.keys(process.env).find((name) => name.toUpperCase() === 'PATH')
  // Node's folder comes second, since a global pnpm may lie there.
  const path = [join(runtime, 'node_modules', '.bin'), dirname(process.execPath), process.env[key]].join(delimiter)
  // The host gets a user's environment. Under `CI`, pnpm would reinstall a copied profile before each `exec`.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(DSH_|DEEPSEEK_|NODE_TEST_|(npm_command|CI)$)/.test(name),
  )
  hostEnv = { ...Object.fromEntries(inherited), [key]: path }
  return hostEnv
}

/** Installs DSH 0.1.0 from npm. Returns the path of its entry. */
export function installHost() {
  const env = installTools()
  const folder = installOnce('npm', readFileSync(join(dsh, 'pnpm-lock.yaml')), (draft) => {
    for (const name of ['package.json', 'pnpm-lock.yaml', 'pnpm-workspace.yaml']) {
      cpSync(join(dsh, name), join(draft, name))
    }
    execSync('pnpm install --frozen-lockfile', { cwd: draft, env, stdio: ['ignore', 2, 2] })
  })
  return join(folder, 'node_modules', '@deepseek-ai', 'dsh', 'lib', 'bin.js')
}

/** The folder of a host, named after what `pins` it. If it is missing, `fill(draft)` makes it. */
export function installOnce(name, pins, fill) {
  const folder = join(hostsFolder, `${name}-${createHash('sha256').update(pins).digest('hex').slice(0, 12)}`)
  if (existsSync(folder)) return folder
  mkdirSync(hostsFolder, { recursive: true })
  const draft = mkdtempSync(join(hostsFolder, 'draft-'))
  try {
    fill(draft)
    publish(draft, folder)
  } finally {
    rmSync(draft, { recursive: true, force: true })
  }
  return folder
}

/** Runs `npm pack`, once for this process and its children. The tarball's folder is named after its content. */
export function packedTarball() {
  if (tarball) return tarball
  mkdirSync(cache, { recursive: true })
  const draft = mkdtempSync(join(cache, 'draft-'))
  const output = execSync(`npm pack "${root}." --json --ignore-scripts`, { cwd: draft, stdio: 'pipe' })
  const [{ filename, shasum }] = JSON.parse(output)
  publish(draft, join(cache, shasum))
  tarball = join(cache, shasum, filename)
  process.env.STREAM_GUARD_TARBALL = tarball
  return tarball
}

/** Moves a finished folder into place, unless a test file that runs alongside got there first. */
export function publish(draft, folder) {
  try {
    renameSync(draft, folder)
  } catch (error) {
    if (!existsSync(folder)) throw error
    rmSync(draft, { recursive: true })
  }
}

/** Runs an install command unless `folder` was last installed from the same lock file. */
function install(folder, lockFile, command, env) {
  const lock = readFileSync(join(folder, lockFile), 'utf8')
  const stamp = join(folder, 'node_modules', '.installed-lock')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === lock) return
  execSync(command, { cwd: folder, env, stdio: ['ignore', 2, 2] })
  writeFileSync(stamp, lock)
}
