// Carries the browser's calls to the plugin, through the host's connection: whoever the host refuses never gets here.
const { NAME } = require('../host.js')
const { messageOf } = require('../messages.js')

/** @typedef {Record<string, (input: any) => unknown>} Calls */

/**
 * @param {import('@deepseek-ai/cordis').Context} ctx one that has the service `connection`
 * @param {Calls} calls
 */
function serve(ctx, calls) {
  /** @type {(name: string, input: unknown) => Promise<{ value: unknown } | { error: string }>} */
  async function answer(name, input) {
    try {
      if (!Object.hasOwn(calls, name)) throw new Error(`unknown call ${JSON.stringify(name)}`)
      return { value: await calls[name](input ?? {}) }
    } catch (error) {
      return { error: messageOf(error) }
    }
  }

  /** @param {Request} request */
  async function fetch(request) {
    // A form on another site cannot send this type.
    const isJson = request.headers.get('content-type')?.startsWith('application/json')
    const body = /** @type {any} */ (isJson && (await request.json().catch(() => undefined)))
    if (!body) return Response.json({ error: 'the body must be JSON, sent as application/json' }, { status: 400 })
    return Response.json(await answer(body.name, body.input))
  }

  const connection = ctx.get('connection')
  if (connection.fetch) {
    connection.fetch.register({ path: `/api/${NAME}`, methods: ['POST'], requestBody: 'buffered', fetch })
    return
  }
  // Older hosts have no sign-in. They serve their own settings only to this computer, and so do we.
  /** @type {(name: string, input: unknown) => Promise<object>} */
  const handler = async (name, input) => ({ ok: true, value: await answer(name, input) })
  connection.rpc.handle(`/${NAME}`, handler, { authority: 'loopback' })
}

module.exports = { serve }
