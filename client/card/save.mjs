// Stores the card's edits. On new hosts the plugin writes the file itself, because the host would drop its comments.
import { Refusal } from '../server.mjs'
import { same } from './drafts.mjs'
import { valueAt } from './fields.mjs'
import { obstacleIn } from './health.jsx'

/** @import { Call } from '../server.mjs' */

/** How long the card waits for the host to show it the values that it has just saved. */
const ECHO_MS = 5000

/**
 * Old hosts write one top-level key at a time, keep the comments in their file, and report nothing.
 * @type {(form: SettingsForm, edits: SettingsEdit[]) => Promise<void>}
 */
async function saveByKey(form, edits) {
  for (const { path, value } of edits) {
    const [key, member] = path
    const stored = valueAt(form.getSnapshot().user, [key])
    const whole = member ? JSON.parse(JSON.stringify({ ...stored, [member]: value })) : value
    await (whole === undefined || same(whole, {}) ? form.unset(key) : form.set(key, whole))
  }
}

/** @type {(form: SettingsForm, edits: SettingsEdit[]) => Promise<boolean>} Resolves to whether the host took them. */
async function saveThroughHost(form, edits) {
  const operations = edits.map((edit) => ({ ...edit, op: /** @type {'set'} */ ('value' in edit ? 'set' : 'unset') }))
  const took = form.mutate ? await form.mutate(operations) : await saveByKey(form, edits)
  return took ?? edits.every(({ path, value }) => same(valueAt(form.getSnapshot().user, path), value))
}

/** @type {(form: SettingsForm, before: SettingsSnapshot) => Promise<void>} */
function echoed(form, before) {
  return new Promise((resolve) => {
    const timer = setTimeout(finish, ECHO_MS)
    const unsubscribe = form.subscribe(check)
    function check() {
      if (!same(form.getSnapshot().user, before.user)) finish()
    }
    function finish() {
      clearTimeout(timer)
      unsubscribe()
      resolve()
    }
    check()
  })
}

/**
 * @param {{ form: SettingsForm, call: Call }} guard
 * @param {SettingsEdit[]} edits
 * @param {Translate} t
 * @returns {Promise<string | undefined>} why they were not saved
 */
export async function save({ form, call }, edits, t) {
  // No answer means that DSH has stopped, or does not carry our calls. In that case the host itself can still save.
  const health = await call('health').catch(() => undefined)
  try {
    if (health?.patches) {
      const obstacle = obstacleIn(health, t)
      if (obstacle) return t('notSaved', { reason: obstacle })
      const before = form.getSnapshot()
      await call('save', {
        edits: edits.map(({ path, value }) => ({ path, value: value ?? valueAt(before.base, path) })),
      })
      return void (await echoed(form, before))
    }
    if (await saveThroughHost(form, edits)) return undefined
    return health?.storeFile ? t('failed.refused', { file: health.storeFile }) : t('failed')
  } catch (error) {
    return error instanceof Refusal ? t('notSaved', { reason: error.message }) : t('failed')
  }
}
