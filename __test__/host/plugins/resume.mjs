// A plugin for the headless host: where that would create a session, it resumes the one with this `id`.
export const inject = ['agents']

export function apply(ctx, { id }) {
  const { agents } = ctx
  const { create } = agents
  agents.create = ({ agentOptions, setup }) => {
    // Subagents are created as ever.
    agents.create = create
    return agents.resume({ resumeSessionId: id, agentOptions, setup })
  }
}
