// Runs cargo to make the addon, for this machine or another.
import { spawnSync } from 'node:child_process'
import { copyFileSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { currentPlatform } from '../lib/native.js'

export const root = fileURLToPath(new URL('..', import.meta.url))

/** The Rust target of each prebuilt platform. @type {Record<string, string>} */
export const platforms = JSON.parse(readFileSync(join(root, 'lib/platforms.json'), 'utf8'))

/** The platforms that `npm run pack:all` puts into one tarball. Android needs Google's NDK. */
export const desktops = Object.keys(platforms).filter((platform) => !platform.startsWith('android'))

/** The oldest glibc that any build of Node 22 runs on. */
const GLIBC = '2.17'

/**
 * The Rust target for a platform, by default Node's own. It is undefined when Rust's default target serves.
 * @param {string} [platform]
 */
export function rustTarget(platform) {
  if (platform !== undefined) {
    if (platforms[platform]) return platforms[platform]
    throw new Error(`unknown platform "${platform}"; use one of ${Object.keys(platforms).join(', ')}`)
  }
  // Node and Rust can differ on one machine: an x64 Node on an arm64 Mac or PC needs an x64 addon.
  const target = platforms[currentPlatform()]
  const host = /^host: (.+)$/m.exec(runTool('rustc', ['-vV'], process.env))?.[1]
  return target && !host?.startsWith(target.split('-')[0]) ? target : undefined
}

/**
 * @param {string} destination
 * @param {{ target?: string, profile?: string, zig?: boolean, cargoArgs?: string[], env?: NodeJS.ProcessEnv }} options
 */
export function compileAddon(destination, { target, profile = 'release', zig, cargoArgs = [], env = process.env }) {
  const args = ['rustc', '--lib', '--locked', '--profile', profile, '--crate-type', 'cdylib', ...cargoArgs]
  if (target) args.push('--target', zig && target.endsWith('linux-gnu') ? `${target}.${GLIBC}` : target)
  const forWindows = target ? target.includes('windows') : process.platform === 'win32'
  const messages = runTool(zig ? 'cargo-zigbuild' : 'cargo', [...args, '--message-format=json-render-diagnostics'], {
    // Without this the binary demands the macOS of the machine that built it.
    MACOSX_DEPLOYMENT_TARGET: '11.0',
    ...(forWindows && { LIBNODE_PATH: emptyLibnode() }),
    ...env,
  })
  replaceFile(findLibrary(messages), destination)
}

/**
 * @param {string} command
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} env
 */
function runTool(command, args, env) {
  const { error, status, stdout } = spawnSync(command, args, {
    cwd: root,
    env,
    encoding: 'utf8',
    maxBuffer: Number.POSITIVE_INFINITY,
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  if (error) throw new Error(`building from source needs Rust (https://rustup.rs) and ${command}: ${error.message}`)
  if (status !== 0) throw new Error(`${command} failed`)
  return stdout
}

/** With a GNU toolchain on Windows napi-build insists on a libnode.dll, though the addon imports nothing from it. */
function emptyLibnode() {
  const folder = join(root, 'target', 'libnode')
  mkdirSync(folder, { recursive: true })
  for (const name of ['libnode.dll', 'libnode.a']) writeFileSync(join(folder, name), '!<arch>\n')
  return folder
}

/**
 * Cargo says where the library is, so a target folder moved by the user's configuration is found.
 * @param {string} messages
 * @returns {string}
 */
function findLibrary(messages) {
  const library = messages
    .split('\n')
    .filter((line) => line.startsWith('{'))
    .flatMap((line) => JSON.parse(line).filenames ?? [])
    .find((file) => /dsh_stream_guard\.(so|dylib|dll)$/.test(file))
  if (!library) throw new Error('cargo made no shared library')
  return library
}

/**
 * Writing over a loaded binary crashes the processes that use it; a rename leaves them the old one.
 * @param {string} source
 * @param {string} destination
 */
function replaceFile(source, destination) {
  if (existsSync(destination) && readFileSync(destination).equals(readFileSync(source))) return
  const partial = `${destination}.${process.pid}`
  copyFileSync(source, partial)
  renameSync(partial, destination)
}
