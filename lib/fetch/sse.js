// Puts a translation of events onto the bytes of a server-sent event stream. A chunk of bytes that holds only whole,
// healthy events goes out as it came, and any other healthy event keeps the text of its data.
const { StringDecoder } = require('node:string_decoder')
const { isObject, parsed } = require('../adapters/json.js')
const { Outbox } = require('../core/outbox.js')

/** @import { EventSourceMessage } from 'eventsource-parser' */
/** @import { ChatTranslation } from '../adapters/formats/chat.js' */

const DONE = '[DONE]'

/** @type {typeof import('eventsource-parser').createParser} */
let createParser

/**
 * Must have finished before a translation is made. The plugin and the other adapters never need the parser. It is an ES
 * module, and `require` would throw while the program is importing it too.
 */
async function loadParser() {
  createParser ??= (await import('eventsource-parser')).createParser
}

class EventTranslation {
  /** @type {Outbox<Uint8Array>} */
  outbox = new Outbox()

  #decoder = new StringDecoder('utf8')
  #parser = createParser({
    onEvent: (event) => this.#onEvent(event),
    onComment: (comment) => this.#ready.push(`: ${comment}\n\n`),
  })
  /** What goes out for the present chunk of bytes. @type {(EventSourceMessage | string)[]} */
  #ready = []
  /** The event that each item was read from. @type {WeakMap<object, EventSourceMessage>} */
  #originals = new WeakMap()
  /** The body so far, until its first event or comment: it may turn out to be no event stream. @type {Uint8Array[] | undefined} */
  #unread = []
  #isBetweenEvents = true
  #isUnchanged = true
  #isStart = true
  #hasRunOut = false
  #namesEvents = false
  /** Why the stream of a follow-up request is read no further. @type {string | undefined} */
  #breakage
  #terminator
  #isFollowUp

  /**
   * @param {Pick<ChatTranslation, 'outbox' | 'attempt' | 'usage' | 'stops' | 'push' | 'cut' | 'close' | 'abandon' | 'sendEnd' | 'breakOff'>} inner
   * @param {string | undefined} terminator
   * @param {EventTranslation} [previous] that of the attempt before
   */
  constructor(inner, terminator, previous) {
    this.inner = inner
    this.#isFollowUp = previous !== undefined
    if (previous) this.#namesEvents = previous.#namesEvents
    this.#terminator = terminator
  }

  get stops() {
    return this.inner.stops || this.#breakage !== undefined
  }

  /** @param {Uint8Array} bytes */
  push(bytes) {
    let text = this.#decoder.write(bytes)
    if (this.#isStart && text) {
      text = text.replace(/^\uFEFF/, '')
      this.#isStart = false
    }
    this.#isUnchanged = this.#isBetweenEvents
    this.#parser.feed(text)
    this.#isBetweenEvents = bytes.at(-1) === 10 && (text.endsWith('\n\n') || text.endsWith('\r\n\r\n'))
    if (this.#ready.length > 0) this.#unread = undefined
    if (this.#isUnchanged && this.#isBetweenEvents && !this.stops) {
      this.#ready.length = 0
      return true
    }
    this.#unread?.push(bytes)
    this.#send()
    return false
  }

  cut() {
    if (this.#breakage) {
      this.inner.attempt.stands = true
      this.inner.breakOff()
      this.inner.attempt.giveUp(this.#breakage)
    } else this.inner.cut()
    this.#collect()
    if (!this.inner.attempt.notice) this.#terminate()
    this.#send()
  }

  close() {
    this.#hasRunOut = true
    this.#parser.feed(`${this.#decoder.end()}\n\n`)
    this.#noteBreakage('its stream broke off')
    if (this.stops) return this.cut()
    for (const bytes of this.#unread ?? []) this.outbox.send(bytes)
    this.inner.close()
    this.#collect()
    this.#send()
  }

  abandon() {
    this.inner.abandon()
    this.#collect()
    this.#send()
  }

  release() {}

  /** The end of the response, which was withheld for a follow-up request that has failed. */
  withheldEnd() {
    this.inner.sendEnd()
    this.#collect()
    this.#terminate()
    this.#send()
    return this.outbox.take()
  }

  /** @param {EventSourceMessage} event */
  #onEvent(event) {
    const { inner } = this
    this.#unread = undefined
    // What follows a cut in the same chunk is more of the loop.
    if (this.stops) return
    this.#namesEvents ||= event.event !== undefined
    const isDone = event.data.startsWith(DONE)
    const item = isDone ? undefined : parsed(event.data)
    const isError = !isObject(item) || item.error || item.type === 'error' || item.type === 'response.failed'
    if (isError && this.#noteBreakage(isDone ? 'its stream broke off' : 'its stream held an error')) return
    if (isObject(item)) {
      if (inner.push(item)) return void this.#ready.push(event)
      this.#originals.set(item, event)
    } else if (isDone) inner.close()
    this.#isUnchanged = false
    this.#collect()
    // The client is left to complain of data that is no JSON, unless that is half an event which it would not have seen.
    const passes = isDone ? !inner.attempt.notice : !isObject(item) && !this.#hasRunOut
    if (passes) this.#ready.push(event)
  }

  /**
   * The failure of a request of our own must not cost the caller what was kept, as an error in their stream would.
   * Returns whether the stream is to end here.
   * @param {string} problem
   */
  #noteBreakage(problem) {
    if (this.#isFollowUp && !this.inner.attempt.ending && !this.stops) this.#breakage = problem
    return this.#breakage !== undefined
  }

  #collect() {
    const { outbox } = this.inner
    while (!outbox.isEmpty) {
      /** @type {any} */
      const item = outbox.take()
      const own = () => ({ event: this.#namesEvents ? item.type : undefined, data: JSON.stringify(item) })
      this.#ready.push(this.#originals.get(item) ?? own())
    }
  }

  #terminate() {
    if (this.#terminator) this.#ready.push({ data: this.#terminator })
  }

  #send() {
    if (this.#ready.length === 0) return
    this.outbox.send(Buffer.from(this.#ready.map(spelled).join('')))
    this.#ready.length = 0
  }
}

/** @param {EventSourceMessage | string} message */
function spelled(message) {
  if (typeof message === 'string') return message
  const { id, event, data } = message
  const head = (id === undefined ? '' : `id: ${id}\n`) + (event === undefined ? '' : `event: ${event}\n`)
  return `${head}data: ${data.replaceAll('\n', '\ndata: ')}\n\n`
}

exports.EventTranslation = EventTranslation
exports.loadParser = loadParser
