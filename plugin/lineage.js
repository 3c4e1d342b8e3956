/** @import { Agent } from './dsh' */

/**
 * The id of an agent's session, then those of the sessions that delegated to it. The user types in the last of them,
 * so what they say there, or switch off, holds for its subagents. A fork names a parent too, but is independent of it.
 * @param {import('@deepseek-ai/cordis').Context} ctx
 * @param {Agent} agent
 */
function lineage(ctx, agent) {
  /** @type {Agent['session']['header'] | undefined} */
  let header = agent.session.header
  const ids = [header.id]
  while (header?.origin === 'subagent' && header.parentSession) {
    ids.push(header.parentSession)
    header = ctx.get('agents')?.get(header.parentSession)?.session.header
  }
  return ids
}

module.exports = { lineage }
