// The real `dsh web` under Chromium, on either host.
// With STREAM_GUARD_SCREENSHOTS set to a folder, the tests also save pictures there.
import assert from 'node:assert/strict'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { chromium } from 'playwright-core'
import { createHome, startWeb } from '../support/dsh.mjs'
import { replyFrom, startModel } from '../support/model.mjs'

const { CHROME_PATH, PATH = '', STREAM_GUARD_REQUIRE_BROWSER, STREAM_GUARD_SCREENSHOTS } = process.env
/** How long a test waits for the page. It is generous, for loaded machines. */
const { STREAM_GUARD_BROWSER_TIMEOUT_MS = 120_000 } = process.env
const executablePath =
  CHROME_PATH ??
  PATH.split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)))
    .find(existsSync)

export const skip =
  !executablePath && !STREAM_GUARD_REQUIRE_BROWSER && 'no Chromium on PATH; install it or set CHROME_PATH'
export const PROFILE_PATCH = 'profiles/web/cordis.patch.yml'
export const VIEWPORT = { width: 1280, height: 860 }

/** The host's own labels, in either language. */
const HOST = {
  settings: /^(Settings|设置)$/,
  plugins: /^(Plugins|插件)$/,
  card: /Stream guard|输出守卫/,
  workspace: /^(Choose workspace|选择工作区)$/,
  editPath: /^(Edit path|编辑路径)$/,
  open: /^(Open|打开)$/,
  send: /^(Send message|发送消息)$/,
  newSession: /^(New session|新会话|新建会话)/i,
}

/**
 * Starts DSH and a browser, and gets as far as an empty chat. Everything stops when test `t` ends. `files` are written
 * into the home first; the other options are those of `startWeb`.
 */
export async function openDsh(t, route, { files = {}, title, ...options } = {}) {
  const home = await createHome({ route, profile: 'web' })
  let script = ['Hello.']
  let earlier = 0
  const model = await startModel((request, number) => replyFrom(script, request, number - earlier), { title })
  const errors = []
  let web
  let browser
  t.after(async () => {
    await browser?.close()
    await web?.stop()
    await model.close()
    home.remove()
    assert.deepEqual(errors, [])
  })

  const dsh = {
    home,
    model,
    write(name, text) {
      mkdirSync(dirname(join(home.path, name)), { recursive: true })
      writeFileSync(join(home.path, name), text)
    },
    /** The model's next replies. The last one repeats. */
    reply(...replies) {
      script = replies
      earlier = model.requests.length
    },
    url: () => web.url,
    button: (name) => dsh.page.getByRole('button', { name, exact: true }),
    see: (text) => dsh.page.getByText(text).filter({ visible: true }).first().waitFor(),
    input: () => dsh.page.locator(route.isNew ? '[contenteditable=true]' : 'textarea').last(),

    /** Opens the UI anew, in a browser of this language. */
    async visit(locale, deviceScaleFactor = 1) {
      await dsh.page?.context().close()
      dsh.page = await browser.newPage({
        locale,
        viewport: VIEWPORT,
        deviceScaleFactor,
      })
      dsh.page.setDefaultTimeout(Number(STREAM_GUARD_BROWSER_TIMEOUT_MS))
      dsh.page.on('pageerror', (error) => errors.push(error))
      dsh.page.on('dialog', (dialog) => dialog.accept())
      await dsh.page.goto(web.url)
    },

    async restart() {
      await dsh.page.goto('about:blank')
      await web.stop()
      web = await startWeb(home, { model, ...options })
      await dsh.page.goto(web.url)
    },

    async say(text) {
      await dsh.input().fill(text)
      await dsh.button(HOST.send).click()
    },

    /** Runs a command, unfolds its answer and returns the text. */
    async unfold(command, summary) {
      await dsh.say(command)
      await dsh.page.getByText(summary).last().click()
      return dsh.page.locator('pre').filter({ hasText: summary }).last().textContent()
    },

    newSession: () => dsh.page.getByRole('button', { name: HOST.newSession }).first().click(),
    /** The list shows a session's first message until DSH has saved its title. */
    openSession: (name) => dsh.page.getByRole('treeitem').getByText(name).first().click(),

    /** Goes to the card. On the old host it is left folded. */
    async findCard() {
      if (!route.isNew) await dsh.button(HOST.settings).click()
      await dsh.button(HOST.plugins).click()
      if (route.isNew) await dsh.page.getByText(HOST.card).first().click()
      const card = dsh.page.locator(route.isNew ? '.dsg-page' : '.dsg-card')
      await card.waitFor()
      return card
    },
    async openCard() {
      const card = await dsh.findCard()
      if (!route.isNew) await card.getByRole('button', { expanded: false }).click()
      return card
    },
    leaveCard: () => (route.isNew ? dsh.newSession() : dsh.page.keyboard.press('Escape')),

    /** Switches the theme, and waits until nothing moves. */
    async theme(colorScheme) {
      await dsh.page.emulateMedia({ colorScheme })
      await dsh.page.waitForFunction((dark) => 'dsDarkTheme' in document.body.dataset === dark, colorScheme === 'dark')
      await dsh.page.evaluate(() => {
        for (const animation of document.getAnimations()) if (animation instanceof CSSTransition) animation.finish()
      })
    },

    async screenshot(name, part = dsh.page, settings = {}) {
      if (!STREAM_GUARD_SCREENSHOTS) return
      const path = join(STREAM_GUARD_SCREENSHOTS, `${route.host.name}-${name}.png`)
      await part.screenshot({ path, animations: 'disabled', ...settings })
    },

    /** A subtest that leaves a picture of the page if it fails. */
    step: (name, body) =>
      t.test(name, async () => {
        try {
          await body()
        } catch (error) {
          await dsh.screenshot(`failed-${name.replace(/\W+/g, '-').slice(0, 40)}`)
          throw error
        }
      }),
  }

  for (const [name, text] of Object.entries(files)) dsh.write(name, text)
  web = await startWeb(home, { model, ...options })
  browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] })
  await dsh.visit('en')
  await dsh.page.getByRole('dialog').getByRole('button').last().click()
  await dsh.button(HOST.workspace).click()
  await dsh.button(HOST.editPath).click()
  await dsh.page.getByRole('dialog').getByRole('textbox').fill(home.cwd)
  await dsh.page.keyboard.press('Enter')
  await dsh.button(HOST.open).click()
  await dsh.page.getByRole('dialog').waitFor({ state: 'hidden' })
  return dsh
}

/** The WCAG contrast between a colour of an element and the nearest opaque background. */
export function contrastOf(locator, property = 'color') {
  return locator.evaluate((element, property) => {
    const canvas = new OffscreenCanvas(1, 1).getContext('2d')
    const channels = (color) => {
      canvas.clearRect(0, 0, 1, 1)
      canvas.fillStyle = color
      canvas.fillRect(0, 0, 1, 1)
      return [...canvas.getImageData(0, 0, 1, 1).data].map((value) => value / 255)
    }
    const linear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4)
    const light = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05
    let ground = element.parentElement
    while (ground.parentElement && channels(getComputedStyle(ground).backgroundColor)[3] < 1)
      ground = ground.parentElement
    const pair = [getComputedStyle(element)[property], getComputedStyle(ground).backgroundColor]
      .map(channels)
      .map(light)
    return Math.max(...pair) / Math.min(...pair)
  }, property)
}
