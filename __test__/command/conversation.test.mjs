// What a log holds besides answers: summaries, subagents' reports, tool calls, and steps that bring nothing new.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { ANSWER, CLOSERS, count, LEAK, LOOP, prose, REFRAIN } from '../support/samples.mjs'
import { scratchHome } from './home.mjs'
import { messagesOf } from './sessions.mjs'

const read = (file) => readFileSync(file, 'utf8')
const kinds = (home) => home.scan().files.flatMap(({ findings }) => findings.map(({ type, kind }) => `${kind} ${type}`))
const write = (content) => ({ tool: 'write', call: JSON.stringify({ file_path: 'a.js', content }), result: 'Written.' })
const READ = { tool: 'read', call: '{"file_path":"notes.txt"}', result: 'The notes.' }
const times = (length, reply) => Array(length).fill(reply)

for (const version of [0, 1, 3, 4]) {
  for (const [name, reply, expected, copies] of [
    ['a summary', { summary: LOOP, text: ANSWER }, 'summary', 3],
    ['a report in a message', { report: LOOP, text: ANSWER }, 'report', 2],
    ['a report in a tool result', { tool: 'subagent', call: '{}', result: LOOP }, 'report', 1],
  ]) {
    test(`v${version}: ${name} is listed once, and repaired in each of its copies`, (t) => {
      const home = scratchHome(t)
      const log = home.addSession([reply], { version })
      const original = read(log)
      assert.deepEqual(kinds(home), [`${expected} loop`])
      assert.equal(home.run(['clean', '--yes']).code, 0)
      assert.deepEqual([count(read(log), REFRAIN.trim()), kinds(home)], [copies, []])
      home.run(['undo', '--yes'])
      assert.equal(read(log), original)
    })
  }

  test(`v${version}: a report that arrives in the middle of a looping response is repaired with it`, (t) => {
    const home = scratchHome(t)
    const log = home.addSession(times(2, { report: `Found it.\n${LEAK}`, text: LOOP }), { version })
    assert.deepEqual(kinds(home), ['report leak', 'text loop', 'report leak', 'text loop'])
    assert.equal(home.run(['clean', '--yes']).code, 0)
    assert.doesNotMatch(read(log), /DSML/)
    for (const { content, chunks } of messagesOf(read(log))) {
      assert.equal(count(content[0].text, REFRAIN), 1)
      assert.equal(chunks.map(({ text }) => text ?? '').join(''), content[0].text)
    }
  })
}

