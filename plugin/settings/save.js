// Saves the card's edits on DSH 0.1.7 and later, into the profile's cordis.patch.yml, and has the host take them up.
const { copyFileSync, existsSync } = require('node:fs')
const { isDeepStrictEqual } = require('node:util')
const { Config } = require('../config.js')
const { replaceFile } = require('../files.js')
const { NAME } = require('../host.js')
const { hostYaml, inspectPatches, profileOf, readPatch } = require('./layers.js')
const { editPatch } = require('./patch.js')

/** @import { Context } from '@deepseek-ai/cordis' */
/** @import { Edit } from './patch.js' */

/**
 * Throws if the edit is not allowed. A default is not written, so that it follows later releases.
 * @param {Edit} edit
 * @returns {Edit}
 */
function checked({ path, value }) {
  Config(path.reduceRight((inner, key) => ({ [key]: inner }), value))
  const fallback = path.reduce((/** @type {any} */ section, key) => section?.[key], Config())
  return isDeepStrictEqual(value, fallback) ? { path } : { path, value }
}

/**
 * Has the host lock the profile and load its files again, then runs `work`. The host offers this only as the first half
 * of an edit of its own, so that edit is begun and then called off.
 * @param {Context} ctx
 * @param {(config: object) => void} [work] gets the config in force
 */
async function withFreshProfile(ctx, work) {
  const editor = ctx.get('configEditor')
  const entry = editor.entries().find((/** @type {any} */ { options }) => options.id === NAME)
  const calledOff = new Error('called off')
  try {
    await editor.edit(entry, (/** @type {object} */ config) => {
      work?.(config)
      throw calledOff
    })
  } catch (error) {
    if (error !== calledOff) throw error
  }
}

/**
 * @param {Context} ctx
 * @param {Edit[]} wanted
 */
async function saveEdits(ctx, wanted) {
  const edits = wanted.map(checked)
  const [profile, patches] = [profileOf(ctx), inspectPatches(ctx)]
  if (!profile || !patches) throw new Error('this host keeps the settings itself')
  const { file, source, unreadable } = patches
  if (unreadable) throw new Error(`${unreadable.file}: ${unreadable.message}`)
  if (source !== file) throw new Error(`${source} overrides ${file}`)

  const yaml = hostYaml(profile)
  if (yaml) {
    await withFreshProfile(ctx, (config) => replaceFile(file, editPatch(yaml, readPatch(file), edits, config)))
    // Once more, so that the host loads what was written.
    return withFreshProfile(ctx)
  }
  // The host's own edit drops the comments in our row, so the user is left a copy.
  if (existsSync(file)) copyFileSync(file, `${file}.${Date.now()}.bak`)
  const operations = edits.map((edit) => ({ op: 'value' in edit ? 'set' : 'unset', ...edit }))
  await ctx.get('settings').mutate(NAME, operations)
}

module.exports = { saveEdits }
