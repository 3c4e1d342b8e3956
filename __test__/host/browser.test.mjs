// The card and /guard, in the real `dsh web` under Chromium.
// With STREAM_GUARD_SCREENSHOTS set to a folder, it also saves pictures there, those of docs/images among them.
import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { test } from 'node:test'
import { chromium } from 'playwright-core'
import { createHome, startWeb } from '../support/dsh.mjs'
import { startModel, textOf } from '../support/model.mjs'
import { count, LOOP } from '../support/samples.mjs'

const { CHROME_PATH, PATH = '', STREAM_GUARD_REQUIRE_BROWSER, STREAM_GUARD_SCREENSHOTS } = process.env
const executablePath =
  CHROME_PATH ??
  PATH.split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)))
    .find(existsSync)
const skip = !executablePath && !STREAM_GUARD_REQUIRE_BROWSER && 'no Chromium on PATH; install it or set CHROME_PATH'

const WORDS = {
  en: {
    settings: 'Settings',
    plugins: 'Plugins',
    card: 'Stream guard',
    builtIn: 'Agent loop',
    workspace: 'Choose workspace',
    editPath: 'Edit path',
    open: 'Open',
    send: 'Send message',
  },
  zh: {
    settings: '设置',
    plugins: '插件',
    card: '输出守卫',
    builtIn: 'Agent 循环',
    workspace: '选择工作区',
    editPath: '编辑路径',
    open: '打开',
    send: '发送消息',
  },
}

/** Starts DSH and a browser, and gets as far as an empty chat. Everything stops when test `t` ends. */
async function openDsh(t, { language, script, config }) {
  const words = WORDS[language]
  const home = await createHome({ profile: 'web' })
  const model = await startModel(script)
  // Under SSH, DSH picks folders in the page and not in a window of the system.
  const start = () => startWeb(home, { model, config, env: { SSH_TTY: 'test' } })
  let web = await start()
  let browser
  const errors = []
  t.after(async () => {
    await browser?.close()
    await web.stop()
    await model.close()
    home.remove()
    assert.deepEqual(errors, [])
  })
  browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] })
  const page = await browser.newPage({ locale: language, viewport: { width: 1280, height: 860 } })
  page.setDefaultTimeout(120_000)
  page.on('pageerror', (error) => errors.push(error))
  const button = (name) => page.getByRole('button', { name, exact: true })

  await page.goto(web.url)
  await page.getByRole('dialog').getByRole('button').last().click()
  await button(words.workspace).click()
  await button(words.editPath).click()
  await page.getByRole('dialog').getByRole('textbox').fill(home.cwd)
  await page.keyboard.press('Enter')
  await button(words.open).click()
  await page.getByRole('dialog').waitFor({ state: 'hidden' })

  const cardNamed = (name) => page.getByRole('listitem').filter({ has: page.getByRole('button', { name }) })
  return {
    page,
    model,
    button,
    builtInCard: cardNamed(words.builtIn),
    see: (text) => page.getByText(text).first().waitFor(),
    async say(text) {
      await page.locator('textarea').fill(text)
      await button(words.send).click()
    },
    /** Runs a command, unfolds its answer and returns the text. */
    async unfold(command, summary) {
      await this.say(command)
      await page.getByText(summary).last().click()
      return page.locator('pre').filter({ hasText: summary }).last().textContent()
    },
    async findCard() {
      await button(words.settings).click()
      await button(words.plugins).click()
      const card = cardNamed(words.card)
      await card.getByRole('button', { expanded: false }).waitFor()
      return card
    },
    async openCard() {
      const card = await this.findCard()
      await card.getByRole('button').click()
      return card
    },
    closeSettings: () => page.keyboard.press('Escape'),
    async restart() {
      await page.goto('about:blank')
      await web.stop()
      web = await start()
      await page.goto(web.url)
    },
  }
}

async function screenshot(part, name) {
  if (!STREAM_GUARD_SCREENSHOTS) return
  await part.screenshot({ path: join(STREAM_GUARD_SCREENSHOTS, name), animations: 'disabled' })
}

const LINE = 'I will now look at the <img src=x onerror=fail()> parser once more.'
const repeating = (ending) => `${`${LINE}\n`.repeat(8)}${ending}`

