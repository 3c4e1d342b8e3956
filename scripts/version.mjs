// Runs within `npm version`: carries the new version to the crate and the platform packages.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { platforms, root } from './addon.mjs'
import { manifest, platformManifest, writeManifest } from './manifests.mjs'

for (const platform of Object.keys(platforms)) {
  const folder = join(root, 'npm', platform)
  mkdirSync(folder, { recursive: true })
  writeManifest(folder, platformManifest(platform))
}

for (const name of ['Cargo.toml', 'Cargo.lock', 'fuzz/Cargo.lock']) {
  const file = join(root, name)
  const ownVersion = /(?<=^name = "dsh-stream-guard"\r?\nversion = ")[^"]+/m
  writeFileSync(file, readFileSync(file, 'utf8').replace(ownVersion, manifest.version))
}
