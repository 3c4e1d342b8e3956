// DSH's stream of chunks: how to write one, check its grammar, and assemble it as the host does.
import assert from 'node:assert/strict'

export const USAGE = { type: 'usage', usage: { inputTokens: 100, outputTokens: 20 } }
export const start = (index, blockType) => ({ type: 'block-start', index, blockType })
export const end = (index, type, text) => ({ type: 'block-end', index, block: { type, text } })
export const finish = (kind = 'stop', more = {}) => ({ type: 'finish', reason: { kind }, ...more })
export const failure = (code, more) => ({
  type: 'finish',
  reason: { kind: 'error', failure: { code, message: code, ...more } },
})

export function deltas(index, type, text, size = 8) {
  const pieces = text.match(new RegExp(`.{1,${size}}`, 'gs')) ?? []
  return pieces.map((piece) => ({ type: `${type}-delta`, index, text: piece }))
}

export const block = (index, type, text) => [start(index, type), ...deltas(index, type, text), end(index, type, text)]

export function callBlock(index, name = 'read', args = '{}') {
  const call = { id: `call_${index}`, name }
  return [
    start(index, 'tool-call'),
    { type: 'tool-call-delta', index, ...call, argumentsDelta: args },
    { type: 'block-end', index, block: { type: 'tool-call', ...call, arguments: args } },
  ]
}

/** A whole response, with each block closed before the next opens, as newer adapters do it. */
export function response({ reasoning, text, call, ending = call ? 'tool-calls' : 'stop' }) {
  const parts = [
    reasoning !== undefined && ((index) => block(index, 'reasoning', reasoning)),
    text !== undefined && ((index) => block(index, 'text', text)),
    call && callBlock,
  ].filter(Boolean)
  const blocks = parts.map((part, index) => part(index))
  const replayState = {
    response: { id: 'r' },
    blocks: blocks.map(([{ blockType }]) => ({ type: blockType, sig: 's' })),
  }
  return [...blocks.flat(), USAGE, finish(ending, { replayState })]
}

/** `input` may give a block an end of another type than its start. The host honours that, so it may go out too. */
export function assertGrammar(chunks, input = []) {
  assert.deepEqual(JSON.parse(JSON.stringify(chunks)), chunks, 'every chunk is lossless JSON')
  const types = chunks.map(({ type }) => type)
  assert.equal(types.indexOf('finish'), chunks.length - 1, 'one finish, last')
  assert.equal(types.indexOf('usage'), types.lastIndexOf('usage'), 'at most one usage')
  const open = new Map()
  const used = new Set()
  for (const { type, index, blockType, block, reason } of chunks) {
    if (type === 'block-start') {
      assert.ok(!used.has(index), 'an index is started once')
      used.add(index)
      open.set(index, blockType)
    } else if (type === 'block-end') {
      const wasGiven = input.some((given) => given.index === index && given.block?.type === block.type)
      assert.ok(
        open.has(index) && (open.get(index) === block.type || wasGiven),
        'an end needs an open block of its type',
      )
      open.delete(index)
    } else if (type.endsWith('-delta')) {
      assert.equal(`${open.get(index)}-delta`, type, 'a delta needs an open block of its type')
    } else if (type === 'finish' && !['error', 'aborted'].includes(reason.kind)) {
      assert.equal(open.size, 0, 'no block is open at a successful finish')
    }
  }
}

/** The stored `content`, in first-seen order; the `live` text of all deltas; and the finish's fields. */
export function assemble(chunks) {
  const blocks = new Map()
  for (const { type, index, blockType, text, block } of chunks) {
    if (type === 'block-start') blocks.set(index, { type: blockType, text: '' })
    else if (type === 'block-end') blocks.set(index, block)
    else if (text) blocks.get(index).text += text
  }
  const { reason = { kind: 'stop' }, replayState } = chunks.find(({ type }) => type === 'finish') ?? {}
  const content = [...blocks.values()].filter(({ type }) => type !== 'tool-call' || reason.kind !== 'max-tokens')
  return { content, live: chunks.map(({ text }) => text ?? '').join(''), reason, replayState }
}
