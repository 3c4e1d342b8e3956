// The JavaScript detector that the guard is raced against, fetched from npm into `.cache` on first use.
import { execSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'

export const OH_MY_PI = '19.9.5'

const folder = fileURLToPath(new URL('../.cache/peers', import.meta.url))

/** @param {string} command */
function run(command) {
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, 'package.json'), '{ "private": true }')
  return execSync(command, { cwd: folder, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }).trim()
}

/** @param {string} path */
const load = (path) => import(pathToFileURL(path).href)

/** @returns {Promise<() => { push(delta: string): string | null }>} */
export async function ohMyPi() {
  const name = `oh-my-pi-${OH_MY_PI}`
  const compiled = join(folder, `${name}.mjs`)
  if (!existsSync(compiled)) {
    // The package needs Bun; the detector's file runs alone without its imports.
    const source = 'package/src/utils/thinking-loop.ts'
    run(`tar -xzf ${run(`npm pack --silent @oh-my-pi/pi-ai@${OH_MY_PI}`)} ${source}`)
    const standalone = readFileSync(join(folder, source), 'utf8').replace(/^import [^;]*;/gm, '')
    writeFileSync(join(folder, `${name}.mts`), standalone)
    const tsc = fileURLToPath(new URL('../node_modules/.bin/tsc', import.meta.url))
    run(`"${tsc}" --ignoreConfig --noCheck --target es2022 ${name}.mts`)
  }
  const { ThinkingLoopDetector } = await load(compiled)
  return () => new ThinkingLoopDetector(true)
}
