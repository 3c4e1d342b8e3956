// Reads the report of one response: what was found in it, and whether the model was left without finishing.
const { DsmlSanitizer } = require('../../lib/classes.js')

/** @import { Settings } from '../config.js' */
/** @import { Action } from '../incidents.js' */
/** @import { Examined } from '../stream/blocks.js' */
/** @import { Report } from '../stream/response.js' */

/**
 * @typedef {{ kind?: string, rule: string, action: Action, sample?: string, removed?: string }} Finding
 * @typedef {Finding & { block: Examined }} BlockFinding
 */

/**
 * @param {Report} report
 * @param {Settings} settings
 */
function readReport(report, settings) {
  /** @type {(done: boolean, action: Action) => Action} */
  const actionIf = (done, action) => (settings.mode === 'observe' ? 'observed' : done ? action : 'passed')
  /** @type {BlockFinding[]} Each with what was done to the text. */
  const findings = []
  /** @type {BlockFinding | undefined} */
  let cutShort
  /** @type {BlockFinding | undefined} */
  let lostCall
  for (const block of report.blocks) {
    const { kind, loop, finished } = block
    if (finished.leak !== 'none') {
      const action = actionIf(settings.dsml.sanitize, 'removed')
      findings.push({ block, kind, rule: `dsml:${finished.leak}`, action, removed: finished.removed })
      if (isLostCall(block, report, settings)) lostCall = findings.at(-1)
    }
    if (loop) {
      const action = actionIf(block.trimmed, 'cut')
      findings.push({ block, kind, rule: loop.rule, action, sample: loop.sample, removed: block.repeated })
      if (block.trimmed && isLeftUnfinished(block, report)) cutShort = findings.at(-1)
    }
  }
  const hasOutput = report.answer !== '' || report.hasCall
  const isHealthy = hasOutput && !lostCall && !report.blocks.some(({ trimmed }) => trimmed)
  return { findings, cutShort, lostCall, isHealthy }
}

/**
 * A loop that showed only at the end of its block may have been followed by a call or an answer.
 * @type {(block: Examined, report: Report) => boolean}
 */
function isLeftUnfinished({ kind }, { ending, answer, hasCall }) {
  return ending === 'cut' || (!hasCall && (kind === 'text' || !answer))
}

/**
 * Whether the block's leak stood for a tool call that will not run.
 * @type {(block: Examined, report: Report, settings: Settings) => boolean}
 */
function isLostCall({ raw, finished: { leak, removed } }, report, { dsml }) {
  if (report.hasCall) return false
  if (leak === 'invoke-block' || leak === 'truncated') return true
  const answer = dsml.sanitize ? report.answer : withoutMarkup(report.answer)
  if (!answer || /[:：][*_]*$/.test(answer)) return true
  // A tag at the very end is the remains of a call. A control token, or a tag in mid-answer, is not.
  const endsInTag = leak === 'tail-close' || (removed.includes('DSML') && raw.trimEnd().endsWith(removed.trimEnd()))
  return endsInTag && answer.length < dsml.tailCloseMinChars
}

/** @param {string} text */
function withoutMarkup(text) {
  const sanitizer = new DsmlSanitizer()
  return (sanitizer.push(text) + sanitizer.finish().tail).trim()
}

module.exports = { readReport }
