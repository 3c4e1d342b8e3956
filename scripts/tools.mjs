// The tools of the cross builds and the proofs. Each is installed on first use into a cache folder.
import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'

export const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'dsh-stream-guard-tools')

/** The programs that the tools are installed with: a harmless way to call each, and where to get it. */
const PROGRAMS = {
  micromamba: { args: ['--version'], remedy: 'micromamba (https://mamba.readthedocs.io)' },
  python3: { args: ['-c', 'import ensurepip'], remedy: 'Python 3 with venv (apt-get install python3-venv)' },
  cc: { args: ['--version'], remedy: 'a C compiler (apt-get install build-essential)' },
}

/**
 * Names all that is missing at once, before any long download.
 * @param {(keyof typeof PROGRAMS)[]} names
 */
export function requirePrograms(...names) {
  const missing = names.filter((name) => spawnSync(name, PROGRAMS[name].args).status !== 0)
  if (missing.length > 0)
    throw new Error(`first install ${missing.map((name) => PROGRAMS[name].remedy).join(', and ')}`)
}

/**
 * Runs a command with its output on stderr, and throws if it fails.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').ExecFileSyncOptions} [options]
 */
export function run(command, args, options) {
  execFileSync(command, args, { stdio: ['ignore', 2, 2], ...options })
}

/**
 * The folder of a tool, which `install` fills unless that was done before.
 * @param {string} name
 * @param {(folder: string) => void} install
 * @param {string[]} [recipe] What goes into the folder. When that changes, the tool is installed afresh.
 */
export function tool(name, install, recipe = []) {
  const folder = join(cache, name)
  const stamp = join(folder, '.installed')
  if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== recipe.join('\n')) {
    rmSync(folder, { recursive: true, force: true })
    mkdirSync(cache, { recursive: true })
    install(folder)
    writeFileSync(stamp, recipe.join('\n'))
  }
  return folder
}

/**
 * Returns the folder of an environment from conda-forge.
 * @param {string} name
 * @param {string[]} args
 */
export function fromConda(name, args) {
  /** @param {string} folder */
  const install = (folder) => {
    requirePrograms('micromamba')
    run('micromamba', ['create', '-qy', '-p', folder, '-c', 'conda-forge', ...args])
  }
  return tool(name, install, args)
}

/**
 * Returns the `bin` folder of a Python environment.
 * @param {string} name
 * @param {string[]} requirements
 */
export function fromPip(name, requirements) {
  /** @param {string} folder */
  const install = (folder) => {
    requirePrograms('python3')
    run('python3', ['-m', 'venv', folder])
    run(join(folder, 'bin', 'pip'), ['install', '-q', '--disable-pip-version-check', '--no-compile', ...requirements])
  }
  return join(tool(name, install, requirements), 'bin')
}
