// @ts-nocheck
// Installs DSH from its makers' wheels on PyPI, each version in a virtual environment of its own.
import { execFileSync, spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { installOnce } from './install.mjs'

/** What the SDK depends on. It pins the wheel that holds the program itself. */
const LIBRARIES = [
  'annotated-types==0.9.0',
  'pydantic==2.14.4',
  'pydantic-core==2.50.5',
  'typing-extensions==4.16.0',
  'typing-inspection==0.4.5',
]
const PLATFORMS = ['linux-x64', 'linux-arm64', 'darwin-x64', 'darwin-arm64', 'win32-x64']
const VENV_PYTHON = process.platform === 'win32' ? join('Scripts', 'python.exe') : join('bin', 'python')
const PRINT_PROGRAM =
  'import os, sys, deepseek_harness_runtime as it; ' +
  'print(os.path.relpath(it.bundled_runtime_path(), os.path.realpath(sys.prefix)))'

const systemPython = ['python3', 'python'].find((name) => {
  const check = 'import ensurepip, sys; sys.exit(sys.version_info < (3, 10))'
  return spawnSync(name, ['-c', check]).status === 0
})

/** Why no wheel can be installed here, or false if they can. */
export const wheelsMissing = PLATFORMS.includes(`${process.platform}-${process.arch}`)
  ? !systemPython && 'it needs Python 3.10 or later with venv'
  : `it has no wheel for ${process.platform}-${process.arch}`

/** Installs what is missing. Returns DSH's `program`, and the `python` that has its SDK. */
export function installWheel(version) {
  const pins = [`deepseek-harness-sdk==${version}`, ...LIBRARIES]
  const folder = installOnce(`wheel-${version}`, pins.join(), (draft) => {
    const python = join(draft, VENV_PYTHON)
    const options = { stdio: ['ignore', 2, 2] }
    execFileSync(systemPython, ['-m', 'venv', draft], options)
    const flags = ['--quiet', '--disable-pip-version-check', '--only-binary=:all:']
    execFileSync(python, ['-m', 'pip', 'install', ...flags, ...pins], options)
    // The `dsh` script would not survive the folder's move, and only starts this program.
    writeFileSync(join(draft, 'program.txt'), execFileSync(python, ['-c', PRINT_PROGRAM]))
  })
  const program = join(folder, readFileSync(join(folder, 'program.txt'), 'utf8').trim())
  return { program, python: join(folder, VENV_PYTHON) }
}
