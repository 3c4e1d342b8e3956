// Reads in each binary of the tarball what its system's loader would, since not all of them can run here.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { binaryName } from '../../lib/native.js'
import { desktops } from '../../scripts/addon.mjs'
import { fromPip } from '../../scripts/tools.mjs'
import { scratchFolder } from '../package/project.mjs'
import { unpackTarball } from './tarball.mjs'

/** The libraries that every such system has. Any other would have to be installed by the user. */
const SYSTEM_LIBRARIES = {
  win32:
    /^(api-ms-win-[\w-]+|advapi32|bcryptprimitives|kernel32|ntdll|ole32|oleaut32|pdh|powrprof|psapi|shell32|userenv|ws2_32)\.dll$/,
  darwin: /^\/usr\/lib\/lib(System\.B|iconv\.2|charset\.1)\.dylib$/,
  gnu: /^(lib(c|m|dl|pthread)|ld-linux-[\w-]+)\.so\.\d$/,
  musl: /^libc\.so$/,
}

const SYSTEMS = {
  win32: { format: 'PE', cpus: { x64: 'AMD64', arm64: 'ARM64' }, check: checkWindows },
  darwin: { format: 'Mach-O', cpus: { x64: 'X86_64', arm64: 'ARM64' }, check: checkMacos },
  linux: { format: 'ELF', cpus: { x64: 'X86_64', arm64: 'AARCH64' }, check: checkLinux },
}

const isAtMost = (version, limit) => version.localeCompare(limit, 'en', { numeric: true }) <= 0

function checkWindows({ minimumSystem }) {
  assert.ok(isAtMost(minimumSystem, '10.0'), minimumSystem)
}

function checkMacos({ minimumSystem, signature, libraries }, cpu) {
  assert.equal(minimumSystem, '11.0')
  // Only Apple silicon demands a signature, but any Mac refuses a broken one.
  assert.match(signature, cpu === 'arm64' ? /^valid$/ : /^(valid|none)$/)
  // Recent macOS can refuse a binary that names a library twice.
  assert.deepEqual(libraries, [...new Set(libraries)])
}

function checkLinux({ glibcVersions, pageSize }, cpu, abi) {
  assert.equal(glibcVersions.length > 0, abi === 'gnu')
  for (const version of glibcVersions) assert.ok(isAtMost(version, '2.17'), version)
  // Some arm64 kernels have pages of 16 or 64 KiB.
  assert.ok(pageSize >= (cpu === 'arm64' ? 65536 : 4096), `${pageSize}`)
}

function describeBinary(file) {
  const script = fileURLToPath(new URL('describe-binary.py', import.meta.url))
  return JSON.parse(execFileSync(join(fromPip('lief', ['lief==1.0.0']), 'python'), [script, file]))
}

test('the tarball for every desktop', async (t) => {
  const folder = unpackTarball(t)

  await t.test('holds one binary for each desktop and every dependency, and has no script', () => {
    const binaries = readdirSync(folder).filter((name) => name.endsWith('.node'))
    assert.deepEqual(binaries.sort(), desktops.map(binaryName).sort())
    const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
    assert.deepEqual([manifest.scripts, manifest.optionalDependencies], [undefined, undefined])
    assert.deepEqual(manifest.bundleDependencies, Object.keys(manifest.dependencies ?? {}))
  })

  for (const platform of desktops) {
    await t.test(`has an addon for ${platform} that needs only what the system has`, (t) => {
      const [os, cpu, abi] = platform.split('-')
      const { format, cpus, check } = SYSTEMS[os]
      const binary = describeBinary(join(folder, binaryName(platform)))
      t.diagnostic(binary.libraries.join(' '))
      assert.deepEqual([binary.format, binary.cpu, binary.isLibrary], [format, cpus[cpu], true])
      assert.ok(binary.exports.includes('napi_register_module_v1'))
      // Node's functions are looked up at run time, so the host can be Electron or any other executable.
      assert.deepEqual(
        binary.imports.filter((name) => /^(napi|node|uv)_/.test(name)),
        [],
      )
      for (const library of binary.libraries) assert.match(library, SYSTEM_LIBRARIES[os === 'linux' ? abi : os])
      check(binary, cpu, abi)
    })
  }

  await t.test('would be caught with a byte changed after signing', (t) => {
    const bytes = readFileSync(join(folder, binaryName('darwin-arm64')))
    bytes[bytes.length >> 2] ^= 1
    const changed = join(scratchFolder(t), 'changed.node')
    writeFileSync(changed, bytes)
    assert.equal(describeBinary(changed).signature, 'broken')
  })
})
