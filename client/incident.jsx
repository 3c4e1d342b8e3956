// One incident, in the chat or on the plugin's page. It opens to say why, and to show the text, always as text.
import React, { useCallback, useState } from 'react'
import { actionOf, familyOf, wasLeftInPlace } from '../plugin/incidents/vocabulary.js'
import { useAnswer } from './state.mjs'
import { counted, isKnown } from './words/index.mjs'

/** @import { Listed } from '../plugin/incidents/types.js' */
/** @import { Call } from './server.mjs' */

/** @param {{ incident: Listed, call: Call, t: Translate }} props */
function RemovedText({ incident, call, t }) {
  const { time, session, rule, removedChars } = incident
  const { value: text, error } = useAnswer(
    useCallback(() => call('text', { time, session, rule, removedChars }), [call, time, session, rule, removedChars]),
  )
  const fate = wasLeftInPlace(incident) ? 'found' : incident.action
  const label = counted(t, isKnown(`text.${fate}`) ? `text.${fate}` : 'text.removed', removedChars)
  return (
    <>
      <p>{label}</p>
      {error && <p className="dsg-alarm">{t('unreachable', { reason: error.message })}</p>}
      {text === null && <p>{t('text.gone')}</p>}
      {text && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        <pre tabIndex={0}>{text}</pre>
      )}
      {text && text.length < removedChars && <p>{counted(t, 'text.more', removedChars - text.length)}</p>}
    </>
  )
}

/** @type {(incident: Listed, t: Translate) => { title: string, why?: string }} */
function explain({ rule }, t) {
  const key = [`rule.${rule}`, `rule.${familyOf(rule)}`].find(isKnown)
  if (!key) return { title: rule }
  const detail = rule.slice(familyOf(rule).length + 1)
  return { title: t(key, { detail }), why: t(`${key}.hint`, { detail }) }
}

/**
 * @param {{ incident: Listed, startsOpen?: boolean, aside?: string, call: Call, t: Translate,
 *   children?: React.ReactNode }} props `children` are offered under the text
 */
export function Incident({ incident, startsOpen = false, aside, call, t, children }) {
  const [open, setOpen] = useState(startsOpen)
  const { rule, kind, root, sample, attempt, attempts, removedChars } = incident
  const action = actionOf(incident)
  const { title, why } = explain(incident, t)
  const facts = [
    isKnown(`action.${action}`) ? t(`action.${action}`) : action,
    attempt && attempts && `${attempt}/${attempts}`,
    kind === 'reasoning' && t('inReasoning'),
    root && t('inSubagent'),
  ]
  return (
    <details className="dsg-incident" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="dsg-fold">
        <span>
          <b>{title}</b> {facts.filter(Boolean).join(' · ')}
        </span>
        {aside && <span className="dsg-aside">{aside}</span>}
      </summary>
      {open && (
        <div className="dsg-incident-body">
          <p>
            {why} <code>{rule}</code>
          </p>
          {sample && !removedChars && <pre>{sample}</pre>}
          {removedChars > 0 && <RemovedText incident={incident} call={call} t={t} />}
          {children}
        </div>
      )}
    </details>
  )
}
