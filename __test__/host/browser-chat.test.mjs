// What the user sees in the chat: the line under a turn, the notice of a retry, and /guard. One server for each host.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { HOST_ROUTES } from '../support/routes.mjs'
import { ANSWER, count, INTRO, LEAK, LOOP, REFRAIN } from '../support/samples.mjs'
import { SLOW_RETRIES } from '../support/scenes.mjs'
import { contrastOf, openDsh, skip } from './browser.mjs'

const TASK = 'Why does the build fail?'
const SESSION = /^(Fix the build|Why does the build fail\?)$/
const MARKUP = 'I will now look at the <img src=x onerror=fail()> parser once more.\n'
const WRITE = { calls: [{ name: 'write', arguments: { file_path: 'fix.txt', content: 'Fixed.\n' } }] }
const SUMMARY = 'Stream guard: cut 2 loops · asked again for 1 lost call'

for (const route of HOST_ROUTES) {
  test(`the chat on ${route}`, { skip }, async (t) => {
    const options = { title: ['Fix the build'], retryPolicy: SLOW_RETRIES, config: { retryReasoningEffort: 'low' } }
    const dsh = await openDsh(t, route, options)
    const lines = () => dsh.page.locator('.dsg-line')
    const lineSaying = (text) => lines().filter({ hasText: text })

    await dsh.step('/guard answers before the first message', async () => {
      await dsh.say('/guard')
      await dsh.see('Stream guard is on (cut and resume). No incidents in this session.')
      await dsh.screenshot('blank')
    })

    await dsh.step('a turn with two cuts and a leak gets one line, which opens to the text', async () => {
      dsh.reply(INTRO + MARKUP.repeat(300), { reasoning: LOOP }, LEAK, WRITE, ANSWER)
      await dsh.say(TASK)
      await dsh.see(SUMMARY)
      await dsh.screenshot('line')
      await lineSaying(SUMMARY).getByText(SUMMARY).click()
      const texts = lines().locator('pre')
      await texts.nth(2).waitFor()
      const [first, second, third] = await texts.allTextContents()
      assert.ok(count(first, MARKUP) > 1 && count(second, REFRAIN) > 1, `${first}${second}`)
      assert.equal(third.trim(), LEAK)
      await dsh.see('The model wrote a tool call as text')
      assert.equal(await dsh.page.locator('img[src=x]').count(), 0)
      for (const theme of ['dark', 'light']) {
        await dsh.theme(theme)
        assert.ok((await contrastOf(lines().getByText(SUMMARY))) >= 4.5, theme)
        await dsh.screenshot(`line-open-${theme}`)
      }
    })

    await dsh.step('a healthy turn gets no line', async () => {
      dsh.reply('You are welcome.')
      await dsh.say('Thank you.')
      await dsh.page.locator('[data-turn-tail]').nth(1).waitFor()
      assert.equal(await lines().count(), 1)
    })

    await dsh.step('the line and "This was not a loop" survive a restart, and /guard reads the log', async () => {
      await dsh.button('This was not a loop').first().click()
      await dsh.see('This repetition is let through')
      await dsh.restart()
      await dsh.openSession(SESSION)
      await lines().getByText(SUMMARY).click()
      await dsh.see('This repetition is let through')
      assert.equal(await dsh.button('This was not a loop').count(), 1, 'the other loop is still one')
      assert.match(await dsh.unfold('/guard', '3 incidents in this session'), /× \S+: cut and resumed/)
      // With a colon it is the heading in the open line, which is there before the command has answered.
      assert.match(await dsh.unfold('/guard last', /^Removed \d+ characters(?!:)/), /│ <｜｜DSML/)
    })

    await dsh.step('the repetition that was no loop now gets through whole, and any other is still cut', async () => {
      const before = dsh.model.requests.length
      dsh.reply({ text: `${MARKUP.repeat(150)}That was all of them.`, size: 500 })
      await dsh.say('Write it 150 times.')
      await dsh.page.locator('[data-turn-tail]').nth(2).waitFor()
      await dsh.see('That was all of them.')
      assert.deepEqual([dsh.model.requests.length - before, await lines().count()], [1, 1])

      dsh.reply(LOOP, 'Rescued.')
      await dsh.say('Look once more.')
      await dsh.see('Stream guard: cut 1 loop')
    })

    await dsh.step('the effort of a rescue does not outlast a restart, though DSH reads it from the log', async () => {
      await dsh.restart()
      await dsh.openSession(SESSION)
      await dsh.see('Stream guard: cut 1 loop')
      dsh.reply('Done again.')
      await dsh.say('And again.')
      await dsh.see('Done again.')
      const efforts = dsh.model.requests.slice(-3).map(({ effort }) => effort)
      assert.deepEqual(efforts, ['high', 'low', 'high'])
    })

    await dsh.step('a reply that stays unfinished is pointed out', async () => {
      dsh.reply('Let me read the config file first.')
      await dsh.say('Check the config.')
      await dsh.see('Stream guard: the model did not finish this reply · continued 2 unfinished replies')
      await dsh.screenshot('unfinished')
    })

    await dsh.step('a back-off is shown while it lasts, and its retry under the turn', async () => {
      dsh.reply({ end: 'drop' })
      await dsh.say('Try the other file.')
      const notice = dsh.page.getByText(/The request failed \(\w+\)\. Stream guard is trying again: 1\/5 · in \d+ s/)
      await notice.waitFor()
      await dsh.screenshot('retry')
      await dsh.button('Stop generating').click()
      await notice.waitFor({ state: 'detached' })
      await dsh.see('Stream guard: retried a failed request')
    })

    await dsh.step('/guard off in mid-answer lets that answer through', async () => {
      let goOn
      const switched = new Promise((resolve) => (goOn = resolve))
      async function* answer() {
        yield 'Here is the chant.\n\n'
        await switched
        yield `${REFRAIN.repeat(100)}The chant has ended.`
      }
      const before = [dsh.model.requests.length + 1, await lines().count()]
      dsh.reply({ text: answer() })
      await dsh.say('Chant it.')
      await dsh.see('Here is the chant.')
      await dsh.input().fill('/guard off')
      await dsh.page.keyboard.press('Enter')
      await dsh.see('Stream guard is off for this session.')
      goOn()
      await dsh.see('The chant has ended.')
      await dsh.button('Stop generating').waitFor({ state: 'detached' })
      assert.deepEqual([dsh.model.requests.length, await lines().count()], before)
      assert.doesNotMatch(JSON.stringify(dsh.model.requests.at(-1).history), /\/guard/, 'the model never sees it')
    })

    await dsh.step('in a Chinese browser, the line, /guard and its menu entry are Chinese', async () => {
      await dsh.visit('zh')
      await dsh.openSession(SESSION)
      await dsh.see('输出守卫：切断 2 处循环 · 要求重发 1 次丢失的调用')
      await dsh.input().pressSequentially('/gua')
      await dsh.see('输出守卫：查看它做了什么')
      await dsh.say('/guard on')
      await dsh.see('输出守卫已开启')
    })
  })
}
