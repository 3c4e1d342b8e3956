// The replay state, which tells an adapter how to send a stored message again. The host discards one that does not
// match the message's blocks, and a third-party route then drops the reasoning or sends it as the answer.

/** @import { ReplayEntry, ReplayState, Request } from '../dsh' */
/** @import { Message } from './message.js' */

/** On a chat-completions route, reasoning's "signature" is only the name of the field that it is sent in. */
const REASONING_FIELDS = ['reasoning_content', 'reasoning', 'reasoning_text']

/**
 * The replay state for a message that the guard has changed.
 * @param {ReplayState} state
 * @param {number[]} arrived the indexes of the model's blocks, in the order of `state.blocks`
 * @param {Message['blocks']} blocks
 * @returns {ReplayState} `state` itself, if it still fits
 */
function followBlocks(state, arrived, blocks) {
  const entries = state.blocks
  if (entries?.length !== arrived.length) return state
  const followed = [...blocks].map(([index, { type, isEdited }]) => {
    const entry = entries[arrived.indexOf(index)]
    if (type !== 'reasoning') return entry?.type === type ? entry : { type }
    return entry?.type === type && !isEdited ? entry : unsignedReasoning(state, entry)
  })
  const fits = followed.length === entries.length && followed.every((entry, at) => entry === entries[at])
  return fits ? state : { ...state, blocks: followed }
}

/**
 * A provider that checks signatures would refuse edited reasoning under its old one.
 * @param {ReplayState} state
 * @param {ReplayEntry} [entry]
 * @returns {ReplayEntry}
 */
function unsignedReasoning({ response }, entry) {
  if (response.api !== 'openai-completions') return { type: 'reasoning' }
  const known = REASONING_FIELDS.find((field) => field === entry?.thinkingSignature)
  return { type: 'reasoning', thinkingSignature: known ?? REASONING_FIELDS[0] }
}

/**
 * The replay state of a response that was cut before its adapter could give one. The official adapters need none.
 * @param {Request} request
 * @param {string | undefined} routeApi the API of a third-party route, if the host tells it
 * @param {Message['blocks']} blocks
 * @returns {ReplayState | undefined}
 */
function replayOfCut({ provider, model, messages }, routeApi, blocks) {
  const earlier = messages
    .flatMap(({ source }) => source?.replayState ?? [])
    .filter(({ response }) => response?.kind === 'pi-ai' && response.provider === provider && response.model === model)
  const api = routeApi ?? earlier.at(-1)?.response.api
  if (!api) return undefined
  const types = [...blocks.values()].map(({ type }) => type)
  const stopReason = types.includes('tool-call') ? 'toolUse' : 'stop'
  const state = { response: { kind: 'pi-ai', version: 2, api, provider, model, stopReason } }
  const lastReasoning = earlier.flatMap(({ blocks = [] }) => blocks).findLast(({ type }) => type === 'reasoning')
  const reasoning = unsignedReasoning(state, lastReasoning)
  return { ...state, blocks: types.map((type) => (type === 'reasoning' ? reasoning : { type })) }
}

module.exports = { followBlocks, replayOfCut }
