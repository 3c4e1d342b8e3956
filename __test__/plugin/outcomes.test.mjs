// What follows a response: the counts, the caps and the switches.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { ANSWER, CLOSERS, LEAK, LOOP, prose, REFRAIN } from '../support/samples.mjs'
import { block, callBlock, end, failure, finish, start } from './chunks.mjs'
import { startHost, userMessage } from './stand-in.mjs'

const FINISHED = { unfinished: { enabled: false } }
const HALF_CALL = [...callBlock(0, 'write', '{"content":"a'), finish('max-tokens')]
const NOT_JSON = [...callBlock(0, 'write', '{"content":"a" "b"}'), finish('tool-calls')]
const BLANK = { reasoning: 'Hm.' }
const ANNOUNCED = 'Now I will edit the config file:'
const CALL = { call: true }
const STALL = { reasoning: prose(1100) }
const TIMEOUT = [failure('TIMEOUT')]
const LONG = prose(200).trim()
const times = (count, ...items) => Array(count).fill(items).flat(1)

// Each row: the config, the model's responses, how the turn ends, and the incidents' actions. Every listed response
// must be requested, and no more.
const TURNS = {
  'a healthy call clears the rescue count': [{}, [...times(3, LOOP), CALL, ...times(3, LOOP), ANSWER], 'completed'],
  'a leak between loops clears nothing': [{}, [LOOP, LEAK, LOOP, LEAK, LOOP, LEAK, LOOP], 'REPEATER_DETECT'],
  'no rescues allowed': [{ maxConsecutiveRescues: 0 }, [LOOP], 'REPEATER_DETECT', 'stopped'],
  'hardStop in mode cut': [{ mode: 'cut', hardStop: 1 }, [LOOP], 'REPEATER_DETECT', 'stopped'],
  "a loop past the turn's cap": [
    { maxContinuationsPerTurn: 3 },
    [LOOP, CALL, LEAK, CALL, TIMEOUT, CALL, LOOP],
    'REPEATER_DETECT',
    'resumed continued retried stopped',
  ],
  "a lost call past the turn's cap": [{ maxContinuationsPerTurn: 1 }, [LOOP, CALL, LEAK], 'DSML_LEAK'],
  "an error past the turn's cap": [{ maxContinuationsPerTurn: 1 }, [LEAK, TIMEOUT], 'TIMEOUT', 'continued'],
  'a healthy call clears the continuation count': [
    { dsml: { maxConsecutive: 1 } },
    [LEAK, CALL, LEAK, LEAK],
    'DSML_LEAK',
    'continued continued stopped',
  ],
  'a loop and a leak give one continuation': [
    {},
    [{ reasoning: LEAK, text: LOOP }, ANSWER],
    'completed',
    'removed resumed',
  ],
  'a loop, a leak and an error give one retry': [
    {},
    [[...block(0, 'reasoning', LEAK), start(1, 'text'), end(1, 'text', LOOP), ...TIMEOUT], ANSWER],
    'completed',
    'removed cut retried',
  ],
  'the plugin switched off': [{ enabled: false }, [LEAK + LOOP], 'completed', ''],
  'watch: reasoning': [
    { watch: 'reasoning' },
    [{ reasoning: LOOP }, `${LOOP}Done.${CLOSERS}`],
    'completed',
    'resumed removed',
  ],
  'both detectors off': [
    { detector: { enabled: false }, repeater: { enabled: false } },
    [`${LOOP}Done.`],
    'completed',
    '',
  ],
  'dsml off, for a leak': [{ dsml: { enabled: false } }, [LEAK], 'completed', ''],
  'dsml off, for an error': [{ dsml: { enabled: false } }, [TIMEOUT], 'TIMEOUT', ''],
  'autoContinue off, for a leak': [{ dsml: { autoContinue: false } }, [LEAK], 'completed', 'removed'],
  'autoContinue off, for an error': [{ dsml: { autoContinue: false } }, [TIMEOUT], 'TIMEOUT', ''],
  'mode cut still continues after a lost call': [{ mode: 'cut' }, [LEAK, ANSWER], 'completed', 'continued'],
  'closers after a full answer': [{}, [LONG + CLOSERS], 'completed', 'removed'],
  'closers after a Chinese colon': [{}, [`${LONG}接下来读取文件：\n${CLOSERS}`, ANSWER], 'completed', 'continued'],
  'closers after an answer of exactly tailCloseMinChars': [
    { dsml: { tailCloseMinChars: ANSWER.length } },
    [ANSWER + CLOSERS],
    'completed',
    'removed',
  ],
  'closers that stay do not count toward the answer': [
    { dsml: { sanitize: false } },
    [`${ANSWER}\n${CLOSERS}`, `${LONG} Next:\n${CLOSERS}`, LONG + CLOSERS],
    'completed',
    'continued continued passed',
  ],
  'closers in reasoning and no answer': [{}, [{ reasoning: LONG + CLOSERS }, ANSWER], 'completed', 'continued'],
  'half an opener after a short answer': [{}, ['Looking.\n\n<｜DSML｜tool_calls', ANSWER], 'completed', 'continued'],
  'a control token after a short answer': [{}, ['Done.<｜end▁of▁sentence｜>'], 'completed', 'removed'],
  'a lost call at the token limit does not end the turn later': [
    {},
    [{ text: LEAK.slice(0, 90), ending: 'max-tokens' }, CALL, ANSWER],
    'completed',
  ],
  'half calls are continued twice in a row': [{}, times(3, HALF_CALL), 'max-tokens', 'continued continued unfinished'],
  'calls that stay damaged end the turn': [{ dsml: { maxConsecutive: 2 } }, times(3, NOT_JSON), 'DSML_LEAK'],
  'a call that a host can mend runs': [
    {},
    [[...callBlock(0, 'grep', '{"a":"\\d\n"}'), finish()], ANSWER],
    'completed',
    '',
  ],
  'a tool call clears the unfinished count': [{}, [BLANK, ANNOUNCED, CALL, BLANK, ANNOUNCED, ANSWER], 'completed'],
  'long reasoning alone is continued twice too': [{}, times(3, STALL), 'completed', 'continued continued unfinished'],
  "an unfinished reply past the turn's cap": [{ maxContinuationsPerTurn: 0 }, [BLANK], 'completed', 'unfinished'],
  'unfinished off': [FINISHED, [ANNOUNCED], 'completed', ''],
  'autoContinue off, for an unfinished reply': [{ dsml: { autoContinue: false } }, [BLANK], 'completed', 'passed'],
  'mode cut still continues an unfinished reply': [{ mode: 'cut' }, [ANNOUNCED, ANSWER], 'completed', 'continued'],
  'mode observe, for an unfinished reply': [{ mode: 'observe' }, [ANNOUNCED], 'completed', 'observed'],
  'toolCalls off': [{ toolCalls: { enabled: false } }, [NOT_JSON, ANSWER], 'completed', ''],
  'thinkingTags off': [{ dsml: { thinkingTags: false } }, [`<thinking>Hm. ${ANSWER}`], 'completed'],
  'a question stands': [{}, ['Shall I edit the config file now?'], 'completed', ''],
  'each failed request has its own retries': [{}, [...times(5, TIMEOUT), CALL, ...times(6, TIMEOUT)], 'TIMEOUT'],
  'neverCodes outranks retryCodes': [{ dsml: { neverCodes: ['TIMEOUT'] } }, [TIMEOUT], 'TIMEOUT', ''],
  'a code of the user': [{ dsml: { retryCodes: ['HTTP_418'] } }, [[failure('HTTP_418')], ANSWER], 'completed'],
  "the guard's own error, though listed": [
    { hardStop: 1, dsml: { retryCodes: ['REPEATER_DETECT'] } },
    [LOOP],
    'REPEATER_DETECT',
  ],
  'a provider that asks for a long wait': [{}, [[failure('SERVER', { providerRetryAfterMs: 3e6 })]], 'SERVER', ''],
  'mode observe, for an error': [{ mode: 'observe' }, [TIMEOUT], 'TIMEOUT', 'observed'],
  'mode observe, for a stall': [{ mode: 'observe', stallCalls: 1 }, [STALL], 'completed', 'observed'],
  'mode cut, for a stall': [{ mode: 'cut', stallCalls: 1 }, [STALL], 'completed', 'passed'],
  'a nudge counts as a rescue': [
    { stallCalls: 1 },
    [LOOP, STALL, STALL, STALL],
    'REPEATER_DETECT',
    'resumed nudged nudged stopped',
  ],
}

