// Builds the addon and puts it beside index.js. It needs only Node and Rust, since it also runs for a git install.
//   --quick            skip link-time optimisation
//   --platform <name>  build for a key of lib/platforms.json instead of this machine
//   --zig              link with cargo-zigbuild, which reaches other systems and old versions of glibc
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { binaryName, currentPlatform } from '../lib/native.js'
import { compileAddon, root, rustTarget } from './addon.mjs'

// npm 10 runs `prepare` for `npm pack` even under --ignore-scripts.
if (process.env.npm_lifecycle_event === 'prepare' && process.env.npm_config_ignore_scripts === 'true') process.exit()

try {
  const { values } = parseArgs({
    options: { quick: { type: 'boolean' }, platform: { type: 'string' }, zig: { type: 'boolean' } },
  })
  compileAddon(join(root, binaryName(values.platform ?? currentPlatform())), {
    target: rustTarget(values.platform),
    profile: values.quick ? 'quick' : 'release',
    zig: values.zig,
  })
} catch (error) {
  console.error(`dsh-stream-guard: ${error instanceof Error ? error.message : error}`)
  process.exitCode = 1
}
