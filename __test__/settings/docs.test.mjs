import assert from 'node:assert/strict'
import { readdirSync, readFileSync } from 'node:fs'
import { test } from 'node:test'
import { parse } from 'yaml'
import { Config } from '../../plugin/config.js'
import { OPTIONS } from './parts.mjs'

const root = new URL('../../', import.meta.url)
const read = (path) => readFileSync(new URL(path, root), 'utf8')
const pages = [
  ...readdirSync(root).filter((name) => /^README.*\.md$/.test(name)),
  ...readdirSync(new URL('docs', root)).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
]

/** The cells of each table row that starts with code. */
const rowsOf = (path) =>
  read(path)
    .match(/^\| `.*/gm)
    .map((row) => row.split('|').map((cell) => cell.trim().replaceAll('`', '')))
    .map((cells) => cells.slice(1))

/** Our configs in a YAML example: rows of a patch, a section of settings.yaml, or bare options. */
function configsIn(example) {
  if (Array.isArray(example)) {
    const rows = example.flatMap((row) => row.insert ?? row)
    return rows.filter(({ id, config }) => config && id === 'stream-guard').map(({ config }) => config)
  }
  if ('stream-guard' in example) return [example['stream-guard']]
  return Object.keys(example).some((key) => key in Config.dict) ? [example] : []
}

test('every configuration example loads through the schema', async (t) => {
  let loaded = 0
  for (const page of pages) {
    for (const [, yaml] of read(page).matchAll(/^ *```ya?ml\n(.*?)^ *```/gms)) {
      await t.test(page, () => {
        const configs = configsIn(parse(yaml))
        if (/^\s*config:/m.test(yaml) && yaml.includes('stream-guard')) assert.ok(configs.length > 0, yaml)
        for (const config of configs) assert.doesNotThrow(() => Config(config))
        loaded += configs.length
      })
    }
  }
  assert.ok(loaded >= 2)
})

test('configuration.md has every option, with the default and range of lib/options.json', () => {
  const allowed = ({ type, choices, min, max }) =>
    ({ boolean: 'true, false', string: 'string', strings: 'list of strings', choice: choices?.join(', ') })[type] ??
    `${type}, ${min} to ${max}`
  const expected = OPTIONS.map((option) => [
    option.path,
    [option.default ?? 'unset'].flat().join(', '),
    allowed(option),
  ])
  const documented = rowsOf('docs/configuration.md').map((cells) => cells.slice(0, 3))
  assert.deepEqual(documented.sort(), expected.sort())
})

test('migration.md maps to options that exist', () => {
  const paths = OPTIONS.map(({ path }) => path)
  for (const [, ours] of rowsOf('docs/migration.md')) assert.ok(paths.includes(ours), ours)
})
