// Builds one tarball that installs on every desktop, with no script, compiler or network, and prints its path.
// It runs on Linux x64, and installs its own Rust and zig into a cache folder.
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { desktops, root } from './addon.mjs'
import { crossBuild } from './cross.mjs'
import { manifest } from './manifests.mjs'
import { packBundle } from './packing.mjs'

try {
  // There are no options, and a mistyped one should not start a long build.
  parseArgs()
  if (process.platform !== 'linux' || process.arch !== 'x64') {
    throw new Error('this runs on Linux x64 only; "npm pack" makes a tarball for this machine')
  }
  const binaries = desktops.map((platform, index) => {
    console.error(`[${index + 1}/${desktops.length}] ${platform}`)
    return crossBuild(platform)
  })
  const tarball = join(root, `${manifest.name}-${manifest.version}-all.tgz`)
  packBundle(binaries, tarball)
  console.log(tarball)
} catch (error) {
  console.error(`pack:all: ${error instanceof Error ? error.message : error}`)
  process.exitCode = 1
}
