// The manifests of the published packages, all derived from package.json and lib/platforms.json.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { binaryName } from '../lib/native.js'
import { platforms, root } from './addon.mjs'

export const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))

/** @param {string} platform */
export function platformManifest(platform) {
  const [os, cpu, abi] = platform.split('-')
  return {
    name: `${manifest.name}-${platform}`,
    version: manifest.version,
    description: `The ${platforms[platform]} binary of ${manifest.name}`,
    license: manifest.license,
    main: binaryName(platform),
    files: [binaryName(platform)],
    engines: { node: manifest.engines.node },
    os: [os],
    cpu: [cpu],
    ...(os === 'linux' && { libc: [abi === 'gnu' ? 'glibc' : abi] }),
    // Yarn would otherwise leave the binary in an archive, where it cannot be loaded.
    preferUnplugged: true,
  }
}

/**
 * For a registry. The checkout itself does not depend on the platform packages: a version's packages exist only once
 * it is released, and `npm ci` refuses a lock file that lacks them.
 */
export function releasedManifest() {
  const packages = Object.keys(platforms).map((platform) => [platformManifest(platform).name, manifest.version])
  return { ...userManifest(), optionalDependencies: Object.fromEntries(packages) }
}

/**
 * For a tarball that holds its binaries and dependencies itself. The checkout cannot say `bundleDependencies: true`:
 * `npm install` rewrites that to a fixed list, which then misses the package that it adds.
 */
export function bundledManifest() {
  return { ...userManifest(), bundleDependencies: Object.keys(manifest.dependencies ?? {}) }
}

/** package.json without what only a checkout needs. */
function userManifest() {
  const { scripts: _scripts, devDependencies: _devDependencies, devEngines: _devEngines, ...forUsers } = manifest
  return forUsers
}

/**
 * @param {string} folder
 * @param {object} content
 */
export function writeManifest(folder, content) {
  writeFileSync(join(folder, 'package.json'), `${JSON.stringify(content, null, 2)}\n`)
}
