// Release builds of the addon for each platform that can be reached from Linux x64.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { binaryName } from '../../lib/native.js'
import { compileAddon, platforms, root } from '../../scripts/addon.mjs'
import { crossEnv } from './tools.mjs'

const BUILD_STD = ['-Zbuild-std=std,panic_unwind']

/** Microsoft's linker libraries are not to be had on Linux, so Windows is built with the LLVM MinGW target. */
const ROUTES = {
  'win32-x64-msvc': { target: 'x86_64-pc-windows-gnullvm', cargoArgs: BUILD_STD },
  'linux-x64-musl': { cargoArgs: BUILD_STD },
}

const binaries = join(root, 'target', 'binaries')

/** Builds the checkout's source, which is quick when nothing changed. Returns the binary's path. */
export function crossBuild(platform) {
  mkdirSync(binaries, { recursive: true })
  const file = join(binaries, binaryName(platform))
  compileAddon(file, { target: platforms[platform], zig: true, env: crossEnv(), ...ROUTES[platform] })
  return file
}
