// The plugin's page: the card and the last 30 days. One server for each host.
import assert from 'node:assert/strict'
import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { parse } from 'yaml'
import { HOST_ROUTES } from '../support/routes.mjs'
import { LOOP } from '../support/samples.mjs'
import { contrastOf, openDsh, PROFILE_PATCH, skip, VIEWPORT } from './browser.mjs'
import { monthOfIncidents } from './browser-log.mjs'

const PATCH = `# Tried and dropped:
# - id: llm-retry
#   disabled: true
- id: stream-guard
  config:
    # Our reports repeat a heading.
    stallCalls: 2 # three was too slow
    dsml:
      continueText: |-
        The call was lost.
        Send it again.
`
const COMMENTS = PATCH.match(/#.*/g)

/** Whether the whole of an element can be seen, with nothing over it. */
const isInView = (locator) =>
  locator.evaluate((element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect()
    return [top + 2, bottom - 2].every((y) => element.contains(document.elementFromPoint((left + right) / 2, y)))
  })

async function anyHost(dsh, route) {
  const read = (name) => readFileSync(join(dsh.home.path, name), 'utf8')
  const stored = () =>
    route.isNew
      ? parse(read(PROFILE_PATCH)).find(({ id }) => id === 'stream-guard').config
      : parse(read('settings.yaml'))['stream-guard']
  const field = (label) => dsh.page.locator('.dsg').getByLabel(label, { exact: true })
  const advanced = () => dsh.page.locator('.dsg').getByText('Advanced').click()
  const assertCommentsStay = () => assert.deepEqual(read(PROFILE_PATCH).match(/#.*/g), COMMENTS)
  async function apply() {
    await dsh.button('Apply').click()
    await dsh.see('Saved.')
  }

  await dsh.step('the first screen has switches and no thresholds, and an empty log is explained', async () => {
    const card = await dsh.openCard()
    await dsh.see('Nothing has needed the guard.')
    assert.equal(await card.getByRole('switch').count(), 9)
    assert.equal(await card.getByRole('textbox').count(), 0)
    await dsh.screenshot('first-screen')
  })

  await dsh.step('a change is marked as unsaved, keeps Apply in view, and outlives leaving the page', async () => {
    await dsh.page.setViewportSize({ ...VIEWPORT, height: 600 })
    await field('Guard responses').click()
    await dsh.see('Unsaved')
    assert.ok(await isInView(dsh.button('Apply')))
    await dsh.screenshot('unsaved')
    await dsh.page.setViewportSize(VIEWPORT)
    await dsh.leaveCard()
    await dsh.openCard()
    await dsh.see('Not saved yet.')
    assert.equal(await field('Guard responses').isChecked(), false)
    await dsh.button('Discard').click()
    assert.equal(await field('Guard responses').isChecked(), true)
  })

  await dsh.step('Apply keeps comments, line breaks and the focus, and holds for the next response', async () => {
    await field('Mode').selectOption('Observe')
    await advanced()
    await field('Threshold (lines)').fill('1')
    await dsh.see('Enter a whole number from 2 to 1000.')
    assert.equal(await dsh.button('Apply').isDisabled(), true)
    await field('Threshold (lines)').fill('60')
    await field('Continue with').fill(`${await field('Continue with').inputValue()} Now.`)
    await dsh.screenshot('advanced')
    await dsh.button('Apply').focus()
    await dsh.page.keyboard.press('Enter')
    await dsh.see('Saved.')
    assert.equal(await dsh.page.evaluate(() => document.activeElement.textContent), 'Apply')
    const { mode, repeater, dsml } = stored()
    assert.deepEqual([mode, repeater.threshold], ['observe', 60])
    assert.equal(dsml.continueText, 'The call was lost.\nSend it again. Now.')
    assertCommentsStay()

    await dsh.leaveCard()
    dsh.reply({ text: `${LOOP}The parser is sound.`, size: 500 })
    await dsh.say('Please check the parser.')
    await dsh.see('Stream guard: found 1 problem and changed nothing')
    assert.equal(dsh.model.requests.length, 1)
  })

  await dsh.step('values survive a restart; Restore defaults waits for Apply, and keeps the comments', async () => {
    await dsh.restart()
    await dsh.openCard()
    await advanced()
    const shown = () => Promise.all(['Mode', 'Threshold (lines)', 'Stalled calls'].map((it) => field(it).inputValue()))
    assert.deepEqual(await shown(), ['observe', '60', '2'])
    await dsh.button('Restore defaults').click()
    await dsh.see('Apply saves them.')
    assert.equal(stored().mode, 'observe')
    await apply()
    // On the old host, cordis.patch.yml lies beneath the card.
    assert.deepEqual(await shown(), ['rescue', '5', route.isNew ? '3' : '2'])
    assertCommentsStay()
    await advanced()
  })

  await dsh.step('a save that does not reach DSH says so, and can be tried again', async () => {
    await field('Stuck tasks').click()
    await dsh.page.route('**/*', (request) => request.abort())
    await dsh.button('Apply').click()
    await dsh.see('Check that it is running')
    await dsh.page.unrouteAll()
    await apply()
    assert.deepEqual(stored().stuck, { enabled: false })
  })

  await dsh.step('the last 30 days are shown from a full log, and an incident opens to its text', async () => {
    const { files, total } = monthOfIncidents()
    for (const [name, text] of Object.entries(files)) dsh.write(name, text)
    await dsh.button('Refresh').click()
    await dsh.see(`${total.toLocaleString('en')} incidents`)
    const activity = dsh.page.getByRole('region', { name: 'Last 30 days' })
    assert.equal(await activity.getByRole('img').count(), 30)
    assert.equal(await activity.getByRole('row').count(), 3)
    await activity.locator('summary').first().click()
    assert.match(await activity.locator('pre').textContent(), /^<b>Let me check\.<\/b> /)
    await dsh.screenshot('activity-full', activity)
  })

  await dsh.step('hints and a switch that is off can be seen in both themes, and labels at 500 px', async () => {
    const hint = dsh.page.getByText('Text that keeps repeating itself.')
    await hint.scrollIntoViewIfNeeded()
    for (const theme of ['dark', 'light']) {
      await dsh.theme(theme)
      assert.ok((await contrastOf(hint)) >= 4.5, theme)
      assert.ok((await contrastOf(field('Stuck tasks'), 'borderColor')) >= 3, theme)
      await dsh.screenshot(`card-${theme}`)
    }
    await dsh.page.setViewportSize({ width: 500, height: 860 })
    await advanced()
    const linesOfLabels = await dsh.page
      .locator('.dsg label')
      .evaluateAll((all) => all.map((it) => it.getClientRects().length))
    await field('Mode').scrollIntoViewIfNeeded()
    await dsh.screenshot('narrow')
    assert.ok(Math.max(...linesOfLabels) <= 2, `${linesOfLabels}`)
    await dsh.page.setViewportSize(VIEWPORT)
  })

  await dsh.step('the log is served only to whoever the host lets in', async () => {
    const url = new URL(route.isNew ? '/api/stream-guard' : '/stream-guard/health', dsh.url())
    // The new host wants its token. The old one has none, and turns away the pages of other sites.
    const headers = { 'content-type': 'application/json', ...(!route.isNew && { origin: 'http://other.invalid' }) }
    const { status } = await fetch(url, { method: 'POST', headers, body: '{"name":"health"}' })
    assert.equal(status, route.isNew ? 401 : 403)
  })
  return { field, read, apply, advanced }
}

async function oldHost(dsh) {
  await dsh.step('folded, the card looks like a built-in one in both themes', async () => {
    const card = await dsh.findCard()
    const builtIn = dsh.page.getByRole('listitem').filter({ hasText: 'Agent loop' })
    const lookOf = (locator) =>
      locator.evaluate((element) => {
        const { backgroundColor, border, borderRadius, color, width, height } = getComputedStyle(element)
        return { backgroundColor, border, borderRadius, color, width, height }
      })
    for (const theme of ['dark', 'light']) {
      await dsh.theme(theme)
      assert.deepEqual(await lookOf(card), await lookOf(builtIn), theme)
    }
    await dsh.leaveCard()
  })
}

async function newHost(dsh, { field, read, apply, advanced }) {
  const inHome = (name) => join(dsh.home.path, name)
  const alertSaying = (text) => dsh.page.getByRole('alert').filter({ hasText: text }).waitFor()

  await dsh.step('a bad value is named with its file, loops are still cut, and the card corrects it', async () => {
    dsh.write(
      PROFILE_PATCH,
      `${read(PROFILE_PATCH).replace(/^- id: stream-guard\n( .*\n)*/m, '')}- id: stream-guard\n  config:\n    repeater: { threshold: 1 }\n`,
    )
    await dsh.restart()
    await dsh.newSession()
    dsh.reply(LOOP, 'Rescued.')
    await dsh.say('Please check the lexer.')
    await dsh.see('Stream guard: cut 1 loop')
    await dsh.openCard()
    await alertSaying(`${inHome(PROFILE_PATCH)}: repeater.threshold must be an integer from 2 to 1000, not 1`)
    await dsh.screenshot('fault')
    await advanced()
    await field('Threshold (lines)').fill('6')
    await apply()
    await dsh.page.locator('.dsg').getByRole('alert').waitFor({ state: 'detached' })
  })

  await dsh.step('a YAML error elsewhere in the file is named, and the file is left alone', async () => {
    const sound = read(PROFILE_PATCH)
    const broken = `${sound}- id: other\n  config: { open\n`
    await field('Mode').selectOption('Cut only')
    dsh.write(PROFILE_PATCH, broken)
    await dsh.button('Apply').click()
    await alertSaying(/cordis\.patch\.yml: .* at line \d+/)
    await dsh.see('Not saved:')
    assert.equal(read(PROFILE_PATCH), broken)
    dsh.write(PROFILE_PATCH, sound)
    await apply()
  })

  await dsh.step("a row in the home's patch file is named as what overrides the card", async () => {
    const before = read(PROFILE_PATCH)
    dsh.write('cordis.patch.yml', '- id: stream-guard\n  config:\n    hardStop: 4\n')
    await dsh.button('Restore defaults').click()
    await dsh.button('Apply').click()
    await alertSaying(`The stream-guard row in ${inHome('cordis.patch.yml')} overrides this page.`)
    await dsh.see('Not saved:')
    assert.equal(read(PROFILE_PATCH), before)
    await dsh.screenshot('overridden')
    rmSync(inHome('cordis.patch.yml'))
  })
}

for (const route of HOST_ROUTES) {
  test(`the plugin's page on ${route}`, { skip }, async (t) => {
    const dsh = await openDsh(t, route, { files: { [PROFILE_PATCH]: PATCH } })
    if (!route.isNew) await oldHost(dsh)
    const card = await anyHost(dsh, route)
    if (route.isNew) await newHost(dsh, card)
  })
}
