// Says what keeps the guard from running or the settings from taking effect, and in which file.
import React, { useCallback } from 'react'
import { describeFault } from '../../plugin/settings/faults.js'
import { useAnswer } from '../state.mjs'

/** @typedef {ReturnType<import('../../plugin/web/index.js').Calls['health']>} Health */

/** @type {(health: Health, t: Translate) => string | undefined} Why an edit cannot take effect, if it cannot. */
export function obstacleIn({ patches }, t) {
  if (patches?.unreadable) return t('health.unreadable', patches.unreadable)
  if (!patches || patches.source === patches.file) return undefined
  return t(patches.source === '--patch' ? 'health.overlay' : 'health.home', patches)
}

/** @type {(health: Health, t: Translate) => string[]} */
function problemsIn(health, t) {
  const problems = [
    health.binary && t('health.binary', { reason: health.binary }),
    ...health.faults.map((fault) => describeFault(fault, t('tag') === 'zh' ? 'zh' : 'en')),
    obstacleIn(health, t),
  ]
  return problems.filter((problem) => typeof problem === 'string')
}

/**
 * @param {{ call: import('../server.mjs').Call, snapshot: SettingsSnapshot, attempts: number, t: Translate }} props it
 *   asks again when the settings have changed, and after each attempt to save
 */
export function Health({ call, snapshot, attempts, t }) {
  // biome-ignore lint/correctness/useExhaustiveDependencies: the last two say when to ask again
  const { value } = useAnswer(useCallback(() => call('health'), [call, snapshot, attempts]))
  return (value ? problemsIn(value, t) : []).map((problem) => (
    <p key={problem} className="dsg-problem" role="alert">
      {problem}
    </p>
  ))
}
