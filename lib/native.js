// Finds and loads the addon: the one built beside index.js if there is one, else this platform's package.
const { existsSync, readFileSync } = require('node:fs')
const { dirname, join } = require('node:path')

/** @typedef {import('./addon').Addon} Addon */

const NAME = 'dsh-stream-guard'
const BUILD_REMEDY = 'install Rust and run "npm pack" in a checkout of the source, then install that tarball'

/** @type {Addon | undefined} */
let addon

/** Loads the addon on first use, so that the plugin can load where no binary fits. */
function native() {
  addon ??= load(currentPlatform())
  return addon
}

/** This process's platform as binaries are named for it, such as `linux-x64-gnu`. */
function currentPlatform() {
  const system = `${process.platform}-${process.arch}`
  if (process.platform === 'win32') return `${system}-msvc`
  if (process.platform === 'linux') return `${system}-${runsOnMusl() ? 'musl' : 'gnu'}`
  return system
}

/**
 * Asks which C library this process has loaded. `process.report` knows too, but takes milliseconds.
 * Alpine calls musl `ld-musl-ARCH.so.1`; Void, Gentoo and OpenWrt call it `libc.so`, a name that glibc never loads.
 */
function runsOnMusl() {
  try {
    return /\/(ld-musl-|libc\.so( |$))/m.test(readFileSync('/proc/self/maps', 'utf8'))
  } catch {
    return false
  }
}

/** @param {string} platform */
function binaryName(platform) {
  return `${NAME}.${platform}.node`
}

/**
 * @param {string} platform
 * @returns {Addon}
 */
function load(platform) {
  const built = join(__dirname, '..', binaryName(platform))
  const file = existsSync(built) ? built : findPrebuilt(platform)
  try {
    return process.platform === 'win32' ? require('./unlocked.js').requireUnlocked(file, ownVersion()) : require(file)
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message.trim() : cause
    throw noBinary(platform, `${file} does not load (${reason}). Reinstall ${NAME}, or ${BUILD_REMEDY}.`, cause)
  }
}

/** @param {string} platform */
function findPrebuilt(platform) {
  const name = `${NAME}-${platform}`
  const wanted = `${name}@${ownVersion()}`
  let manifest
  try {
    manifest = require.resolve(`${name}/package.json`)
  } catch {
    if (!(platform in require('./platforms.json')))
      throw noBinary(platform, `none is prebuilt. To build one, ${BUILD_REMEDY}.`)
    if (!('optionalDependencies' in require('../package.json'))) {
      throw noBinary(
        platform,
        `this copy was not built for it. On a desktop, install a release's ${NAME}-VERSION-all.tgz. Or, on this machine, ${BUILD_REMEDY}; in a checkout, run "npm run build".`,
      )
    }
    throw noBinary(
      platform,
      `${wanted} is not installed. Reinstall ${NAME} with optional dependencies allowed, from a registry that has that package (a mirror can lag).`,
    )
  }
  // A half-finished update can leave the last release's binary, whose functions may differ.
  const { version } = require(manifest)
  if (version !== ownVersion()) throw noBinary(platform, `it needs ${wanted} and found ${version}. Reinstall ${NAME}.`)
  return join(dirname(manifest), binaryName(platform))
}

function ownVersion() {
  return require('../package.json').version
}

/**
 * @param {string} platform
 * @param {string} explanation
 * @param {unknown} [cause]
 */
function noBinary(platform, explanation, cause) {
  const error = new Error(`${NAME} has no usable binary for ${platform}: ${explanation}`, cause ? { cause } : {})
  return Object.assign(error, { code: 'STREAM_GUARD_NO_BINARY' })
}

module.exports = { native, currentPlatform, binaryName }