for (const [name, [config, script, ending, actions]] of Object.entries(TURNS)) {
  test(name, async (t) => {
    const host = await startHost(t, config)
    const agent = host.createAgent(script)
    assert.deepEqual([await agent.run(), agent.requests.length], [ending, script.length])
    if (actions !== undefined) assert.equal((await host.incidents()).map(({ action }) => action).join(' '), actions)
  })
}

test('only output clears the stall count, and short reasoning does not add to it', async (t) => {
  const script = [STALL, STALL, ANSWER, STALL, { reasoning: 'Hm.' }, STALL, STALL, ANSWER]
  const agent = (await startHost(t, FINISHED)).createAgent(script)
  for (let turn = 0; turn < 6; turn++) await agent.run('continue')
  assert.deepEqual(agent.notices, [])
  await agent.run('continue')
  assert.deepEqual([agent.notices.length, agent.requests.length], [1, script.length])
})

test('the counts clear after a stop', async (t) => {
  const agent = (await startHost(t, { hardStop: 2 })).createAgent([LOOP])
  await agent.run()
  assert.deepEqual([await agent.run(userMessage('Next round.', 'goal')), agent.requests.length], ['REPEATER_DETECT', 4])
})

test("the user's message clears the count, and another plugin's does not", async (t) => {
  for (const [kind, requests] of Object.entries({ user: 7, goal: 4 })) {
    const interrupted = (agent) => {
      agent.steer(userMessage('Go on.', kind))
      return LOOP
    }
    const agent = (await startHost(t)).createAgent([LOOP, LOOP, interrupted, LOOP])
    assert.deepEqual([await agent.run(), agent.requests.length], ['REPEATER_DETECT', requests])
    assert.equal(agent.notices.length, requests === 7 ? 5 : 3)
  }
})

