// Release builds of the addon for every desktop platform, made on Linux x64 with no SDK from Apple or Microsoft.
import { mkdirSync, readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { binaryName } from '../lib/native.js'
import { compileAddon, platforms, root } from './addon.mjs'
import { fromConda, fromPip, requirePrograms } from './tools.mjs'

/** The newest Rust on conda-forge. It is older than `rust-version`, so the source must compile with this one too. */
const RUST = '1.96.0'

/** conda-forge lacks the standard library of most targets, so it is compiled from source. */
const CARGO_ARGS = ['--ignore-rust-version', '-Zbuild-std=std,panic_unwind']

const binaries = join(root, 'target', 'binaries')

/**
 * Builds the checkout's source, which is quick when nothing changed. Returns the binary's path.
 * @param {string} platform
 */
export function crossBuild(platform) {
  // Microsoft's linker libraries are not to be had on Linux. A binary from LLVM MinGW loads in the same Node.
  const target = platforms[platform].replace('windows-msvc', 'windows-gnullvm')
  const env = crossEnv()
  const file = join(binaries, binaryName(platform))
  mkdirSync(binaries, { recursive: true })
  compileAddon(file, { target, cargoArgs: CARGO_ARGS, env, zig: true })
  return file
}

/** The `bin` folder that holds `cargo-zigbuild`, and a `python` that runs zig as `-m ziglang`. */
export function zigFolder() {
  return fromPip(
    'zig',
    readFileSync(join(root, 'scripts', 'zig-requirements.txt'), 'utf8')
      .trim()
      .split(/\s+/),
  )
}

function crossEnv() {
  requirePrograms('micromamba', 'python3', 'cc')
  const rust = fromConda('rust', [`rust=${RUST}`, `rust-src=${RUST}`])
  return {
    ...process.env,
    PATH: [join(rust, 'bin'), zigFolder(), process.env.PATH].join(delimiter),
    // Not in the cache: cargo goes by file times, and would take another checkout's build for this one's.
    CARGO_TARGET_DIR: join(root, 'target', 'cross'),
    // Lets a stable compiler take -Zbuild-std.
    RUSTC_BOOTSTRAP: '1',
  }
}
