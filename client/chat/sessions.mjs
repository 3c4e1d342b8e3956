// What the guard did in each session that is on screen. All the lines of a session share one request.
import { useEffect, useMemo } from 'react'
import { createStore } from '../state.mjs'

/** @import { Listed } from '../../plugin/incidents/types.js' */
/** @typedef {{ incidents: Listed[], allowed: string[], answer?: string }} Activity `answer` is that of /guard */
/** @typedef {ReturnType<typeof createSessions>} Sessions */

/**
 * @param {import('../server.mjs').Call} call
 * @param {string} id
 */
function createSession(call, id) {
  const store = createStore(/** @type {Activity} */ ({ incidents: [], allowed: [] }))
  /** @param {Partial<Activity>} change */
  const update = (change) => store.set({ ...store.get(), ...change })
  let requests = Promise.resolve()
  let isQueued = false
  let latestTurn = Number.NEGATIVE_INFINITY

  async function load() {
    isQueued = false
    try {
      update(await call('session', { session: id }))
    } catch {
      // The chat shows no error for this, since /guard reports it. The next turn asks again.
    }
  }

  function refresh() {
    if (!isQueued) requests = requests.then(load)
    isQueued = true
  }

  return {
    watchers: 0,
    useActivity: store.useValue,
    update,
    refresh,
    /** @param {number} turn one that has ended, whose incidents may not have been loaded yet */
    loadThrough(turn) {
      if (turn > latestTurn) refresh()
      latestTurn = Math.max(latestTurn, turn)
    },
    /** @type {(sample: string, allowed: boolean) => Promise<void>} */
    allow: async (sample, allowed) => update({ allowed: await call('allow', { session: id, sample, allowed }) }),
  }
}

/** @param {import('../server.mjs').Call} call */
export function createSessions(call) {
  /** @type {Map<string, ReturnType<typeof createSession>>} */
  const shown = new Map()
  return {
    /** @param {string} id */
    open(id) {
      const session = shown.get(id) ?? createSession(call, id)
      shown.set(id, session)
      return session
    },
    /**
     * Returns what ends the watch. A session is forgotten when nothing watches it.
     * @type {(id: string, session: ReturnType<typeof createSession>) => () => void}
     */
    watch(id, session) {
      session.watchers++
      shown.set(id, session)
      return () => {
        if (--session.watchers === 0) shown.delete(id)
      }
    },
    /** @type {(id: string, answer: string) => void} */
    answered: (id, answer) => shown.get(id)?.update({ answer }),
    refreshAll() {
      for (const session of shown.values()) session.refresh()
    },
  }
}

/**
 * @param {Sessions} sessions
 * @param {string} id
 */
export function useShownSession(sessions, id) {
  const session = useMemo(() => sessions.open(id), [sessions, id])
  useEffect(() => sessions.watch(id, session), [sessions, id, session])
  return session
}
