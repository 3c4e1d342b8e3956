// `guardMiddleware`: the guard as language model middleware for the Vercel AI SDK. `types.d.ts` documents it.
const { pump } = require('../core/pump.js')
const { CallBlock, joined } = require('./blocks.js')
const { Exchange } = require('./exchange.js')
const { disarmed, endingOf, PartTranslation, report, unsigned } = require('./formats/sdk-parts.js')
const { namesOf, textOf } = require('./json.js')
const { readOptions } = require('./options.js')
const { failingLoudly, fromReadable, toReadable } = require('./readable.js')
const { judgeWhole } = require('./whole.js')

/** @import { Piece } from './blocks.js' */
/** @import { Asked } from './exchange.js' */
/** @import { Part } from './formats/sdk-parts.js' */
/** @import { GuardMiddlewareOptions } from './types' */
/** @typedef {{ role: string, content: string | Part[] }} Message */
/** @typedef {{ prompt: Message[], tools?: { name: string }[], responseFormat?: { type: string } }} Params */

/** @param {GuardMiddlewareOptions} [options] */
function guardMiddleware(options = {}) {
  const setup = readOptions(options, ['marker'])
  return {
    specificationVersion: 'v3',

    /** @param {{ params: Params }} call */
    async transformParams({ params }) {
      return { ...params, prompt: params.prompt.flatMap(withoutStreamedLoops) }
    },

    /** @param {{ doGenerate(): PromiseLike<{ content: Part[], finishReason: unknown }>, params?: Params }} call */
    async wrapGenerate({ doGenerate, params }) {
      const result = await doGenerate()
      const whole = { pieces: result.content.map(pieceOf), ending: endingOf(result.finishReason) }
      const attempt = judgeWhole(new Exchange(setup, askedBy(params)), whole)
      if (!attempt.isChanged) return report(result, attempt)
      const content = attempt.blocks.flatMap((block) =>
        block instanceof CallBlock
          ? disarmed(block.source, block)
          : attempt.piecesOf(block, { marked: true }).map(partOf),
      )
      return report({ ...result, content }, attempt, joined(attempt.pieces({ marked: true }), 'text'))
    },

    /** @param {{ doStream(): PromiseLike<{ stream: ReadableStream<Part> }>, model: { specificationVersion: string }, params?: Params }} call */
    async wrapStream({ doStream, model, params }) {
      const result = await doStream()
      const source = fromReadable(result.stream)
      const translation = new PartTranslation(new Exchange(setup, askedBy(params)), model.specificationVersion)
      return { ...result, stream: toReadable(pump(source, translation, failingLoudly(source))) }
    },
  }
}

/** @type {(params?: Params) => Asked} */
function askedBy({ prompt, tools, responseFormat } = { prompt: [] }) {
  const resultsOf = (/** @type {Part[]} */ parts) => parts.map(({ output }) => textOf(output?.value)).join('\n')
  return {
    messages: prompt.map(({ role, content }) => ({
      role,
      text: role === 'tool' && Array.isArray(content) ? resultsOf(content) : textOf(content),
    })),
    tools: namesOf(tools),
    isStructured: responseFormat?.type === 'json',
  }
}

/** @type {(part: Part) => Piece} */
function pieceOf(source) {
  const { type, text, input = '', toolCallId: id, toolName: name } = source
  if ((type === 'text' || type === 'reasoning') && text) return { kind: type, text, source }
  if (type === 'tool-call' && !source.providerExecuted) return { kind: 'call', text: input, id, name, source }
  return { kind: 'other', text: '', source }
}

/** @type {(piece: Piece) => Part} */
function partOf({ kind, text, source, isEdited }) {
  if (!isEdited) return source
  return {
    ...source,
    type: kind,
    text,
    ...(source?.providerMetadata && { providerMetadata: unsigned(source.providerMetadata) }),
  }
}

/**
 * The SDK cannot take streamed text back, so a stored message holds the start of its loop, which would lead the
 * model into it again. The part's metadata comes back as its options, and says what to send instead.
 * @param {Message} message
 * @returns {Message | []}
 */
function withoutStreamedLoops(message) {
  if (typeof message.content === 'string' || !message.content.some((part) => part.providerOptions?.streamGuard)) {
    return message
  }
  const content = message.content.flatMap((part) => {
    const { kept, streamedLength } = part.providerOptions?.streamGuard ?? {}
    // Another length means that the text was edited since.
    if (typeof kept !== 'string' || part.text?.length !== streamedLength) return part
    return kept ? { ...part, text: kept } : []
  })
  return content.length > 0 ? { ...message, content } : []
}

module.exports = { guardMiddleware }
