// DSH for Windows under Wine. Each host is a function of a scratch home, and returns `dsh(args, env)`.
import assert from 'node:assert/strict'
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { root } from '../../scripts/addon.mjs'
import { run, tool } from '../../scripts/tools.mjs'
import { installTools } from '../support/install.mjs'
import { NEW_OFFICIAL } from '../support/routes.mjs'
import { ON_DRIVE_C, windowsNode, windowsPath, wine } from './emulators.mjs'
import { fromNpm, fromWheel } from './tools.mjs'

const HOST = join(root, '__test__', 'host')

/** DSH 0.1.0 from npm, with its Windows dependencies. */
export function npmDsh(home) {
  const install = (folder) => {
    for (const name of ['package.json', 'pnpm-lock.yaml', 'pnpm-workspace.yaml']) {
      cpSync(join(HOST, 'dsh', name), join(folder, name))
    }
    const args = ['install', '--frozen-lockfile', '--ignore-scripts', '--os=win32', '--cpu=x64']
    run('pnpm', args, { cwd: folder, env: installTools() })
  }
  const folder = tool('dsh-windows', install, [readFileSync(join(HOST, 'dsh', 'pnpm-lock.yaml'), 'utf8')])
  // In place of the junctions by which a profile finds DSH's packages.
  symlinkSync(join(folder, 'node_modules'), join(home.path, 'node_modules'))
  return inHome(home, wine(), [windowsPath(join(folder, 'node_modules/@deepseek-ai/dsh/lib/bin.js'))])
}

/**
 * DSH 0.2.1 from its Windows wheel, with one byte changed. Its Node 24 reserves memory with `VirtualAlloc2`, and dies
 * at start-up on Wine 8's incomplete one. Once that name is misspelt, Node does without, as on an early Windows 10.
 */
export function wheelDsh(home) {
  const version = NEW_OFFICIAL.host.version.replace('-rc.', 'rc')
  const wheel = fromWheel('deepseek-harness-runtime-bin', version, 'win_amd64')
  const name = 'deepseek-harness-sdk-runtime-win-x64.exe'
  const folder = tool(`dsh-windows-${version}`, (folder) => {
    cpSync(join(wheel, 'deepseek_harness_runtime', 'runtime'), folder, { recursive: true })
    const program = readFileSync(join(folder, name))
    const at = program.indexOf('VirtualAlloc2\0')
    assert.notEqual(at, -1)
    program.write('VirtualAlloc_', at)
    writeFileSync(join(folder, name), program)
  })
  // Started on another drive, the program does not find the native modules that are packed inside it.
  return inHome({ ...home, cwd: ON_DRIVE_C }, wine(join(folder, name)), [])
}

function inHome(home, program, before) {
  const WINEPATH = [windowsPnpm(), windowsNode()].map(windowsPath).join(';')
  return (args, env) =>
    program([...before, ...args], {
      cwd: home.cwd,
      env: { WINEPATH, DSH_HOME: windowsPath(home.path), DSH_TELEMETRY_DISABLED: '1', ...env },
    })
}

/** The folder of a `pnpm.cmd`. It runs pnpm 11, since `npm test` covers 12. */
function windowsPnpm() {
  const version = '11.29.2'
  const install = (folder) => {
    mkdirSync(folder)
    cpSync(fromNpm('pnpm', version), join(folder, 'pnpm-cli'), { recursive: true })
    writeFileSync(join(folder, 'pnpm.cmd'), '@node "%~dp0pnpm-cli\\bin\\pnpm.mjs" %*\r\n')
  }
  return tool('pnpm-windows', install, [version])
}
