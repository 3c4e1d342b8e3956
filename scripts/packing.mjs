// Lays out the package for a release, and makes the tarball that needs nothing else to install.
import { execSync } from 'node:child_process'
import { cpSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { root } from './addon.mjs'
import { bundledManifest, writeManifest } from './manifests.mjs'

/**
 * Copies what `npm pack` would take from the checkout, without any binary.
 * @param {string} folder
 */
export function copyPackageFiles(folder) {
  for (const { path } of JSON.parse(npm('pack --dry-run --json', root))[0].files) {
    if (!path.endsWith('.node')) cpSync(join(root, path), join(folder, path))
  }
}

/**
 * Packs the checkout with these binaries and all its dependencies, so that the tarball installs offline.
 * @param {string[]} binaries
 * @param {string} destination
 */
export function packBundle(binaries, destination) {
  const stage = mkdtempSync(join(tmpdir(), 'stream-guard-pack-'))
  try {
    copyPackageFiles(stage)
    for (const binary of binaries) cpSync(binary, join(stage, basename(binary)))
    // From the lock file, not from the checkout's node_modules, which may be stale or absent.
    cpSync(join(root, 'package-lock.json'), join(stage, 'package-lock.json'))
    npm('ci --omit=dev --prefer-offline --no-audit --no-fund', stage)
    writeManifest(stage, bundledManifest())
    const [{ filename }] = JSON.parse(npm('pack --json', stage))
    cpSync(join(stage, filename), destination)
  } finally {
    rmSync(stage, { recursive: true })
  }
}

/**
 * @param {string} args
 * @param {string} cwd
 */
function npm(args, cwd) {
  return execSync(`npm ${args} --ignore-scripts`, { cwd, encoding: 'utf8', stdio: 'pipe' })
}
