// @ts-nocheck
// Gets a checkout ready for tests: its packages, the addon, the tarball, and the pinned Node, pnpm and DSH.
import { execFileSync, execSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = fileURLToPath(new URL('../..', import.meta.url))
export const cache = join(root, '.cache', 'host')
const runtime = join(root, '__test__', 'host', 'runtime')
const dsh = join(root, '__test__', 'host', 'dsh')

const NPM_CI = 'npm ci --ignore-scripts --no-audit --no-fund --loglevel=error'

let host
let tarball

export function installPackages() {
  install(root, 'package-lock.json', `${NPM_CI} --include=dev`, process.env)
}

/** Builds the release addon, which cargo skips if it is up to date. */
export function buildAddon() {
  execFileSync(process.execPath, [join(root, 'scripts', 'build.mjs')], { stdio: 'inherit' })
}

/** Installs what is missing. Returns the `node` to run, DSH's entry `bin`, and an `env` with Node and pnpm on its path. */
export function installHost() {
  if (host) return host
  install(runtime, 'package-lock.json', NPM_CI, process.env)
  const node = pinnedNode()
  // Windows spells it `Path`, and a second spelling beside it would be ignored.
  const key = Object.keys(process.env).find((name) => name.toUpperCase() === 'PATH')
  const path = [dirname(node), join(runtime, 'node_modules', '.bin'), process.env[key]].join(delimiter)
  const inherited = Object.entries(process.env).filter(([name]) => !/^(DSH_|DEEPSEEK_|NODE_TEST_)/.test(name))
  const env = { ...Object.fromEntries(inherited), [key]: path }
  install(dsh, 'pnpm-lock.yaml', 'pnpm install --frozen-lockfile --config.confirm-modules-purge=false', env)
  host = { node, env, bin: join(dsh, 'node_modules', '@deepseek-ai', 'dsh', 'lib', 'bin.js') }
  return host
}

/** Runs `npm pack`, once in a process. The tarball's folder is named after its content. */
export function packedTarball() {
  if (tarball) return tarball
  mkdirSync(cache, { recursive: true })
  const draft = mkdtempSync(join(cache, 'draft-'))
  const output = execSync(`npm pack "${root}." --json --ignore-scripts`, { cwd: draft, stdio: 'pipe' })
  const [{ filename, shasum }] = JSON.parse(output)
  publish(draft, join(cache, shasum))
  tarball = join(cache, shasum, filename)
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

/** npm installs the one Node package that fits this machine. Where none does, the running Node has to serve. */
function pinnedNode() {
  const { optionalDependencies } = JSON.parse(readFileSync(join(runtime, 'package.json'), 'utf8'))
  const file = process.platform === 'win32' ? 'node.exe' : 'node'
  const candidates = Object.keys(optionalDependencies).map((name) => join(runtime, 'node_modules', name, 'bin', file))
  const node = candidates.find(existsSync)
  if (node) return node
  if (Number.parseInt(process.versions.node, 10) >= 24) return process.execPath
  throw new Error(`No Node 24 is pinned for ${process.platform}-${process.arch}. Run this with Node 24 or later.`)
}
