import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { DsmlSanitizer, StreamGuard } from '../../index.js'

const MAX_REMOVED = 1 << 22
const MAX_DOUBT = 1 << 12

const call = (value) => `<｜｜DSML｜｜ calls>
<｜｜DSML｜｜ invoke name="write">
<｜｜DSML｜｜ parameter name="content" string="true">${value}</｜｜DSML｜｜ parameter>
</｜｜DSML｜｜ invoke>
</｜｜DSML｜｜ calls>`

function sanitize(text, size) {
  const sanitizer = new DsmlSanitizer()
  let shown = ''
  for (let at = 0; at < text.length; at += size) shown += sanitizer.push(text.slice(at, at + size))
  const { tail, ...report } = sanitizer.finish()
  return { shown: shown + tail, held: tail.length, ...report }
}

test('a leaked call is hidden and parsed, however the text is split', () => {
  const value = '  第一行 🙂\r\n```js\na < b &amp; "c"\n\ud83d'
  for (const size of [1, 3, 64, Infinity]) {
    assert.deepEqual(sanitize(`写入文件 📝\n\n${call(value)}`, size), {
      shown: '写入文件 📝\n\n',
      held: 0,
      leak: 'invoke-block',
      calls: [{ name: 'write', arguments: JSON.stringify({ content: value }) }],
      removed: call(value),
      recoverable: true,
    })
  }
})

test('ordinary text is returned at once, and a false start as soon as it is one', () => {
  const sanitizer = new DsmlSanitizer()
  const shown = ['若 a ', '<', ' b', '，则 <｜'].map((delta) => sanitizer.push(delta))
  assert.deepEqual(shown, ['若 a ', '', '< b', '，则 '])
  assert.deepEqual(sanitizer.finish(), { tail: '<｜', leak: 'none', calls: [], removed: '' })
})

test('each kind has its own state, and tool-call deltas pass', () => {
  const sanitizer = new DsmlSanitizer()
  assert.equal(sanitizer.push(call('x').slice(0, 100), 'reasoning'), '')
  assert.equal(sanitizer.push('Answer.</｜DSML｜invoke>'), 'Answer.')
  assert.equal(sanitizer.push(call('x'), 'tool-call'), call('x'))
  assert.equal(sanitizer.finish().leak, 'tail-close')
  assert.equal(sanitizer.finish('reasoning').leak, 'truncated')
})

test('finish and reset start a new block', () => {
  for (const end of ['finish', 'reset']) {
    const sanitizer = new DsmlSanitizer()
    sanitizer.push(call('x'.repeat(50)).slice(0, 120))
    sanitizer[end]()
    assert.equal(sanitizer.push('Next.'), 'Next.')
    assert.equal(sanitizer.finish().leak, 'none')
  }
})

describe('a flood that is no markup comes out whole, and little of it is held', () => {
  for (const piece of ['<', '`', '` ', '```\n', '<｜', '<｜D', '</', '<|DS ', '｜', '&lt;\n', '<invoke name="a">\n']) {
    test(JSON.stringify(piece), () => {
      const text = `${piece.repeat(200_000 / piece.length)}.`
      for (const size of [4, Infinity]) {
        const { shown, held, leak } = sanitize(text, size)
        assert.ok(shown === text && held <= MAX_DOUBT)
        assert.equal(leak, 'none')
      }
    })
  }
})

test('a flood of markup is removed', () => {
  for (const piece of ['</｜DSML｜invoke>', '<｜DSML｜', '<｜DSML｜tool_calls>', '</think>', call('x')]) {
    assert.equal(sanitize(`Start.\n${piece.repeat(10_000)}`, 4).shown, 'Start.\n', piece)
  }
})

test('a huge value is never shown, and is parsed while it fits the limit', () => {
  const line = '<li>`第一行`</li>\n'
  for (const size of [64, Infinity]) {
    const content = line.repeat(4_000_000 / line.length)
    const fits = sanitize(`${call(content)}Done.`, size)
    assert.equal(fits.shown, 'Done.')
    assert.ok(JSON.parse(fits.calls[0].arguments).content === content)
    const { shown, leak, calls, removed } = sanitize(`${call(content.repeat(3))}Done.`, size)
    assert.deepEqual([shown, leak, calls, removed.length], ['Done.', 'invoke-block', [], MAX_REMOVED])
  }
})

test('an answer about markup comes out as it went in', () => {
  const cutOff = call('npm ru').split('</')[0]
  for (const text of [
    'answer = text.split("</think>")[-1]',
    '把 <｜end▁of▁sentence｜> 设为停止词，用户轮次以<｜User｜>开头。',
    '<｜User｜>放在每条用户消息前面。',
    `格式如下：\n\n${call('你好')}`,
    `The reply stops here:\n\n${cutOff}\n\n## Remedy\n\nRaise the token limit.`,
  ]) {
    for (const size of [1, 5, Infinity]) {
      const { shown, leak } = sanitize(text, size)
      assert.deepEqual({ shown, leak }, { shown: text, leak: 'none' })
    }
  }
})

test('a call with no marker is a leak only if the request has that tool', () => {
  const text = '我看一下。\n<tool_call>\n{"name": "read", "arguments": {"path": "a.md"}}\n</tool_call>'
  for (const [tools, expected] of [
    [['read'], { shown: '我看一下。\n', leak: 'invoke-block' }],
    [['bash'], { shown: text, leak: 'none' }],
  ]) {
    const guard = new StreamGuard({ tools })
    const pushed = guard.push(text)
    const { tail, leak, calls } = guard.finish()
    assert.deepEqual({ shown: pushed + tail, leak }, expected)
    assert.deepEqual(calls, [])
  }
})
