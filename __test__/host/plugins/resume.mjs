// A plugin for the headless host: where that would create a session, it resumes the stored one instead.
export const inject = ['agents', 'sessionPersistence']

export function apply(ctx) {
  const { agents, sessionPersistence } = ctx
  agents.create = async ({ agentOptions, setup }) => {
    const [{ id }] = await sessionPersistence.list()
    return agents.resume({ resumeSessionId: id, agentOptions, setup })
  }
}