test('the card tunes the next response, survives a restart and restores; /guard shows the cut', { skip }, async (t) => {
  const script = [repeating('First ending.'), repeating('Second ending.'), 'Rescued.', repeating('Third ending.')]
  // Only the threshold is to decide.
  const config = { stallCalls: 2, detector: { enabled: false } }
  const dsh = await openDsh(t, { language: 'en', script, config })
  const { page, model, button, see } = dsh
  const threshold = page.getByLabel('Threshold (lines)')

  let card = await dsh.openCard()
  assert.equal(await page.getByLabel('Stalled calls').inputValue(), '2', 'cordis.patch.yml is the base')
  await screenshot(card, 'card-en.png')
  await threshold.fill('1')
  await see('Enter a whole number from 2 to 1000.')
  assert.equal(await button('Apply').isDisabled(), true)
  await screenshot(page, 'invalid.png')
  await threshold.fill('20')
  await page.getByLabel('Similarity (%)').fill('97.5')
  await card.getByText('Advanced').click()
  await page.getByLabel('Stalled calls').fill('9')
  await button('Apply').click()
  await see('Saved.')
  await dsh.closeSettings()

  await dsh.say('Please check the parser.')
  await see('First ending.')
  assert.equal(model.requests.length, 1, 'eight copies are under the new threshold')

  await dsh.restart()
  card = await dsh.openCard()
  const shown = () =>
    Promise.all([/^Threshold/, /^Similarity/, 'Stalled calls'].map((name) => card.getByLabel(name).inputValue()))
  assert.deepEqual(await shown(), ['20', '97.5', '9'])
  await button('Restore defaults').click()
  await see('Saved.')
  assert.deepEqual(await shown(), ['5', '95', '2'])
  await dsh.closeSettings()

  await dsh.say('Please check it again.')
  await see('Rescued.')
  await see(/\[\d+ characters removed\]/)
  assert.equal(count(await page.getByText(LINE).last().textContent(), LINE), 1)
  const resumed = model.requests[2].body.messages.findLast(({ role }) => role === 'assistant')
  assert.equal(count(textOf(resumed), LINE), 1)

  assert.match(await dsh.unfold('/guard', '1 incident in this session'), /1 × \S+: cut and resumed/)
  assert.ok((await dsh.unfold('/guard last', /^Removed \d+ characters/)).includes(`│ ${LINE}`))
  assert.equal(await page.locator('img[src=x]').count(), 0)

  await screenshot(page, 'chat.png')

  await dsh.say('/guard off')
  await see('Stream guard is off for this session.')
  await dsh.say('Now repeat it on purpose.')
  await see('Third ending.')
  assert.equal(model.requests.length, 4)
  assert.doesNotMatch(JSON.stringify(model.requests[3].body), /\/guard/, 'the model never sees the command')
})

test('in Chinese, the card looks like a built-in one in both themes, and /guard follows the user', {
  skip,
}, async (t) => {
  const dsh = await openDsh(t, { language: 'zh', script: ['好的。'] })
  const { page } = dsh
  await dsh.say('请检查解析器。')
  await dsh.see('好的。')
  await dsh.say('/guard')
  await dsh.see('输出守卫已开启')

  const card = await dsh.findCard()
  const lookOf = (locator) =>
    locator.evaluate(async (element) => {
      await Promise.allSettled(element.getAnimations().map(({ finished }) => finished))
      const { backgroundColor, border, borderRadius, color, width, height } = getComputedStyle(element)
      return { backgroundColor, border, borderRadius, color, width, height }
    })
  for (const colorScheme of ['dark', 'light']) {
    const before = (await lookOf(card)).color
    await page.emulateMedia({ colorScheme })
    await page.waitForFunction(
      ([element, color]) => getComputedStyle(element).color !== color,
      [await card.elementHandle(), before],
    )
    assert.deepEqual(await lookOf(card), await lookOf(dsh.builtInCard), colorScheme)
  }

  await card.getByRole('button').click()
  await screenshot(card, 'card-zh.png')
  await page.emulateMedia({ colorScheme: 'dark' })
  await card.getByText('高级').click()
  await card.getByLabel('提示语言').selectOption('English')
  await card.getByLabel('执行泄漏的调用').click()
  await screenshot(page, 'advanced-dark.png')
  await page.route('**/api/settings.mutate', (route) => route.abort(), { times: 1 })
  await dsh.button('应用').click()
  await dsh.see('DSH 未能保存')
  await dsh.button('应用').click()
  await dsh.see('已保存')
  await dsh.closeSettings()
  await dsh.say('/guard on')
  await dsh.see('Stream guard is on')
})

test('the effort of a rescue does not outlast a restart, though DSH reads it from the log', { skip }, async (t) => {
  const script = [LOOP, 'Rescued.', 'Done again.']
  const dsh = await openDsh(t, { language: 'en', script, config: { retryReasoningEffort: 'low' } })
  await dsh.say('Please check the parser.')
  await dsh.see('Rescued.')
  await dsh.restart()
  // The list shows the first message if DSH had not yet saved the title.
  await dsh.page.getByText(/^(A title|Please check the parser\.)$/).click()
  await dsh.see('characters removed')
  await dsh.say('Please check it again.')
  await dsh.see('Done again.')
  assert.deepEqual(
    dsh.model.requests.map(({ body }) => body.reasoning_effort),
    ['high', 'low', 'high'],
  )
})
