// The line under a finished turn in which the guard acted.
import React, { useEffect, useState } from 'react'
import { Incident } from '../incident.jsx'
import { useShownSession } from './sessions.mjs'
import { Shield } from './shield.jsx'
import { belongsTo, endedTurn, isDisputable, summarize } from './summary.mjs'

/** @typedef {{ guard: { call: import('../server.mjs').Call, sessions: import('./sessions.mjs').Sessions } }} ChatProps */

/** Up to this many incidents unfold with the line. With more, each has to be clicked. */
const OPENED_AT_ONCE = 3

/** @param {{ allowed: boolean, onChange(allowed: boolean): Promise<void>, t: Translate }} props */
function Dispute({ allowed, onChange, t }) {
  const [problem, setProblem] = useState('')
  const toggle = () =>
    onChange(!allowed).then(
      () => setProblem(''),
      (error) => setProblem(t('notSaved', { reason: error.message })),
    )
  return (
    <p className="dsg-dispute">
      <button type="button" className="dsg-button" onClick={toggle}>
        {t(allowed ? 'dispute.undo' : 'dispute')}
      </button>
      <span role="status" className={problem ? 'dsg-alarm' : undefined}>
        {problem || (allowed && t('dispute.done'))}
      </span>
    </p>
  )
}

/** @param {ChatProps & { sessionId: string, turn: TurnLocation, t: Translate }} props */
export function TurnLine({ guard: { call, sessions }, sessionId, turn, t }) {
  const session = useShownSession(sessions, sessionId)
  const { incidents: all, allowed } = session.useActivity()
  const [open, setOpen] = useState(false)
  useEffect(() => session.loadThrough(turn.turn), [session, turn.turn])

  const incidents = all.filter((incident) => belongsTo(incident, sessionId, turn))
  if (incidents.length === 0) return null

  /** @type {(incident: typeof all[number], index: number) => React.ReactNode} */
  function item(incident, index) {
    const sample = incident.sample ?? ''
    return (
      <Incident key={index} incident={incident} startsOpen={incidents.length <= OPENED_AT_ONCE} call={call} t={t}>
        {isDisputable(incident) && (
          <Dispute allowed={allowed.includes(sample)} onChange={(wanted) => session.allow(sample, wanted)} t={t} />
        )}
      </Incident>
    )
  }

  const ended = incidents.some((incident) => endedTurn(incident, sessionId))
  return (
    <details className="dsg dsg-line" data-ended={ended} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="dsg-fold">
        <Shield />
        <span>{summarize(incidents, sessionId, t)}</span>
      </summary>
      {open && <div className="dsg-line-body">{incidents.map(item)}</div>}
    </details>
  )
}

/** @param {Omit<Parameters<typeof TurnLine>[0], 'turn'> & { node: { location: { turn?: TurnLocation } } }} props */
export function TurnLineNode({ node: { location }, ...props }) {
  return location.turn ? <TurnLine {...props} turn={location.turn} /> : null
}

/**
 * Chat items are sorted by `anchorSeq`. This offset from the last message puts the line after the host's notice of the
 * token limit, and before its row of actions, which must stay the last item.
 */
const AFTER_MESSAGE = 0.075

/** For old hosts: one chat item for each turn that has ended, just after its last message. */
export const turnLineNode = {
  kind: 'stream-guard',
  target: 'chat',
  /** @param {{ type: string, data: { turn: number } }} event */
  match({ type, data }) {
    if (!['turn/start', 'assistant/message', 'turn/end'].includes(type)) return null
    return { id: String(data.turn), role: type === 'turn/start' ? 'start' : 'update' }
  },
  start: () => ({}),
  update: () => ({}),
  /** @param {{ key: string, id: string, matches: { event: { type: string, seq: number }, location: object }[] }} turn */
  buildViewNode({ key, id, matches }) {
    const end = matches.find(({ event }) => event.type === 'turn/end')
    if (!end) return null
    const last = matches.findLast(({ event }) => event.type === 'assistant/message') ?? end
    const place = { anchorSeq: last.event.seq + AFTER_MESSAGE, location: end.location, visibility: 'visible' }
    return { key, id, kind: 'stream-guard', target: 'chat', ...place, data: {} }
  },
}
