// Builds the addon for this machine and puts it beside index.js.
import { execFileSync } from 'node:child_process'
import { copyFileSync, rmSync } from 'node:fs'
import { fileURLToPath } from 'node:url'

const root = fileURLToPath(new URL('..', import.meta.url))
const profile = process.argv.includes('--quick') ? 'quick' : 'release'
execFileSync('cargo', ['rustc', '--lib', '--locked', '--profile', profile, '--crate-type', 'cdylib'], {
  cwd: root,
  stdio: 'inherit',
})
const addon = `${root}dsh-stream-guard.linux-x64-gnu.node`
rmSync(addon, { force: true })
copyFileSync(`${root}target/${profile}/libdsh_stream_guard.so`, addon)