test("the turn's cap starts afresh with each turn", async (t) => {
  const agent = (await startHost(t, { maxContinuationsPerTurn: 1 })).createAgent([LEAK, ANSWER, LEAK, ANSWER])
  await agent.run()
  assert.equal(await agent.run(userMessage('Next round.', 'goal')), 'completed')
})

test('repetition is tolerated until the user speaks, and other repetition is not', async (t) => {
  const [wanted, other] = [REFRAIN, 'We should now go over the whole plan again.\n'].map((line) => line.repeat(12))
  const agent = (await startHost(t, FINISHED)).createAgent([wanted, other, wanted, wanted, ANSWER], { version: 0 })
  await agent.run()
  assert.deepEqual([agent.notices.length, agent.messages.at(-1).content[0].text], [2, wanted])
  await agent.run()
  assert.equal(agent.notices.length, 3)
})

test('with sanitize off the markup stays, and the turn continues with continueText', async (t) => {
  const agent = (await startHost(t, { dsml: { sanitize: false, continueText: '继续' } })).createAgent([LEAK, ANSWER])
  await agent.run()
  assert.deepEqual([agent.responses[0].content[0].text, agent.notices], [LEAK, ['继续']])
})

test('/guard off leaves that session alone, and no other', async (t) => {
  const host = await startHost(t)
  const [off, on] = [host.createAgent([TIMEOUT, LOOP + LEAK]), host.createAgent([LOOP, ANSWER])]
  host.guard(off, 'off')
  assert.deepEqual([await off.run(), await off.run(), await on.run()], ['TIMEOUT', 'completed', 'completed'])
  assert.deepEqual([off.responses[1].content[0].text, on.notices.length], [LOOP + LEAK, 1])
})

test('the retry values hold for retryRequests requests, and then the earlier ones return', async (t) => {
  const host = await startHost(t, { retryRequests: 2, retryTemperature: 0, retryReasoningEffort: 'low' })
  const agent = host.createAgent([LOOP, LOOP, CALL, CALL, ANSWER])
  agent.config.temperature = 0.6
  await agent.run()
  assert.deepEqual(
    agent.requests.map(({ temperature, reasoningEffort }) => `${temperature} ${reasoningEffort}`),
    ['0.6 undefined', '0 low', '0 low', '0 low', '0.6 undefined'],
  )
  assert.ok(!('reasoningEffort' in agent.config))
})

test('a reloaded plugin undoes the override, but not a value chosen since', async (t) => {
  const host = await startHost(t, { retryTemperature: 1.5, retryReasoningEffort: 'low' })
  const agent = host.createAgent([LOOP, ANSWER])
  await agent.run()
  await host.reload({ enabled: false })
  agent.config = { ...agent.config, reasoningEffort: 'high' }
  await agent.run()
  assert.deepEqual(agent.config, { provider: 'route', model: 'scripted', reasoningEffort: 'high' })
})

