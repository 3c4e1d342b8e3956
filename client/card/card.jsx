// The plugin's page: its settings, and under them the last 30 days.
import React, { useCallback, useState, useSyncExternalStore } from 'react'
import { Activity } from '../activity/activity.jsx'
import { review } from './drafts.mjs'
import { Form } from './form.jsx'

/**
 * In a list of cards it has a header and starts folded. On a page of its own, the host has drawn the title.
 * @param {{ guard: import('./form.jsx').Guard, view?: string, t: Translate }} props
 */
export function Card({ guard, view, t }) {
  const { form } = guard
  const subscribe = useCallback((/** @type {() => void} */ listener) => form.subscribe(listener), [form])
  const snapshot = useSyncExternalStore(subscribe, () => form.getSnapshot())
  const { edits, invalid } = review(guard.drafts.useValue(), snapshot)
  const [open, setOpen] = useState(false)

  const body = (
    <div className="dsg-body">
      <Form guard={guard} snapshot={snapshot} t={t} />
      <Activity call={guard.call} settings={snapshot.value} t={t} />
    </div>
  )
  if (view === 'page') return <div className="dsg dsg-page">{body}</div>
  return (
    <li className="dsg dsg-card" data-open={open}>
      <button type="button" className="dsg-head" aria-expanded={open} onClick={() => setOpen(!open)}>
        <span className="dsg-text">
          <strong>{t('title')}</strong>
          <span className="dsg-faint">{t('title.hint')}</span>
        </span>
        {edits.length + invalid.length > 0 && <span className="dsg-badge">{t('unsaved')}</span>}
        <svg width="14" height="14" aria-hidden="true">
          <path d="M3 5.3l4 4 4-4" fill="none" stroke="currentColor" strokeWidth="1.2" />
        </svg>
      </button>
      {open && body}
    </li>
  )
}
