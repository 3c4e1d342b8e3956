// A plugin for the headless host: a user who stays after the first task. The host exits once they have finished.
import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'

export const inject = ['commands', 'goals']

export const userMessage = (text) => ({
  id: randomUUID(),
  role: 'user',
  content: [{ type: 'text', text }],
  source: { kind: 'user' },
})

/**
 * Takes the `steps` in order, each when the agent has come to rest:
 * - `'text'` sends a message, and `'/compact'` enters a slash command
 * - `{ goal, rounds }` sets a goal with that many rounds at most, and waits until no further round will start
 */
export function apply(ctx, { steps }) {
  async function take(agent, step) {
    if (step.goal) return pursue(agent, step)
    if (!step.startsWith('/')) return agent.followup(userMessage(step))
    const done = await ctx.commands.execute(agent, step, [], new AbortController().signal)
    if (!done) throw new Error(`This host has no command ${step}`)
  }

  async function pursue(agent, { goal: objective, rounds: maxGoalRounds = 10 }) {
    ctx.goals.create(agent, { objective, maxGoalRounds })
    const isRunning = (goal) => goal?.phase === 'active' && goal.activation === 'armed'
    while (isRunning(ctx.goals.get(agent))) await sleep(20)
  }

  let turnHasEnded = false
  ctx.on('session/event', (_, { type }) => {
    turnHasEnded ||= type === 'turn/end'
  })
  // The headless host exits when `whenIdle` resolves after the task, so the steps are taken inside that call.
  const stopWaiting = ctx.on('agent/created', ({ agent }) => {
    stopWaiting()
    const whenIdle = agent.whenIdle.bind(agent)
    agent.whenIdle = async () => {
      await whenIdle()
      if (!turnHasEnded) return
      agent.whenIdle = whenIdle
      for (const step of steps) {
        await take(agent, step)
        await whenIdle()
      }
    }
  })
}