test('the response at which a turn is stopped keeps its healthy text', async (t) => {
  const host = await startHost(t, { hardStop: 1 })
  const agent = host.createAgent([`${LONG}\n${LOOP}`])
  assert.equal(await agent.run(), 'REPEATER_DETECT')
  assert.ok(agent.messages.at(-1).content[0].text.startsWith(LONG))
  const [{ removed, provider, model, turn }] = await host.incidents()
  assert.deepEqual([removed.startsWith(REFRAIN), provider, model, turn], [true, 'route', 'scripted', 1])
})

test('when loops keep returning in a session, the error suggests a shorter history', async (t) => {
  const host = await startHost(t)
  const agent = host.createAgent([LOOP])
  const suggestions = []
  for (const _ of [1, 2]) suggestions.push(await agent.run().then(() => /\/compact/.test(agent.error.message)))
  assert.deepEqual(suggestions, [false, true])
})

const STUCK = {
  'the defaults': [{}, 'REPEATER_DETECT', 'nudged stopped'],
  'stopAfter: 0': [{ stuck: { stopAfter: 0 } }, 'completed', 'nudged'],
  'stuck off': [{ stuck: { enabled: false } }, 'completed', ''],
  'mode cut': [{ mode: 'cut' }, 'REPEATER_DETECT', 'passed stopped'],
  'mode observe': [{ mode: 'observe' }, 'completed', 'observed observed'],
}
for (const [name, [config, ending, actions]] of Object.entries(STUCK)) {
  test(`28 equal steps under ${name}`, async (t) => {
    const host = await startHost(t, config)
    const agent = host.createAgent([...times(28, CALL), ANSWER])
    agent.toolOutput = () => LONG
    assert.equal(await agent.run(), ending)
    assert.equal((await host.incidents()).map(({ action }) => action).join(' '), actions)
  })
}

test("equal steps are not counted across the user's message, nor after /guard off", async (t) => {
  const host = await startHost(t, { stuck: { stopAfter: 4 } })
  const [spoken, off] = [times(3, CALL, CALL, CALL, ANSWER), [...times(9, CALL), ANSWER]].map((it) =>
    host.createAgent(it),
  )
  spoken.toolOutput = off.toolOutput = () => LONG
  await host.guard(off, 'off')
  for (const agent of [spoken, spoken, spoken, off]) assert.equal(await agent.run(), 'completed')
})

for (const way of ['carries on', 'starts over']) {
  test(`a list of 64,000 characters arrives whole when the model ${way}`, async (t) => {
    const lines = Array.from(
      { length: 1560 },
      (_, n) => `${n + 1}. 第 ${n + 1} 台服务器已经检查完毕，磁盘、内存和网络都正常，不需要处理。\n`,
    )
    const whole = lines.join('')
    const said = (agent) => agent.messages.flatMap(({ role, content }) => (role === 'assistant' ? content[0].text : []))
    const rest = (agent) => lines.filter((line) => !said(agent).some((text) => `${text}\n`.includes(line))).join('')
    const agent = (await startHost(t)).createAgent([way === 'carries on' ? rest : whole])
    assert.equal(await agent.run(), 'completed')
    assert.ok(whole.length > 64_000 && agent.requests.length > 1)
    assert.equal(agent.messages.at(-1).content[0].text, whole)
  })
}

const writing = (args) => [...callBlock(0, 'write', JSON.stringify(args)), finish('tool-calls')]
const zeros = (size, comma = ', ') => `[${Array(size).fill(0).join(comma)}],\n`.repeat(size)
const MATRIX = writing({ path: 'zeros.js', content: zeros(50) })

// Each row: the call that follows the refusal of MATRIX, and what becomes of it.
const RETRIES = {
  'the same call runs': [MATRIX, /^ran$/],
  'the same rows in other words run': [writing({ content: `// Zeros\n${zeros(70, ',')}`, path: 'm.js' }), /^ran$/],
  'another loop is refused': [writing({ path: 'zeros.js', content: REFRAIN.repeat(600) }), /send the call again/],
  'the same rows before leaked closers are refused': [
    writing({ path: 'zeros.js', content: zeros(50) + CLOSERS }),
    /closing tags/,
  ],
  'the same rows for 120,000 characters are refused': [writing({ path: 'zeros.js', content: zeros(200) }), /in parts/],
}
for (const [name, [retry, result]] of Object.entries(RETRIES)) {
  test(`after a matrix of zeros was refused, ${name}`, async (t) => {
    const agent = (await startHost(t)).createAgent([MATRIX, retry, ANSWER])
    assert.equal(await agent.run(), 'completed')
    assert.match(agent.results[0], /did not run/)
    assert.match(agent.results[1], result)
  })
}
