// Finds out which of the patch files of DSH 0.1.7 and later holds the plugin's config, and whether they can be read.
const { readFileSync } = require('node:fs')
const { createRequire } = require('node:module')
const { join } = require('node:path')
const { NAME } = require('../host.js')
const { messageOf } = require('../messages.js')
const { findRow, parsePatch } = require('./patch.js')

/** @import { Context } from '@deepseek-ai/cordis' */
/**
 * @typedef {{ home: string, patchPath: string, installAnchor: string, overlays?: object[] }} Profile
 *
 * @typedef {object} Patches
 * @property {string} file the profile's own patch file, which the card writes
 * @property {string} source where the config in force comes from: that file, the home's, or `--patch`
 * @property {{ file: string, message: string }} [unreadable]
 */

/** @type {(ctx: Context) => Profile | undefined} Older hosts have none. */
const profileOf = (ctx) => ctx.get('profileContext')

/**
 * The YAML library with which the host itself edits these files. It is borrowed, so that this package need not ship one.
 * @param {Profile} profile
 * @returns {typeof import('yaml') | undefined}
 */
function hostYaml({ installAnchor }) {
  try {
    return createRequire(createRequire(installAnchor).resolve('@deepseek-ai/dsh-config-editor'))('yaml')
  } catch {
    return undefined
  }
}

/**
 * To the host, a file that does not exist is an empty list.
 * @param {string} file
 */
function readPatch(file) {
  try {
    return readFileSync(file, 'utf8')
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code === 'ENOENT') return '[]\n'
    throw error
  }
}

/**
 * @param {Context} ctx
 * @returns {Patches | undefined} nothing on older hosts
 */
function inspectPatches(ctx) {
  const profile = profileOf(ctx)
  if (!profile) return undefined
  /** @type {Patches} */
  const patches = { file: profile.patchPath, source: profile.patchPath }
  const yaml = hostYaml(profile)
  // In the host's order: a later layer's config replaces an earlier one's whole.
  for (const file of [profile.patchPath, join(profile.home, 'cordis.patch.yml')]) {
    try {
      if (yaml && findRow(yaml, parsePatch(yaml, readPatch(file)))?.has('config')) patches.source = file
    } catch (error) {
      patches.unreadable ??= { file, message: messageOf(error) }
    }
  }
  if (profile.overlays?.some((row) => Reflect.get(row, 'id') === NAME && 'config' in row)) patches.source = '--patch'
  return patches
}

module.exports = { hostYaml, inspectPatches, profileOf, readPatch }
