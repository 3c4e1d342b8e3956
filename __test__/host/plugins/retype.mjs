// A DSH plugin for tests, nearer to the model than the guard: ends the first block of type `from` as another `block`.
export function apply(ctx, { from, block }) {
  let done = false

  async function* retype(stream) {
    for await (const chunk of stream) {
      const isTarget = !done && chunk.type === 'block-end' && chunk.block.type === from
      done ||= isTarget
      yield isTarget ? { ...chunk, block } : chunk
    }
  }

  // Listeners nest in the order of their registration, and plugins load in no fixed order.
  const stopWaiting = ctx.on('agent/pre-step', (_, next) => {
    stopWaiting()
    ctx.on('llm/stream', ({ purpose }, inner) => (purpose ? inner() : retype(inner())))
    return next()
  })
}
