// The browser half of the plugin: what it puts where, on old and new hosts.
// `node scripts/generate.mjs` bundles this folder into plugin/client.js, which is what DSH serves.
import { Card } from './card/card.jsx'
import { createDrafts } from './card/drafts.mjs'
import { Dock } from './chat/dock.jsx'
import { createSessions } from './chat/sessions.mjs'
import { TurnLine, TurnLineNode, turnLineNode } from './chat/turn-line.jsx'
import { connect } from './server.mjs'
import { DICTIONARIES } from './words/index.mjs'

/** @import { Context } from '@deepseek-ai/cordis' */

export const name = 'stream-guard'
export const inject = ['slots', 'locale']

/**
 * Puts a component into a slot, once the host has declared it. Our props have names that no host fills.
 * @type {(ctx: Context, slot: { name: string, key?: string, id?: string, order?: number }, component: unknown, props: object) => void}
 */
function mount(ctx, slot, component, props) {
  const slots = ctx.get('slots')
  slots.inject(slot.name, () => slots.register({ ...slot, locale: name, inject: () => props }, component))
}

/** @type {(ctx: Context, event: string, listener: (...values: any[]) => void) => void} */
const listen = (ctx, event, listener) => void ctx.on(/** @type {any} */ (event), listener)

/**
 * Each host declares one of the two slots and provides one of the two services; the other never comes.
 * @param {Context} ctx
 * @param {import('./server.mjs').Call} call
 */
function mountCard(ctx, call) {
  /** @type {(scoped: Context, form: SettingsForm) => void} */
  function mountWith(scoped, form) {
    const props = { guard: { call, form, drafts: createDrafts(scoped, form) } }
    mount(scoped, { name: 'settings.plugin.item', key: name }, Card, props)
    mount(scoped, { name: 'plugins.bundle.config', key: 'dsh-stream-guard' }, Card, props)
  }
  ctx.inject(['settingsScope'], (scoped) => mountWith(scoped, scoped.get('settingsScope').bind({ namespace: name })))
  ctx.inject(['configForms'], (scoped) => mountWith(scoped, scoped.get('configForms').get(name)))
}

/**
 * @param {Context} ctx
 * @param {import('./server.mjs').Call} call
 */
function mountChat(ctx, call) {
  const sessions = createSessions(call)
  const props = { guard: { call, sessions } }
  mount(ctx, { name: 'conversation.input.dock', id: name }, Dock, props)
  ctx.inject(['uiConversation'], (scoped) => {
    mount(scoped, { name: 'conversation.chat.turnTail', id: name, order: 100 }, TurnLine, props)
  })
  // On old hosts that slot has room for one entry, which the list of written files takes. So there we add a chat item.
  ctx.inject(['conversationEvents'], (scoped) => {
    scoped.get('conversationEvents').register(turnLineNode)
    mount(scoped, { name: 'conversation.chat.node', key: turnLineNode.kind }, TurnLineNode, props)
  })

  listen(ctx, 'command/executed', (session, command, { text }) => {
    if (command === 'guard') sessions.answered(session, text)
  })
  listen(ctx, 'connection/reset', sessions.refreshAll)
  // A subagent may still be at work when its parent's turn has ended.
  ctx.effect(() => {
    window.addEventListener('focus', sessions.refreshAll)
    return () => window.removeEventListener('focus', sessions.refreshAll)
  })
}

/** @param {Context} ctx */
export function apply(ctx) {
  const call = connect(ctx)
  const locale = ctx.get('locale')
  ctx.effect(() => locale.register(name, DICTIONARIES))
  ctx.effect(() => {
    const style = document.head.appendChild(document.createElement('style'))
    style.textContent = BUNDLED_STYLE
    return () => style.remove()
  })

  // Only the page knows the browser's language. If this call fails, /guard may just answer in another language.
  const tellLanguage = () => void call('language', { language: locale.getLocale().active }).catch(() => {})
  ctx.inject(['connection'], tellLanguage)
  listen(ctx, 'locale/change', tellLanguage)
  listen(ctx, 'connection/reset', tellLanguage)

  mountCard(ctx, call)
  mountChat(ctx, call)
}
