// @ts-nocheck
// Scripts and patch rows for `runTask` that set up what surrounds a response: a subagent, the user, a retry policy.
import { testPlugin } from './dsh.mjs'
import { replyFrom } from './model.mjs'
import { ANSWER } from './samples.mjs'

const CHILD_TASK = 'Look into the build, and report what you find.'

/** Retry policies under which the host itself gives up at once, and the guard's back-off is over at once or never. */
export const QUICK_RETRIES = { mode: 'normal', maxRetries: 0, backoff: { initialDelayMs: 1, maxDelayMs: 5 } }
export const SLOW_RETRIES = { mode: 'normal', maxRetries: 0, backoff: { initialDelayMs: 3e6, maxDelayMs: 3e6 } }

/**
 * A patch row that does `action` with `value` at the moment `when`; `plugins/faults.mjs` lists them.
 * `atMoment({ sent: 'Step 1' }, 'followup', 'Then run the tests.')` queues a message while the model is writing.
 */
export function atMoment(when, action, value, more) {
  return testPlugin('faults', { when, action, value, ...more }, `fault-${action}`)
}

/** Whether a request is that of the subagent which `withSubagent` starts. */
export const isChild = ({ user }) => user.some((text) => text.includes(CHILD_TASK))

/** All that a parent's request says about its subagent: a tool result on the old host, a later message on the new. */
export function reportIn({ history }) {
  const afterCall = history.slice(history.findIndex(({ role }) => role === 'tool'))
  return afterCall
    .filter(({ role }) => role !== 'assistant')
    .map(({ text }) => text)
    .join('\n')
}

/**
 * A script in which the model hands the task to a subagent, which follows the script `child`. Once that has reported,
 * the parent follows the script `parent`. On the new host the two run side by side, so replies go by content.
 */
export function withSubagent(child, parent = [ANSWER]) {
  const asked = { child: 0, parent: 0 }
  return (request) => {
    if (isChild(request)) return replyFrom(child, request, asked.child++)
    if (request.tool.length === 0) return delegation(request)
    const id = request.tool[0].match(/^started subagent (\S+)/)?.[1]
    if (id && !request.user.some((text) => text.includes(id))) return 'The subagent is at work. I am waiting for it.'
    return replyFrom(parent, request, asked.parent++)
  }
}

function delegation({ body }) {
  const tool = body.tools.find((it) => (it.function ?? it).name === 'subagent')
  const wait = JSON.stringify(tool).includes('"run_in_background"') && { run_in_background: false }
  return { calls: [{ name: 'subagent', arguments: { description: 'Find the cause', prompt: CHILD_TASK, ...wait } }] }
}
