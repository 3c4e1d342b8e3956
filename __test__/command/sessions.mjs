// Writes session logs in the host's formats, v0 to v4.
// @ts-nocheck The benchmark imports this, and tests have no types.
import { zstdCompressSync } from 'node:zlib'

const CREATED = Date.UTC(2026, 8, 14, 9, 30)

/**
 * The batches of rows of a session, as the host would write them: the header, then two batches for each reply. `split`
 * cuts a text into runs of deltas. A reply is an answer as a string, or has any of:
 *
 * - `reasoning`, `text`, `model` and `interrupted`
 * - `call`, a tool call's arguments, with its `tool` (bash), its `result`, `isError`, and how many `copies` of it
 * - `user`, `tools` with `system`, `summary`: the user's message, the request and a compaction, before the response
 * - `report`: a subagent's, which reaches the inbox during the response and is delivered after it
 */
export function sessionBatches(
  replies,
  { version = 0, id = 'session-1', title = 'Fix the build', split = inFives } = {},
) {
  let seq = 0
  const event = (type, data, more) => ({ type, seq: seq++, time: CREATED + seq, data, ...more })
  const seeded = version >= 2 && { isSeeded: false }
  const header = { type: 'session', version, id, createdAt: CREATED, cwd: '/work', ...seeded, delegationDepth: 0 }
  const batches = [[header], [event('session/title', { title, messageSeqs: [], source: { kind: 'fallback' } })]]
  for (const [index, given] of replies.entries()) {
    const reply = typeof given === 'string' ? { text: given } : given
    const place = { turn: index + 1, step: 1 }
    const opening = [event('turn/start', { turn: place.turn }), event('step/start', place)]
    opening.push(...lead(reply, index, version).map((row) => event(...row)))
    const { stream, ...data } = response(reply, `message-${index}`, split)
    const report = reply.report && told(`report-${index}`, { kind: 'subagent-settled' }, 'It said:', reply.report)
    const each = []
    const chunks = (version < 2 ? stream : []).flatMap(({ type, chunk, time0, ...run }, at) => {
      const rows = report && at === 2 ? [event('agent/inbox/spliced', { inserted: [report] })] : []
      const members = chunk ? 1 : run.dt.length + 1
      for (let offset = 0; offset < members; offset++) each.push(seq + offset)
      if (chunk) return [...rows, event('assistant/chunk', { ...place, chunk })]
      seq += members
      return [...rows, { type, seq0: seq - members, time0, data: { ...place, ...run } }]
    })
    if (report && version >= 2) chunks.push(event('agent/inbox/spliced', { inserted: [report] }))
    const cited = version < 2 && { sourceEventSeqs: version === 0 || report ? each : [[each[0], seq - 1]] }
    const embedded = version >= 2 && { stream }
    const message = event('assistant/message', { ...place, ...data, ...embedded }, { ...cited, surfaceOp: 'append' })
    const results = toolRows(reply, `call-message-${index}`, version).map(([type, data]) =>
      event(type, { ...place, ...data }),
    )
    if (report) results.push(event('user/message', report, { surfaceOp: 'append' }))
    const closing = [event('step/end', place), event('turn/end', { turn: place.turn, reason: { kind: 'completed' } })]
    batches.push([...opening, ...chunks.slice(0, 2)], [...chunks.slice(2), message, ...results, ...closing])
  }
  return batches.map((rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join(''))
}

/** The text of a plain log. */
export const sessionLog = (replies, options) => sessionBatches(replies, options).join('')

const blocks = (...texts) => texts.map((text) => ({ type: 'text', text }))
const told = (id, source, ...texts) => ({ content: blocks(...texts), source, role: 'user', id })

/** The type and data of each row that comes before a response. */
function lead({ user, tools, system, summary }, index, version) {
  const compactionId = `compaction-${index}`
  const source = version < 4 ? { kind: 'plugin', plugin: 'compact' } : { kind: 'compact-checkpoint' }
  const framed = ['<compacted-summary>', summary, '</compacted-summary>']
  const made = { summary: blocks(summary), rawOutput: blocks(summary), provider: 'gateway', model: 'flash' }
  return [
    summary && ['compaction/summary', { compactionId, ...made }],
    summary && ['user/message', told(`summary-${index}`, { ...source, compactionId }, ...framed)],
    user && ['user/message', told(`user-${index}`, { kind: 'user' }, user)],
    tools && ['request/header', { header: { system, tools: tools.map((name) => ({ name, parameters: {} })) } }],
  ].filter(Boolean)
}

function toolRows({ call, tool = 'bash', result, isError = false }, callId, version) {
  if (!result) return []
  const outcome = { toolCallId: callId, content: blocks(result), isError }
  const body =
    version < 4 ? { role: 'user', content: [{ type: 'tool-result', ...outcome }] } : { role: 'tool', ...outcome }
  return [
    ['tool/call', { callId, name: tool, arguments: call }],
    ['tool/result', { message: { source: { kind: 'tool', callId }, ...body, id: `result-${callId}` } }],
  ]
}

function response({ reasoning, text, call, tool = 'bash', copies = 1, model = 'flash', interrupted }, id, split) {
  const content = [
    reasoning && { type: 'reasoning', text: reasoning },
    text && { type: 'text', text },
    ...Array(copies).fill(call && { type: 'tool-call', id: `call-${id}`, name: tool, arguments: call }),
  ].filter(Boolean)
  const single = (chunk) => ({ type: 'chunk', time: CREATED, chunk })
  const stream = content.flatMap((block, index) => [
    single({ type: 'block-start', index, blockType: block.type }),
    ...runs(block, index, split),
  ])
  const source = { kind: 'model', provider: 'gateway', model }
  const message = { role: 'assistant', content, source, id }
  if (interrupted) return { message, interrupted, stream }
  const usage = { inputTokens: 100, outputTokens: 20 }
  source.replayState = { response: { id }, blocks: content.map(({ type }) => ({ type })) }
  stream.push(
    ...content.map((block, index) => single({ type: 'block-end', index, block })),
    single({ type: 'usage', usage }),
    single({ type: 'finish', reason: { kind: call ? 'tool-calls' : 'stop' }, replayState: source.replayState }),
  )
  return { message, usage, stream }
}

/** Deltas of five UTF-16 units, which split surrogate pairs, in runs of forty. */
const inFives = (text) => text.match(/.{1,200}/gs).map((part) => part.match(/.{1,5}/gs))

function runs({ type, text, id, name, arguments: json }, index, split) {
  return split(text ?? json).map((members) => {
    const dt = members.slice(1).map((member, at) => (member.length + at) % (at % 4 ? 2 : 47))
    const run = { type: `${type}-chunks`, time0: CREATED + dt.length * 31, index, dt }
    return text ? { ...run, texts: members } : { ...run, id, name, args: members }
  })
}

export const frame = (text) => zstdCompressSync(text)

const parseRows = (log) => log.trim().split('\n').map(JSON.parse)

/** Each assistant message's `content`, and its `chunks` in order, from the message or from the rows before it. */
export function messagesOf(log) {
  const messages = []
  let records = []
  for (const { type, data } of parseRows(log)) {
    if (type === 'assistant/chunk' || type.endsWith('-chunks')) records.push({ type, ...data })
    if (type !== 'assistant/message') continue
    const { content, source } = data.message
    messages.push({ content, source, chunks: (data.stream ?? records).flatMap(chunksOf) })
    records = []
  }
  return messages
}

function chunksOf({ type, chunk, index, texts, args, id, name }) {
  if (chunk) return [chunk]
  if (args) return args.map((argumentsDelta) => ({ type: 'tool-call-delta', index, id, name, argumentsDelta }))
  return texts.map((text) => ({ type: type.replace('chunks', 'delta'), index, text }))
}
