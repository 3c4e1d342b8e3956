// Incidents by day and kind, as stacked bars.
import React from 'react'
import { byKind } from './counts.mjs'

/** @import { CountsByRule } from '../../plugin/incidents/types.js' */

/** @type {(kinds: ReturnType<typeof byKind>['kinds'], t: Translate) => string} */
export const listKinds = (kinds, t) =>
  kinds.map(({ kind, count }) => `${t(`kind.${kind}`)} ${count.toLocaleString(t('tag'))}`).join(' · ')

/** @param {{ days: CountsByRule[], midnights: number[], t: Translate }} props */
export function Chart({ days, midnights, t }) {
  const dates = new Intl.DateTimeFormat(t('tag'), { month: 'short', day: 'numeric' })
  const bars = days.map((day, index) => ({ date: dates.format(midnights[index]), ...byKind(day) }))
  const highest = Math.max(...bars.map(({ total }) => total))

  /** @param {typeof bars[number]} bar */
  function column({ date, kinds, total }) {
    if (total === 0) return <div key={date} title={date} />
    const label = `${date}: ${listKinds(kinds, t)}`
    return (
      <div key={date} role="img" aria-label={label} title={label}>
        {kinds.map(({ kind, count }) => (
          <i key={kind} data-kind={kind} style={{ height: `${(100 * count) / highest}%` }} />
        ))}
      </div>
    )
  }

  return (
    <figure className="dsg-chart">
      <figcaption className="dsg-legend">
        {byKind(...days).kinds.map((entry) => (
          <span key={entry.kind}>
            <i data-kind={entry.kind} /> {listKinds([entry], t)}
          </span>
        ))}
      </figcaption>
      <span className="dsg-note">{highest.toLocaleString(t('tag'))}</span>
      <div className="dsg-bars">{bars.map(column)}</div>
      <div className="dsg-axis dsg-note">
        <span>{bars[0].date}</span>
        <span>{t('today')}</span>
      </div>
    </figure>
  )
}
