// Publishes a package for each platform, then the root package that depends on them.
//   --binaries <folder>  holds dsh-stream-guard.<platform>.node for every platform
//   --registry <url>     where to publish; there is no default
//   --partial            allow missing platforms, for a private registry
// A package that the registry already has is skipped, so an interrupted release can be run again.
import { execSync, spawnSync } from 'node:child_process'
import { cpSync, existsSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { binaryName } from '../lib/native.js'
import { platforms, root } from './addon.mjs'
import { manifest, releasedManifest, writeManifest } from './manifests.mjs'
import { copyPackageFiles } from './packing.mjs'

const stage = mkdtempSync(join(tmpdir(), 'stream-guard-release-'))
try {
  const { values } = parseArgs({
    options: { binaries: { type: 'string' }, registry: { type: 'string' }, partial: { type: 'boolean' } },
  })
  const { binaries, registry, partial } = values
  if (!binaries || !registry)
    throw new Error('usage: npm run release -- --binaries <folder> --registry <url> [--partial]')
  const missing = Object.keys(platforms).filter((platform) => !existsSync(join(binaries, binaryName(platform))))
  const built = Object.keys(platforms).filter((platform) => !missing.includes(platform))
  if (built.length === 0 || (missing.length > 0 && !partial)) {
    throw new Error(`${binaries} has no binary for ${missing.join(', ')}`)
  }
  // The root goes last: nobody can install it before its binaries are there.
  const names = [...built.map((platform) => stagePlatform(platform, binaries)), stageRoot()]
  for (const name of names) publish(name, registry)
} catch (error) {
  console.error(`release: ${error instanceof Error ? error.message : error}`)
  process.exitCode = 1
} finally {
  rmSync(stage, { recursive: true })
}

/**
 * @param {string} platform
 * @param {string} binaries
 */
function stagePlatform(platform, binaries) {
  const name = `${manifest.name}-${platform}`
  cpSync(join(root, 'npm', platform), join(stage, name), { recursive: true })
  cpSync(join(root, 'LICENSE'), join(stage, name, 'LICENSE'))
  cpSync(join(binaries, binaryName(platform)), join(stage, name, binaryName(platform)))
  return name
}

function stageRoot() {
  copyPackageFiles(join(stage, manifest.name))
  writeManifest(join(stage, manifest.name), releasedManifest())
  return manifest.name
}

/**
 * @param {string} name
 * @param {string} registry
 */
function publish(name, registry) {
  const options = { cwd: join(stage, name), env: { ...process.env, npm_config_registry: registry } }
  const id = `${name}@${manifest.version}`
  const known = spawnSync(`npm view ${id} version --prefer-online`, { ...options, shell: true, encoding: 'utf8' })
  if (known.status === 0 && known.stdout.trim()) return console.log(`${id} is already published`)
  const tag = manifest.version.includes('-') ? 'next' : 'latest'
  execSync(`npm publish --tag ${tag} --loglevel=warn`, { ...options, stdio: 'inherit' })
}
