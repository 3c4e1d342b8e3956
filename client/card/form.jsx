// The settings. Nothing is stored before Apply, which stays in view while there is something to apply.
import React, { useEffect, useState } from 'react'
import { ALL_DEFAULTS, review } from './drafts.mjs'
import { ADVANCED, FIELDS, HANDLED, LOOP_SWITCHES, MAIN, toText, valueAt } from './fields.mjs'
import { Health } from './health.jsx'
import { Row } from './row.jsx'
import { save } from './save.mjs'

/** @import { Field } from './fields.mjs' */
/**
 * @typedef {{ call: import('../server.mjs').Call, form: SettingsForm,
 *   drafts: ReturnType<typeof import('./drafts.mjs').createDrafts> }} Guard
 */

/** @param {string[]} names */
const fieldsNamed = (names) => names.flatMap((name) => FIELDS.filter((field) => field.name === name))

/** The last two also govern unfinished replies and broken calls, so they have an effect with `dsml.enabled` off. */
const INDEPENDENT = ['enabled', 'autoContinue', 'maxConsecutive']

/** @param {Field} field */
const dependsOnDsml = ({ path: [section, key] }) => section === 'dsml' && !INDEPENDENT.includes(key)

/** How long the bar with Apply stays in view after a save, to say so. */
const LINGER_MS = 4000

/** @param {{ guard: Guard, snapshot: SettingsSnapshot, onEdit(): void, t: Translate }} props */
function Rows({ guard, snapshot, onEdit, t }) {
  const drafts = guard.drafts.useValue()
  const { edits, invalid } = review(drafts, snapshot)

  /** @type {(field: Field) => string} */
  function textOf({ name, path }) {
    return drafts[name] ?? toText(valueAt(drafts[name] === null ? snapshot.base : snapshot.value, path))
  }
  /** @type {(names: string[]) => boolean} */
  const isUnsaved = (names) => edits.some(({ path }) => names.includes(path.join('.')))
  /** @type {(names: string[], text: string) => void} */
  function edit(names, text) {
    guard.drafts.set({ ...guard.drafts.get(), ...Object.fromEntries(names.map((name) => [name, text])) })
    onEdit()
  }

  const dsmlIsOff = fieldsNamed(['dsml.enabled']).map(textOf).includes('false')

  /** @param {Field} field */
  const row = (field) => (
    <Row
      key={field.name}
      field={field}
      text={textOf(field)}
      fallback={toText(valueAt(snapshot.base, field.path))}
      note={dsmlIsOff && dependsOnDsml(field) ? t('needsDsml') : undefined}
      unsaved={isUnsaved([field.name])}
      invalid={invalid.includes(field.name)}
      onEdit={(text) => edit([field.name], text)}
      t={t}
    />
  )

  return (
    <fieldset disabled={!snapshot.writable}>
      {fieldsNamed(MAIN).map(row)}
      <h4>{t('handled')}</h4>
      <div className="dsg-columns">
        <Row
          field={{ name: 'loops', type: 'boolean' }}
          text={`${fieldsNamed(LOOP_SWITCHES).map(textOf).includes('true')}`}
          unsaved={isUnsaved(LOOP_SWITCHES)}
          onEdit={(text) => edit(LOOP_SWITCHES, text)}
          t={t}
        />
        {fieldsNamed(HANDLED).map(row)}
      </div>
      <details className="dsg-advanced">
        <summary className="dsg-fold">{t('advanced')}</summary>
        {ADVANCED.map(({ group, fields }) => (
          <div key={group}>
            <h4>{t(`group.${group}`)}</h4>
            {fields.map(row)}
          </div>
        ))}
      </details>
    </fieldset>
  )
}

/** @param {{ guard: Guard, snapshot: SettingsSnapshot, t: Translate }} props */
export function Form({ guard, snapshot, t }) {
  const drafts = guard.drafts.useValue()
  const [progress, setProgress] = useState(
    /** @type {{ saving?: true, saved?: true, lingers?: true, failure?: string }} */ ({}),
  )
  const [attempts, setAttempts] = useState(0)
  const { edits, invalid } = review(drafts, snapshot)
  const isPending = edits.length + invalid.length > 0
  const canApply = edits.length > 0 && invalid.length === 0 && !progress.saving

  useEffect(() => {
    if (!progress.lingers) return
    const timer = setTimeout(() => setProgress({ saved: true }), LINGER_MS)
    return () => clearTimeout(timer)
  }, [progress])

  /** @param {React.FormEvent} event */
  async function apply(event) {
    event.preventDefault()
    if (!canApply) return
    setProgress({ saving: true })
    const failure = await save(guard, edits, t)
    // What was typed in the meantime stays a draft.
    const later = Object.entries(guard.drafts.get()).filter(([name, text]) => drafts[name] !== text)
    if (!failure) guard.drafts.set(Object.fromEntries(later))
    setProgress(failure ? { failure } : { saved: true, lingers: true })
    setAttempts(attempts + 1)
  }

  const forgetOutcome = () => setProgress(({ saving }) => ({ saving }))
  /** @param {import('./drafts.mjs').Drafts} next */
  function replaceDrafts(next) {
    guard.drafts.set(next)
    forgetOutcome()
  }

  function status() {
    if (!snapshot.writable) return t('readOnly')
    if (invalid.length > 0) return t('invalid', { fields: invalid.map((name) => t(name)).join(', ') })
    if (progress.saving) return t('saving')
    if (progress.failure) return progress.failure
    if (drafts === ALL_DEFAULTS) return t(isPending ? 'restoring' : 'restored')
    if (isPending) return t('pending')
    return progress.saved ? t('saved') : ''
  }

  const health = <Health call={guard.call} snapshot={snapshot} attempts={attempts} t={t} />
  if (snapshot.status !== 'ready') {
    return (
      <div>
        {health}
        {snapshot.status !== 'loading' && <p className="dsg-problem">{t('unavailable')}</p>}
      </div>
    )
  }
  // Apply is never `disabled`, which would drop the keyboard's focus.
  return (
    <form onSubmit={apply}>
      {health}
      <Rows guard={guard} snapshot={snapshot} onEdit={forgetOutcome} t={t} />
      <fieldset
        className="dsg-foot"
        data-sticky={isPending || progress.saving || progress.lingers}
        disabled={!snapshot.writable}
      >
        <span role="status" className={invalid.length > 0 || progress.failure ? 'dsg-alarm' : undefined}>
          {status()}
        </span>
        <button type="button" className="dsg-button" onClick={() => replaceDrafts(isPending ? {} : ALL_DEFAULTS)}>
          {t(isPending ? 'discard' : 'restore')}
        </button>
        <button type="submit" className="dsg-button" aria-disabled={!canApply}>
          {t('apply')}
        </button>
      </fieldset>
    </form>
  )
}
