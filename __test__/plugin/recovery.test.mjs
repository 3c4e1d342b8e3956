// A leaked call runs only if every condition holds. Otherwise its markup goes and the turn continues.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { UNSAFE_CALLS } from '../support/refusals.mjs'
import { ANSWER, LEAK, LOOP, leakedCall } from '../support/samples.mjs'
import { block, end, finish, start } from './chunks.mjs'
import { startHost } from './stand-in.mjs'

const EDIT = leakedCall('read', { file_path: 'a "b".txt', lines: 'one\n  two', options: { depth: 2 } })
const LINES = LEAK.split('\n')
const toolResult = (text) => ({
  role: 'user',
  content: [{ type: 'tool-result', toolCallId: 'c', content: [{ type: 'text', text }] }],
  source: { kind: 'tool' },
})

/** The calls that were added to the model's first response. */
async function recovered(t, reply, { config = { dsml: { recover: true } }, task, result } = {}) {
  const agent = (await startHost(t, config)).createAgent([reply, ANSWER])
  if (result) agent.messages.push(toolResult(result))
  await agent.run(task)
  const calls = agent.responses[0].content.filter(({ type, id }) => type === 'tool-call' && id.length > 10)
  return { agent, calls: calls.map((call) => [call.name, JSON.parse(call.arguments)]) }
}

const RUNS = {
  'a call in text': [`Reading.\n\n${LEAK}`],
  'a call at the end of reasoning': [{ reasoning: `I need it.\n${LEAK}` }],
  'a call in both, once': [{ reasoning: LEAK, text: LEAK }],
  'a call that the user asked for in words': [LEAK, { task: 'Please read notes.txt.' }],
  'a call unlike the one in a tool result': [LEAK, { result: leakedCall('read', { file_path: 'other.txt' }) }],
}
for (const [name, [reply, options]] of Object.entries(RUNS)) {
  test(`runs ${name}`, async (t) => {
    const { agent, calls } = await recovered(t, reply, options)
    assert.deepEqual(calls, [['read', { file_path: 'notes.txt' }]])
    assert.deepEqual([agent.responses[0].reason.kind, agent.notices], ['tool-calls', []])
  })
}

test('runs every call of a wrapper, with exact values', async (t) => {
  const both = [...EDIT.split('\n').slice(0, -1), ...LINES.slice(1)].join('\n')
  assert.deepEqual((await recovered(t, both)).calls, [
    ['read', { file_path: 'a "b".txt', lines: 'one\n  two', options: { depth: 2 } }],
    ['read', { file_path: 'notes.txt' }],
  ])
})

test('recovered calls do not use up the caps', async (t) => {
  const agent = (await startHost(t, { dsml: { recover: true } })).createAgent([...Array(30).fill(LEAK), ANSWER])
  assert.deepEqual([await agent.run(), agent.requests.length], ['completed', 31])
})

const numbered = (text) => text.replace(/^/gm, (_, at) => `${at}: `)
const REFUSALS = {
  'by default': [LEAK, { config: {} }],
  'at the token limit': [{ text: LEAK, ending: 'max-tokens' }],
  'after a loop': [[start(0, 'reasoning'), end(0, 'reasoning', LOOP), ...block(1, 'text', LEAK), finish()]],
  ...Object.fromEntries(Object.entries(UNSAFE_CALLS).map(([name, text]) => [name, [text]])),
  'copied from the user': [LEAK, { task: `What does this mean?\n\`\`\`\n${LEAK}\n\`\`\`` }],
  'copied from a tool result': [LEAK, { result: LEAK }],
  'copied from a tool result with other bars': [LEAK, { result: LEAK.replaceAll('｜｜', '|') }],
  'copied from a tool result with line numbers': [EDIT, { result: numbered(EDIT) }],
  'copied from a tool result in JSON': [EDIT, { result: JSON.stringify({ page: EDIT }) }],
}
for (const [name, [reply, options]] of Object.entries(REFUSALS)) {
  test(`refuses a call ${name}`, async (t) => {
    const { agent, calls } = await recovered(t, reply, options)
    assert.deepEqual([calls, agent.notices.length], [[], 1])
    assert.doesNotMatch(JSON.stringify(agent.responses[0].chunks), /DSML/)
  })
}

const NO_LOST_CALL = {
  'beside a native call': { text: LEAK, call: true },
  'in a code fence': `\`\`\`\n${LEAK}\n\`\`\``,
  'in a block quote': LEAK.replace(/^/gm, '> '),
}
for (const [name, reply] of Object.entries(NO_LOST_CALL)) {
  test(`neither runs nor continues a call ${name}`, async (t) => {
    const { agent, calls } = await recovered(t, reply)
    assert.deepEqual([calls, agent.notices], [[], []])
  })
}
