// The proofs' tools. Each is installed on first use into a cache folder.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, join } from 'node:path'
import { root } from '../../scripts/addon.mjs'

export const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'dsh-stream-guard-proofs')

/** The newest Rust for which conda-forge has the macOS and Linux arm64 standard libraries. */
const RUST = '1.93.1'

/** Runs a command with its output on stderr, and throws if it fails. */
export function run(command, args, options) {
  execFileSync(command, args, { stdio: ['ignore', 2, 2], ...options })
}

/** The folder of a tool, which `install(folder)` fills unless that was done before. */
export function tool(name, install) {
  const folder = join(cache, name)
  const stamp = join(folder, '.installed')
  if (!existsSync(stamp)) {
    rmSync(folder, { recursive: true, force: true })
    mkdirSync(cache, { recursive: true })
    install(folder)
    writeFileSync(stamp, '')
  }
  return folder
}

export function fromConda(name, args) {
  return tool(name, (folder) => run('micromamba', ['create', '-qy', '-p', folder, '-c', 'conda-forge', ...args]))
}

/** Returns the package's own folder. `--force` admits a package made for another processor. */
export function fromNpm(name, version) {
  const install = (folder) =>
    run('npm', ['install', '--force', '--ignore-scripts', '--prefix', folder, `${name}@${version}`])
  return join(tool(`${name}-${version}`, install), 'node_modules', name)
}

/** System packages need root, so they are asked for instead of installed. */
export function requireSystemFile(file, debianPackages) {
  if (!existsSync(file))
    throw new Error(`${file} is missing: apt-get install --no-install-recommends ${debianPackages}`)
  return file
}

export function zigFolder() {
  const folder = tool('zig', (folder) => {
    run('python3', ['-m', 'venv', folder])
    run(join(folder, 'bin', 'pip'), ['install', '-q', '-r', join(root, 'scripts', 'zig-requirements.txt')])
  })
  return join(folder, 'bin')
}

/** An environment in which `cargo-zigbuild` builds for other systems. */
export function crossEnv() {
  const libraries = ['rust-std-aarch64-apple-darwin', 'rust-std-aarch64-unknown-linux-gnu']
  const rust = fromConda('rust', [`rust=${RUST}`, `rust-src=${RUST}`, ...libraries])
  return {
    ...process.env,
    PATH: [join(rust, 'bin'), zigFolder(), process.env.PATH].join(delimiter),
    // Not in the cache: cargo goes by file times, and would take another checkout's build for this one's.
    CARGO_TARGET_DIR: join(root, 'target', 'cross'),
    // For -Zbuild-std, on targets that have no prebuilt standard library there.
    RUSTC_BOOTSTRAP: '1',
  }
}
