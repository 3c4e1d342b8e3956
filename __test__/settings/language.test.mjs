import assert from 'node:assert/strict'
import { test } from 'node:test'
import { mount } from './parts.mjs'

const hostIn = (preference) => ({ settings: { describe: () => [{ ns: 'locale', value: { preference } }] } })
const TRACE = 'TypeError: the value is not a function\n    at main (app.js:3:1)\n'.repeat(40)

for (const [expected, message] of [
  ['zh', '继续'],
  ['zh', '幫我看看這個檔案'],
  ['zh', '把 src/app/main.ts 里的 useEffect 改成 useMemo'],
  ['zh', `这个报错是什么意思？\r\n${TRACE}`],
  ['zh', `${TRACE}\n怎么修？\n`],
  ['zh', `帮我看看这个报错：${TRACE}`],
  ['zh', '运行 `git log --oneline --all --graph`'],
  ['en', 'Please fix the build'],
  ['en', 'Why is the label 设置 drawn twice in the header?'],
  ['en', 'Translate this file:\n你好，世界。\n今天天气很好。\nKeep the line breaks.'],
  ['en', '設定画面の不具合を直してください'],
  ['en', 'Исправь эту ошибку, пожалуйста'],
]) {
  test(`${JSON.stringify(message.slice(0, 40))} is answered in ${expected}`, async (t) => {
    const { language, agent } = await mount(t)
    const user = agent('a')
    language.heard(user, expected === 'zh' ? 'Let us start in English' : '先用中文')
    language.heard(user, message)
    assert.equal(language.of(user), expected)
  })
}

test('a word or two changes nothing', async (t) => {
  const { language, agent } = await mount(t)
  const user = agent('a')
  for (const message of ['修一下构建', 'continue', 'ok thanks', '', '👍']) language.heard(user, message)
  assert.equal(language.of(user), 'zh')
})

test('each session has its own language, and a subagent takes that of its session', async (t) => {
  const { language, agent } = await mount(t)
  const [chinese, english] = [agent('a'), agent('b')]
  const child = agent('c', { origin: 'subagent', parentSession: 'a' })
  language.heard(chinese, '修一下构建')
  language.heard(english, 'Please fix the build')
  language.heard(child, 'Read the log and report back')
  assert.deepEqual([chinese, english, child].map(language.of), ['zh', 'en', 'zh'])
})

test('a session that has said nothing yet takes the language last written', async (t) => {
  const { language, agent } = await mount(t)
  language.heard(agent('a'), '修一下构建')
  assert.equal(language.of(agent('b')), 'zh')
})

for (const [name, config, services, expected] of [
  ['the option wins over the host', { language: 'en' }, hostIn('zh'), 'en'],
  ['the host wins over the message', {}, hostIn('en'), 'en'],
  ['a third language on the host gives English', {}, hostIn('ja'), 'en'],
  ['a host that follows the browser leaves it to the message', {}, hostIn(undefined), 'zh'],
  ['so does a host that cannot tell', {}, { settings: { describe: assert.fail } }, 'zh'],
]) {
  test(name, async (t) => {
    const { language, agent } = await mount(t, config, services)
    const user = agent('a')
    language.heard(user, '修一下构建')
    assert.equal(language.of(user), expected)
  })
}
