// Knows in which sessions the guard is retrying a failed request. The host's chat shows only the host's own retries.

/** @typedef {{ code: string, attempt?: number, attempts?: number, waitMs: number }} Retry */

/** After either of these, the step that failed is over. */
const ENDINGS = ['step/end', 'turn/end']

/**
 * @param {import('@deepseek-ai/cordis').Context} ctx
 * @param {import('../incidents.js').IncidentLog} incidents
 * @returns {(session: string) => Retry | null} `waitMs` is what is left of the back-off
 */
function watchRetries(ctx, incidents) {
  /** @type {Map<string, Omit<Retry, 'waitMs'> & { due: number }>} */
  const retries = new Map()

  ctx.effect(() =>
    incidents.onRecord(({ session, rule, action, attempt, attempts, delayMs = 0 }) => {
      if (action !== 'retried') return
      retries.set(session, { code: rule.replace(/^error:/, ''), attempt, attempts, due: Date.now() + delayMs })
    }),
  )
  const onEvent = /** @type {(name: string, listener: (session: any, event: { type: string }) => void) => void} */ (
    ctx.on.bind(ctx)
  )
  onEvent('session/event', (session, event) => {
    if (retries.size > 0 && ENDINGS.includes(event.type)) retries.delete(session.header.id)
  })

  return (session) => {
    const found = retries.get(session)
    if (!found) return null
    const { due, ...retry } = found
    return { ...retry, waitMs: Math.max(0, due - Date.now()) }
  }
}

module.exports = { watchRetries }
