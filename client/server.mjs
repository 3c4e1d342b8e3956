// Calls the plugin's other half, plugin/web/index.js.

/** @import { Calls } from '../plugin/web/index.js' */
/**
 * @typedef {<Name extends keyof Calls>(name: Name, ...input: Parameters<Calls[Name]>) =>
 *   Promise<Awaited<ReturnType<Calls[Name]>>>} Call
 */

/** The plugin answered, and said no. Any other error means that it was not reached. */
export class Refusal extends Error {}

/**
 * @param {import('@deepseek-ai/cordis').Context} ctx
 * @returns {Call}
 */
export function connect(ctx) {
  /** Set once the host has turned out to be an older one, without the HTTP route. */
  let hasChannel = false

  /** @type {(name: string, input: unknown) => Promise<any>} How older hosts carry a plugin's calls. */
  async function overChannel(name, input) {
    const { value } = await ctx.get('connection').rpc.call('/stream-guard', name, input)
    return value
  }

  /** @type {(name: string, input: unknown) => Promise<any>} */
  async function send(name, input) {
    if (hasChannel) return overChannel(name, input)
    const headers = { 'content-type': 'application/json' }
    // Relative, since the page may be served under a prefix.
    const response = await fetch('api/stream-guard', { method: 'POST', headers, body: JSON.stringify({ name, input }) })
    if (response.ok) return response.json()
    if (response.status !== 404) throw new Error(`HTTP ${response.status}`)
    const answer = await overChannel(name, input)
    hasChannel = true
    return answer
  }

  return async (name, ...[input]) => {
    const { value, error } = await send(name, input ?? {})
    if (error !== undefined) throw new Refusal(error)
    return value
  }
}
