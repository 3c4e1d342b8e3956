// The line above the input: a retry that is under way, or the answer to /guard while the session has no chat yet.
import React, { useEffect, useState } from 'react'
import { useShownSession } from './sessions.mjs'
import { Shield } from './shield.jsx'

/** @import { Retry } from '../../plugin/web/retries.js' */
/** @import { Call } from '../server.mjs' */

/** A plugin cannot push to the page, so the page polls. That is cheap: only during a turn, and answered from memory. */
const POLL_MS = 1000

/** @param {{ sessionId: string, call: Call, t: Translate }} props */
function RetryNotice({ sessionId, call, t }) {
  const [retry, setRetry] = useState(/** @type {Retry | null} */ (null))
  useEffect(() => {
    let watching = true
    async function watch() {
      while (watching) {
        await new Promise((resolve) => setTimeout(resolve, POLL_MS))
        if (!watching || document.hidden) continue
        const latest = await call('retry', { session: sessionId }).catch(() => null)
        if (watching) setRetry(latest)
      }
    }
    watch()
    return () => {
      watching = false
    }
  }, [call, sessionId])

  if (!retry) return null
  const { code, attempt, attempts, waitMs } = retry
  return (
    <p className="dsg dsg-dock dsg-retry" role="status">
      <Shield />
      <span>
        {t('retry', { code, attempt, attempts })}{' '}
        {/* A screen reader is told of each attempt, and not of each second. */}
        {waitMs > 0 && <span aria-hidden="true">{t('retry.wait', { seconds: Math.ceil(waitMs / 1000) })}</span>}
      </span>
    </p>
  )
}

/** @param {import('./turn-line.jsx').ChatProps & { sessionId: string, useSession: UseSession, t: Translate }} props */
export function Dock({ guard: { call, sessions }, sessionId, useSession, t }) {
  const running = useSession((session) => session.running)
  const blank = useSession((session) => session.blank)
  const { answer } = useShownSession(sessions, sessionId).useActivity()
  if (running) return <RetryNotice key={sessionId} sessionId={sessionId} call={call} t={t} />
  // Until a session's first message the host shows no chat, and so no answer to a command.
  if (!blank || !answer) return null
  return (
    <p className="dsg dsg-dock" role="status">
      <Shield />
      <span>{answer}</span>
    </p>
  )
}
