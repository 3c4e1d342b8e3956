// A DSH plugin for tests: does from inside the host what a user or another plugin could do at the worst moment.
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { userMessage } from './user.mjs'

export const inject = ['agents', 'loader']

const ACTIONS = {
  nothing() {},
  stop: (_, agent) => agent.cancel({ kind: 'user' }),
  steer: (_, agent, text) => agent.steer(userMessage(text)),
  followup: (_, agent, text) => agent.followup(userMessage(text)),
  reconfigure: (ctx, _, values) => ctx.get('settings').update('stream-guard', values),
  async reload(ctx) {
    await ACTIONS.unload(ctx)
    await guardEntry(ctx).update({ disabled: false })
  },
  unload: (ctx) => guardEntry(ctx).update({ disabled: true }),
  breakAddon() {
    const profile = createRequire(join(process.env.DSH_HOME, 'profiles', 'headless', 'package.json'))
    const addon = profile(join(profile.resolve('dsh-stream-guard'), '..', 'lib', 'native.js')).native()
    addon.push = () => {
      throw new Error('scripted native fault')
    }
  },
}

const guardEntry = (ctx) => [...ctx.loader.entries()].find(({ options }) => options.id === 'stream-guard')

/**
 * Does `action` with `value` at the moment `when`, once or `times` times, after letting `skip` such moments pass:
 * - `{ sent }`: the model's text has come to hold this, and the guard has seen it
 * - `{ shown }`: a chunk of this type is on its way from the guard to the host
 * - `'back-off'`: the host has given up on a failed request
 */
export function apply(ctx, { when, action, value, times = 1, skip = 0 }) {
  let moments = 0
  const act = (agent) => ++moments > skip && moments <= skip + times && ACTIONS[action](ctx, agent, value)

  async function* watch(stream, agent) {
    let text = ''
    for await (const chunk of stream) {
      if (chunk.type === when.shown) await act(agent)
      yield chunk
      text += chunk.text ?? ''
      if (when.sent && text.includes(when.sent)) await act(agent)
    }
  }

  const listen = () =>
    ctx.on(
      'llm/stream',
      ({ purpose, sessionId }, next) => (purpose ? next() : watch(next(), ctx.agents.get(sessionId))),
      { prepend: Boolean(when.shown) },
    )
  // Listeners nest in the order of their registration, and plugins load in no fixed order.
  const stopWaiting = ctx.on('agent/pre-step', (_, next) => {
    stopWaiting()
    listen()
    return next()
  })
  ctx.on('agent/request-error', ({ agent }, next) => {
    if (when === 'back-off') setImmediate(act, agent)
    return next()
  })
}
