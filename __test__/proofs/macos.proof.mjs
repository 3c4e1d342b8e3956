// No macOS binary can run here, so this reads what the system's loader would.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { crossBuild } from './binaries.mjs'

const [MACH_O_64, ARM64, HEADER_BYTES] = [0xfeedfacf, 0x0100000c, 32]
const [LOAD_DYLIB, CODE_SIGNATURE, BUILD_VERSION] = [0x0c, 0x1d, 0x32]

function* loadCommands(file) {
  for (let left = file.readUInt32LE(16), at = HEADER_BYTES; left > 0; left--) {
    const command = file.subarray(at, at + file.readUInt32LE(at + 4))
    at += command.length
    yield command
  }
}

test('macOS arm64 builds as a signed addon for macOS 11 that needs only system libraries', () => {
  const file = readFileSync(crossBuild('darwin-arm64'))
  const commands = (type) => [...loadCommands(file)].filter((command) => command.readUInt32LE(0) === type)
  assert.deepEqual([file.readUInt32LE(0), file.readUInt32LE(4)], [MACH_O_64, ARM64])
  assert.ok(file.includes('napi_register_module_v1'))
  assert.equal(commands(CODE_SIGNATURE).length, 1)
  assert.equal(commands(BUILD_VERSION)[0].readUInt32LE(12), 11 << 16)
  for (const command of commands(LOAD_DYLIB)) {
    assert.match(command.toString('utf8', command.readUInt32LE(8)), /^\/usr\/lib\//)
  }
})
