// A plugin for the headless host: where that would create a session, it resumes the one with this `id`, or the first.
export const inject = ['agents', 'sessionPersistence']

export function apply(ctx, config) {
  const { agents, sessionPersistence } = ctx
  const { create } = agents
  agents.create = async ({ agentOptions, setup }) => {
    // Subagents are created as ever.
    agents.create = create
    const resumeSessionId = config?.id ?? (await sessionPersistence.list())[0].id
    return agents.resume({ resumeSessionId, agentOptions, setup })
  }
}
