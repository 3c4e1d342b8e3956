import assert from 'node:assert/strict'
import { readFileSync, utimesSync } from 'node:fs'
import { test } from 'node:test'
import { ANSWER, INTRO, LEAK, LOOP, REFRAIN } from '../support/samples.mjs'
import { scratchHome } from './home.mjs'
import { messagesOf, sessionLog } from './sessions.mjs'

/** What is left of `LOOP` in an answer. Reasoning gets no marker. */
const CUT = `${INTRO}${REFRAIN}\n[11960 characters removed]`
const CUT_AND_ANSWER = `${CUT}\n\n${ANSWER}`

const read = (file) => readFileSync(file, 'utf8')

/** Cleans a session, checks that its deltas and `block-end` chunks spell its content, and returns the texts. */
function cleanedTexts(t, replies, version, ...args) {
  const home = scratchHome(t)
  const log = home.addSession(replies, { version })
  assert.equal(home.run(['clean', '--yes', log, ...args]).code, 0)
  return messagesOf(read(log)).map(({ content, chunks }) =>
    content.map((block, index) => {
      const own = chunks.filter((chunk) => chunk.index === index)
      const text = block.text ?? block.arguments
      assert.equal(own.map((chunk) => chunk.text ?? chunk.argumentsDelta ?? '').join(''), text)
      assert.deepEqual(own.at(-1).block ?? block, block)
      return text
    }),
  )
}

/** Three affected sessions, `c` the newest. `cleaned()` names those that are no longer affected. */
function threeSessions(t) {
  const home = scratchHome(t)
  const ids = ['a', 'b', 'c']
  const logs = ids.map((id) => home.addSession([LOOP], { id, title: `Task ${id}` }))
  for (const [age, log] of logs.entries()) utimesSync(log, 1000 + age, 1000 + age)
  return {
    ...home,
    logs,
    cleaned: () => ids.filter((_, at) => !read(logs[at]).includes(JSON.stringify(LOOP))).join(''),
  }
}

for (const version of [0, 1, 2, 3, 4]) {
  test(`v${version}: one copy and what came after it stay, markup goes, and the stream agrees`, (t) => {
    const call = JSON.stringify({ command: LOOP })
    const replies = [
      { reasoning: LOOP + ANSWER, text: `Reading it.\n${LEAK}`, call },
      { text: LOOP, interrupted: true },
      LEAK,
    ]
    assert.deepEqual(cleanedTexts(t, replies, version), [
      [INTRO + REFRAIN + ANSWER, 'Reading it.\n', call],
      [CUT],
      [`[${LEAK.length} characters removed]`],
    ])
  })

  test(`v${version}: every other row stays the same to the byte`, (t) => {
    const home = scratchHome(t)
    // No JSON writer would give these spellings back.
    const original = sessionLog([ANSWER, LOOP, ANSWER], { version })
      .replaceAll('"step":1', '"step": 1,"x":[1.0,1e400,"\\u00e9\\/"]')
      .split('\n')
    const log = home.write('odd.jsonl', original.join('\n'))
    home.run(['clean', '--yes', log])
    const rows = read(log).split('\n')
    const changed = rows.filter((row, at) => row !== original[at])
    assert.equal(rows.length, original.length)
    assert.match(changed.at(-1), /^{"type":"assistant\/message"/)
    for (const row of changed) assert.match(row, /"turn":2,"step": 1,"x":\[1\.0,1e400,"\\u00e9\\\/"\].*"texts?":/)
  })
}

test('lone surrogates survive, in and around a cleaned block', (t) => {
  const [head, tail] = ['\ud83d half, 😀😀😀😀😀 whole\n', ' and \udc00 half']
  for (const version of [0, 4]) {
    assert.deepEqual(cleanedTexts(t, [tail, head + LOOP + ANSWER + tail], version), [
      [tail],
      [head + CUT_AND_ANSWER + tail],
    ])
  }
})

test('a marker, and the line that stands for an emptied block, follow the language', (t) => {
  assert.deepEqual(cleanedTexts(t, [LEAK, LOOP], 4, '--lang', 'zh'), [
    [`〔已删除 ${LEAK.length} 个字符〕`],
    [`${INTRO}${REFRAIN}\n〔已删除 11960 个字符〕`],
  ])
})

for (const [args, input, cleaned, code = 0] of [
  [[], '\n', 'c'],
  [[], '2，3\r\n', 'ab'],
  [[], '4\nx\n2\n', 'b'],
  [[], 'a\n', 'abc'],
  [[], 'q\n', ''],
  [[], '', '', 1],
  [['--yes'], '', 'c'],
  [['--all'], 'y\n', 'abc'],
  [['--all'], '\n', ''],
  [['--all'], '', '', 1],
  [['--all', '--yes'], '', 'abc'],
  [['--all', '--yes', '--dry-run'], '', ''],
]) {
  test(`clean ${args.join(' ')} with the answer ${JSON.stringify(input)} cleans "${cleaned}"`, (t) => {
    const home = threeSessions(t)
    assert.deepEqual([home.run(['clean', ...args], { input }).code, home.cleaned()], [code, cleaned])
  })
}

test('the list has the newest first, and --dry-run shows the changes without asking', (t) => {
  const home = threeSessions(t)
  assert.match(home.run(['clean']).stdout, /^1\. Task c .*\n2\. Task b .*\n3\. Task a /)
  const { code, stdout } = home.run(['clean', '--dry-run'])
  assert.deepEqual([code, stdout.match(/cut 11960 characters at offset 110/g).length, home.cleaned()], [0, 3, ''])
})

test('undo restores to the byte: the newest clean, a path, or all', (t) => {
  const home = threeSessions(t)
  const originals = home.logs.map(read)
  for (const log of home.logs.toReversed()) home.run(['clean', '--yes', log])
  assert.equal(home.run(['clean', '--all', '--yes']).stdout, 'Nothing to clean.\n')
  assert.deepEqual([home.run(['undo'], { input: '\n' }).code, home.cleaned()], [0, 'bc'])
  assert.deepEqual([home.run(['undo', '--yes', home.logs[2]]).code, home.cleaned()], [0, 'b'])
  assert.equal(home.run(['undo', '--all', '--yes']).code, 0)
  assert.deepEqual(home.logs.map(read), originals)
  assert.deepEqual(home.run(['undo']), { code: 0, stdout: 'Nothing to undo.\n', stderr: '' })
  assert.match(home.run(['undo', home.logs[0]]).stderr, /no backup/)
})

test('a text file is cleaned in place and restored, and standard input goes to standard output', (t) => {
  const home = scratchHome(t)
  const file = home.write('answer.txt', LOOP + ANSWER)
  home.run(['clean', '--yes', file])
  assert.equal(read(file), CUT_AND_ANSWER)
  home.run(['undo', '--yes'])
  assert.equal(read(file), LOOP + ANSWER)
  assert.equal(home.run(['clean', '-'], { input: LOOP + ANSWER }).stdout, CUT_AND_ANSWER)
  assert.equal(home.run(['clean', '-'], { input: ANSWER }).stdout, ANSWER)
})
