// Writes the two generated files that are kept in git: `node scripts/generate.mjs`. A test fails while one is stale.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { buildSync } from 'esbuild'

/** @import { Field, Options } from '../plugin/config.js' */

const root = fileURLToPath(new URL('..', import.meta.url))
/** @param {string} source */
const banner = (source) => `// Generated from ${source} by \`node scripts/generate.mjs\`. Do not edit.`

/** @param {string} section */
const interfaceName = (section) => `${section[0].toUpperCase()}${section.slice(1)}Options`

/** @param {Field} field */
function typeOf(field) {
  if (field.type === 'choice') return field.choices.map((choice) => `'${choice}'`).join(' | ')
  if (field.type === 'strings') return 'readonly string[]'
  return field.type === 'integer' ? 'number' : field.type
}

/** @param {Options[string]} option */
function commentOf(option) {
  const range = 'min' in option ? ` From ${option.min} to ${option.max}.` : ''
  const fallback = 'default' in option && !Array.isArray(option.default) ? ` Default: \`${option.default}\`.` : ''
  return `/** ${option.doc}${range}${fallback} */`
}

/** @type {(comment: string, name: string, members: string[]) => string} */
const declare = (comment, name, members) =>
  [comment, `export interface ${name} {`, ...members.map((member) => `  ${member}`), '}'].join('\n')

/** @param {Options} options */
const givenMembers = (options) =>
  Object.entries(options).flatMap(([key, option]) => [
    commentOf(option),
    `${key}?: ${option.type === 'section' ? interfaceName(key) : typeOf(option)}`,
  ])

/** @type {(options: Options) => string[]} */
const resolvedMembers = (options) =>
  Object.entries(options).flatMap(([key, option]) =>
    option.type === 'section'
      ? [`${key}: {`, ...resolvedMembers(option.fields).map((member) => `  ${member}`), '}']
      : [`${key}${'default' in option ? '' : '?'}: ${typeOf(option)}`],
  )

function optionTypes() {
  /** @type {Options} */
  const options = JSON.parse(readFileSync(join(root, 'lib/options.json'), 'utf8'))
  const sections = Object.entries(options).flatMap(([key, option]) =>
    option.type === 'section' ? declare(commentOf(option), interfaceName(key), givenMembers(option.fields)) : [],
  )
  const parts = [
    banner('lib/options.json'),
    declare("/** The plugin's `config` in `cordis.patch.yml`. */", 'Config', givenMembers(options)),
    ...sections,
    declare('/** A `Config` with its defaults filled in. */', 'Settings', resolvedMembers(options)),
  ]
  return `${parts.join('\n\n')}\n`
}

/** @type {(entry: string, options?: import('esbuild').BuildOptions) => string} */
function bundle(entry, options) {
  const common = { absWorkingDir: root, entryPoints: [entry], bundle: true, minify: true }
  return buildSync({ ...common, charset: 'utf8', ...options, write: false }).outputFiles[0].text
}

/** DSH serves a plugin's browser half as one classic script, which can require only the host's modules. */
function clientBundle() {
  const opening = "window.__ModuleLoader__.load({id:'dsh-stream-guard',factory(require){const module={};"
  return bundle('client/index.mjs', {
    format: 'cjs',
    target: 'es2022',
    external: ['react'],
    lineLimit: 160,
    define: { BUNDLED_STYLE: JSON.stringify(bundle('client/index.css')) },
    banner: { js: `${banner('client/')}\n${opening}` },
    footer: { js: 'return module.exports}})' },
  })
}

/** What makes each file, by its path. */
export const GENERATED = { 'lib/options.d.ts': optionTypes, 'plugin/client.js': clientBundle }

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [path, generate] of Object.entries(GENERATED)) writeFileSync(join(root, path), generate())
}
