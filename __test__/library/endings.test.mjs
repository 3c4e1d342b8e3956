// The wording of endings is tested in Rust; this is about what reaches `Finished.announces`.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { StreamGuard } from '../../index.js'
import { healthyText } from './samples.mjs'

const ANNOUNCEMENTS = ['好的，我现在来修改配置文件：', '测试没过，我先看一下日志。', 'Let me run the tests.']
const ANSWERS = ['配置已经改好，测试全部通过。', '如果需要，我可以再补一个测试。', 'Let me know which one you prefer.']

function finish(text, { kind = 'text', size = 4, guard = new StreamGuard() } = {}) {
  for (let at = 0; at < text.length; at += size) guard.push(text.slice(at, at + size), kind)
  return guard.finish(kind)
}

test('an announcement is reported however it is split', () => {
  for (const text of ANNOUNCEMENTS)
    for (const size of [1, 4, 1000]) assert.equal(finish(text, { size }).announces, true, text)
})

test('a finished answer is not', () => {
  for (const text of ANSWERS) assert.ok(!finish(text).announces, text)
})

test('only the end of a long answer counts', () => {
  const body = healthyText('en', 80_000, 1).replaceAll('`', '')
  assert.equal(finish(`${body}\n\n${ANNOUNCEMENTS[0]}`).announces, true)
  assert.ok(!finish(`${ANNOUNCEMENTS[0]}\n\n${body}\n\n${ANSWERS[0]}`).announces)
})

test('reasoning announces nothing', () => {
  assert.ok(!finish(ANNOUNCEMENTS[2], { kind: 'reasoning' }).announces)
})

test('leaked closers do not hide an announcement', () => {
  assert.equal(finish(`${ANNOUNCEMENTS[2]}\n</｜DSML｜invoke>\n</｜DSML｜tool_calls>`).announces, true)
})

test('a block is judged without the one before it', () => {
  const guard = new StreamGuard()
  assert.equal(finish(ANNOUNCEMENTS[0], { guard }).announces, true)
  assert.ok(!finish('', { guard }).announces)
})
