// The last 30 days of the incident log: by day, by model, and one by one.
import React, { useCallback, useState } from 'react'
import { Incident } from '../incident.jsx'
import { useAnswer } from '../state.mjs'
import { counted } from '../words/index.mjs'
import { Chart, listKinds } from './chart.jsx'
import { byKind, lastMidnights } from './counts.mjs'

/** @import { Overview } from '../../plugin/incidents/types.js' */
/** @import { Call } from '../server.mjs' */

const FIRST_LISTED = 8

/** @param {{ models: Overview['models'], t: Translate }} props */
function Models({ models, t }) {
  const rows = Object.entries(models).map(([model, counts]) => ({ model, ...byKind(counts) }))
  return (
    <table className="dsg-models">
      <tbody>
        {rows
          .sort((a, b) => b.total - a.total)
          .map(({ model, kinds, total }) => (
            <tr key={model}>
              <th scope="row">
                {model || t('unknownModel')}
                <span className="dsg-note">{listKinds(kinds, t)}</span>
              </th>
              <td>{total.toLocaleString(t('tag'))}</td>
            </tr>
          ))}
      </tbody>
    </table>
  )
}

/** @param {{ latest: Overview['latest'], call: Call, t: Translate }} props */
function Latest({ latest, call, t }) {
  const [showsAll, setShowsAll] = useState(false)
  const times = new Intl.DateTimeFormat(t('tag'), {
    month: 'short',
    day: 'numeric',
    hour: 'numeric',
    minute: 'numeric',
  })
  /** @type {(incident: typeof latest[number], index: number) => React.ReactNode} */
  const item = (incident, index) => (
    <Incident
      key={`${incident.time} ${index}`}
      incident={incident}
      aside={times.format(Date.parse(incident.time) || 0)}
      call={call}
      t={t}
    >
      <p>{[incident.model, incident.session].filter(Boolean).join(' · ')}</p>
    </Incident>
  )
  return (
    <div className="dsg-latest">
      {latest.slice(0, showsAll ? undefined : FIRST_LISTED).map(item)}
      {latest.length > FIRST_LISTED && (
        <button type="button" className="dsg-button" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? t('showFewer') : t('showLatest', { count: latest.length })}
        </button>
      )}
    </div>
  )
}

/** @param {{ call: Call, settings?: { enabled?: boolean, incidentLog?: boolean }, t: Translate }} props */
export function Activity({ call, settings, t }) {
  const [midnights, setMidnights] = useState(lastMidnights)
  const { value, error } = useAnswer(
    useCallback(async () => ({ midnights, ...(await call('overview', { midnights })) }), [call, midnights]),
  )
  const total = value ? byKind(...value.days).total : 0

  function notice() {
    if (settings?.incidentLog === false) return t('activity.logOff')
    if (!value || total > 0) return undefined
    return t(settings?.enabled === false ? 'activity.guardOff' : 'activity.empty')
  }

  return (
    <section className="dsg-activity" aria-label={t('activity')}>
      <header>
        <h3>{t('activity')}</h3>
        <span className="dsg-faint">{value && counted(t, 'activity.total', total)}</span>
        <button type="button" className="dsg-button" onClick={() => setMidnights(lastMidnights())}>
          {t('refresh')}
        </button>
      </header>
      {error && <p className="dsg-problem">{t('unreachable', { reason: error.message })}</p>}
      {value?.log.unwritten && <p className="dsg-problem">{t('activity.unwritten', value.log.unwritten)}</p>}
      {notice() && <p className="dsg-empty">{notice()}</p>}
      {value && total > 0 && (
        <>
          <Chart days={value.days} midnights={value.midnights} t={t} />
          <h4>{t('activity.models')}</h4>
          <Models models={value.models} t={t} />
          <h4>{t('activity.latest')}</h4>
          <Latest latest={value.latest} call={call} t={t} />
        </>
      )}
      {value && <p className="dsg-note">{t('activity.file', value.log)}</p>}
    </section>
  )
}