test('summaries and reports are named in both languages', (t) => {
  const home = scratchHome(t)
  home.addSession([{ summary: LEAK, report: LOOP, text: ANSWER }], { version: 4 })
  assert.match(home.run(['scan']).stdout, /compaction summary \(seq 3\), line 1.*subagent's report \(seq 5\), line 3/s)
  assert.match(home.run(['scan', '--lang', 'zh']).stdout, /压缩摘要（seq 3）第 1 行.*子代理的报告（seq 5）第 3 行/s)
})

test('a faulty call is listed by scan and clean, and stays as it ran', (t) => {
  const home = scratchHome(t)
  const log = home.addSession([
    write('// Keep this in sync.\n'.repeat(600)),
    write(`done()\n${CLOSERS}`),
    write(prose(9000)),
  ])
  const original = read(log)
  const { files, totals } = home.scan()
  assert.deepEqual(
    files[0].findings.map(({ type, kind, tool, turn, removedChars }) => [type, kind, tool, turn, removedChars]),
    [
      ['loop', 'tool-call', 'write', 1, 0],
      ['leak', 'tool-call', 'write', 2, 0],
    ],
  )
  assert.deepEqual([totals.affected, totals.calls, totals.cleanable], [1, 2, 0])
  assert.match(home.run(['scan']).stdout, /call of write: not cut, since it has run\n +repeats: .*Keep this in sync/)
  const { code, stdout } = home.run(['clean', '--all', '--yes'])
  assert.deepEqual([code, count(stdout, 'call of write'), read(log)], [0, 2, original])
  assert.ok(stdout.endsWith('Nothing to clean.\n'))
})

test('a response that makes one call hundreds of times is one finding, and twenty presses of a key are none', (t) => {
  const home = scratchHome(t)
  home.addSession(
    [20, 300].map((copies) => ({ tool: 'press', call: '{"key":"Down"}', copies })),
    { version: 4 },
  )
  assert.deepEqual(
    home.scan().files[0].findings.map(({ rule, turn, excerpt }) => [rule, turn, excerpt]),
    [['call-flood', 2, '{"key":"Down"}']],
  )
})

test('a stuck stretch is listed once, to its end, with the steps that it wasted', (t) => {
  const home = scratchHome(t)
  // The long results spread the stretch over several waves of the reader.
  home.addSession([...times(60, { ...READ, result: prose(50_000) }), write('fixed()'), ANSWER], { version: 4 })
  const { files, models, totals } = home.scan()
  const [{ steps, first, last, sample }, ...others] = files[0].stuck
  assert.deepEqual([steps, first.turn, last.turn, others], [59, 2, 60, []])
  assert.match(sample, /notes\.txt/)
  assert.deepEqual([totals.affected, totals.stuck, totals.stuckSteps, models[0].stuckSteps], [1, 1, 59, 59])
  assert.match(home.run(['scan']).stdout, /Stuck \[[\w-]+\] turn 2, .* to turn 60, .*: 59 steps brought nothing new/)
  assert.match(home.run(['scan', '--lang', 'zh']).stdout, /空转 59 步\n$/)
  assert.equal(home.run(['clean', '--all', '--yes']).stdout, 'Nothing to clean.\n')
})

for (const version of [0, 4]) {
  test(`v${version}: a new result, a message from the user or a compaction ends a stretch`, (t) => {
    const home = scratchHome(t)
    const pages = Array.from({ length: 20 }, (_, page) => ({ ...READ, result: prose(500, page + 1) }))
    home.addSession(pages, { version, id: 'pages' })
    home.addSession(times(20, { ...READ, user: 'Look again.' }), { version, id: 'asked' })
    home.addSession(times(20, { ...READ, summary: ANSWER }), { version, id: 'compacted' })
    home.addSession(times(20, READ), { version, id: 'stuck' })
    assert.deepEqual(
      home.scan().files.map(({ session }) => session.id),
      ['stuck'],
    )
  })
}

test('stuck.enabled turns the list of stretches off', (t) => {
  const home = scratchHome(t)
  home.addSession(times(20, READ))
  const config = home.write('try.yml', '- id: stream-guard\n  config: { stuck: { enabled: false } }\n')
  assert.equal(home.scan('--config', config).totals.stuck, 0)
})

for (const version of [0, 4]) {
  test(`v${version}: unmarked XML is a leak only where it names a tool of the request`, (t) => {
    const home = scratchHome(t)
    const text = 'Reading it.\n<invoke name="read">\n<parameter name="file_path">notes.txt</parameter>\n</invoke>'
    const log = home.addSession([{ text, tools: ['bash'] }, { text, tools: ['read'] }, text], { version })
    home.run(['clean', '--yes'])
    assert.deepEqual(
      messagesOf(read(log)).map(({ content }) => content[0].text),
      [text, 'Reading it.\n', 'Reading it.\n'],
    )
  })

  test(`v${version}: markup stays once the conversation has brought it up, which another leak does not`, (t) => {
    const text = `That is one call.\n${LEAK}\nThe server turns that into JSON.`
    for (const [before, stays] of [
      [{ text: ANSWER }, false],
      [{ text: ANSWER, user: 'What does DSML look like?' }, true],
      [{ ...READ, result: LEAK }, true],
      [{ text: ANSWER, report: 'The parser drops DSML.' }, true],
      [{ text: ANSWER, tools: [], system: 'You explain DSML.' }, true],
      [{ text: ANSWER, summary: LEAK, report: LEAK }, false],
      [{ tool: 'subagent', call: '{}', result: LEAK }, false],
    ]) {
      const home = scratchHome(t)
      const log = home.addSession([before, { text, reasoning: LOOP }], { version })
      assert.equal(home.run(['clean', '--yes']).code, 0)
      assert.equal(messagesOf(read(log))[1].content[1].text === text, stays, JSON.stringify(before))
    }
  })
}
