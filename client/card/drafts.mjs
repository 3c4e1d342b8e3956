// What the user has changed on the card and not yet applied.
import { createStore } from '../state.mjs'
import { FIELDS, parse, valueAt } from './fields.mjs'

/** @typedef {Record<string, string | null>} Drafts The text of each changed control. Null asks for the default. */

/** @type {(a: unknown, b: unknown) => boolean} */
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b)

/** @type {Drafts} */
export const ALL_DEFAULTS = Object.fromEntries(FIELDS.map(({ name }) => [name, null]))

/**
 * The edits that the drafts ask for, and the fields that cannot be applied. A value that is blank, or equal to the one
 * that it would inherit (`base`), is unset, so that it follows the lower layers and later defaults again.
 * @param {Drafts} drafts
 * @param {SettingsSnapshot} snapshot
 */
export function review(drafts, { value: current, base, user }) {
  /** @type {SettingsEdit[]} */
  const edits = []
  /** @type {string[]} */
  const invalid = []
  for (const field of FIELDS.filter(({ name }) => name in drafts)) {
    const { name, path } = field
    const draft = drafts[name]
    const value = (draft === null ? undefined : parse(field, draft)) ?? valueAt(base, path)
    // A stored value that is not allowed is not in force, and can still be replaced.
    const stored = valueAt(user, path)
    const replacesStored = stored !== undefined && (draft === null || !same(stored, value))
    if (Number.isNaN(value)) invalid.push(name)
    else if (replacesStored || !same(value, valueAt(current, path))) {
      edits.push(same(value, valueAt(base, path)) ? { path } : { path, value })
    }
  }
  return { edits, invalid }
}

/**
 * Drafts outlive the card, so that leaving its page loses nothing. The browser asks before a reload would.
 * @param {import('@deepseek-ai/cordis').Context} ctx
 * @param {SettingsForm} form
 */
export function createDrafts(ctx, form) {
  const drafts = createStore(/** @type {Drafts} */ ({}))
  /** @param {Event} event */
  function askFirst(event) {
    if (review(drafts.get(), form.getSnapshot()).edits.length > 0) event.preventDefault()
  }
  // The desktop app would refuse to quit, and show no question.
  if (!navigator.userAgent.includes('Electron')) {
    ctx.effect(() => {
      window.addEventListener('beforeunload', askFirst)
      return () => window.removeEventListener('beforeunload', askFirst)
    })
  }
  return drafts
}
