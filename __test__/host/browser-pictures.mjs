// Takes the pictures of docs/images on DSH 0.2: `node __test__/host/browser-pictures.mjs`. It needs a Chinese font.
import { join } from 'node:path'
import { test } from 'node:test'
import { root } from '../support/install.mjs'
import { NEW_OFFICIAL } from '../support/routes.mjs'
import { LEAK } from '../support/samples.mjs'
import { openDsh } from './browser.mjs'
import { monthOfIncidents } from './browser-log.mjs'

const SCENES = {
  en: {
    task: 'Why does the build fail?',
    refrain: 'Let me check the config file once more.\n',
    answer: 'The config file is read before it is written. Move the write above the read, and the build passes.',
  },
  zh: {
    task: '构建为什么会失败？',
    refrain: '我再检查一遍配置文件的内容。\n',
    answer: '配置文件还没写入就被读取了。把写入移到读取之前，构建就能通过。',
  },
}
const MARGIN = 20

test('the pictures of the manual', async (t) => {
  const dsh = await openDsh(t, NEW_OFFICIAL)

  /** Saves what lies from the top of `first` to the bottom of `last`, as wide as `last`. */
  async function save(name, first, last, below = MARGIN) {
    await dsh.page.mouse.move(0, 0)
    const [{ y }, box] = [await first.boundingBox(), await last.boundingBox()]
    const [width, height] = [box.width + 2 * MARGIN, box.y + box.height - y + MARGIN + below]
    const clip = { x: box.x - MARGIN, y: y - MARGIN, width, height }
    await dsh.page.screenshot({ path: join(root, 'docs', 'images', `${name}.png`), clip, animations: 'disabled' })
  }

  for (const [language, { task, refrain, answer }] of Object.entries(SCENES)) {
    await dsh.visit(language, 1.5)
    const { page } = dsh
    await page.setViewportSize({ width: 1180, height: 1700 })
    await dsh.newSession()
    dsh.reply({ reasoning: refrain.repeat(300) }, LEAK, answer)
    await dsh.say(task)
    await page.locator('.dsg-line > summary').click()
    await page.locator('.dsg-incident > summary').last().click()
    await page.locator('.dsg-line pre').first().waitFor()
    await save(`line-${language}`, page.getByText(task).last(), page.locator('.dsg-line'), 8)

    for (const [name, text] of Object.entries(monthOfIncidents(140).files)) dsh.write(name, text)
    const card = await dsh.openCard()
    const activity = card.getByRole('region')
    await activity.getByRole('table').waitFor()
    await save(`card-${language}`, card, card.locator('form'), 4)
    await save(`activity-${language}`, activity.locator('header'), activity.locator('.dsg-incident').nth(3), 0)
  }
})
