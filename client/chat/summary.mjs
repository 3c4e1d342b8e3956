// Which incidents belong to a turn, and the few words that sum them up.
import { actionOf, kindOf } from '../../plugin/incidents/vocabulary.js'
import { counted, isKnown } from '../words/index.mjs'

/** @import { Listed } from '../../plugin/incidents/types.js' */

/** The actions that leave the user without a finished answer. They are listed first. */
const ENDINGS = ['stopped', 'unfinished']

/**
 * An incident's `turn` is a turn of the session that the user types in. A subagent's own chat cannot use it, and older
 * lines lack it, so those are placed by their time.
 * @type {(incident: Listed, session: string, location: TurnLocation) => boolean}
 */
export function belongsTo({ turn, root, time }, session, location) {
  if (typeof turn === 'number' && (root ?? session) === session) return turn === location.turn
  const at = Date.parse(time)
  return at >= (location.start?.time ?? Number.NaN) && at <= (location.end?.time ?? Number.NaN)
}

/**
 * Whether the incident ended this session's own turn. When a subagent is stopped, its parent's turn goes on.
 * @type {(incident: Listed, session: string) => boolean}
 */
export const endedTurn = (incident, session) => ENDINGS.includes(actionOf(incident)) && incident.session === session

/**
 * Whether the user may say "This was not a loop". Only the loop rules for text and reasoning heed that.
 * @param {Listed} incident
 */
export function isDisputable({ rule, action, sample }) {
  return Boolean(sample) && kindOf(rule) === 'loop' && action !== 'passed'
}

/** @type {(incident: Listed, session: string) => string} */
function deedOf(incident, session) {
  const action = actionOf(incident)
  if (ENDINGS.includes(action) && !endedTurn(incident, session)) return 'subagentEnded'
  if (action === 'resumed') return 'cut'
  return action === 'continued' && kindOf(incident.rule) !== 'unfinished' ? 'lostCall' : action
}

/** @type {(incidents: Listed[], session: string, t: Translate) => string} */
export function summarize(incidents, session, t) {
  /** @type {Map<string, number>} */
  const counts = new Map()
  for (const deed of incidents.map((incident) => deedOf(incident, session)))
    counts.set(deed, (counts.get(deed) ?? 0) + 1)
  const endingsFirst = [...counts].sort(([a], [b]) => Number(ENDINGS.includes(b)) - Number(ENDINGS.includes(a)))
  const deeds = endingsFirst.map(([deed, count]) =>
    isKnown(`did.${deed}`) ? counted(t, `did.${deed}`, count) : `${deed} × ${count}`,
  )
  return t('did', { deeds: deeds.join(' · ') })
}
