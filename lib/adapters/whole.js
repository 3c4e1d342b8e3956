// A response that arrives in one piece.

/** @import { Ending } from '../addon' */
/** @import { Attempt } from './attempt.js' */
/** @import { Piece } from './blocks.js' */
/** @import { Exchange } from './exchange.js' */

/**
 * @typedef {object} Whole
 * @property {Piece[]} pieces
 * @property {Ending | undefined} ending nothing for a reason that the core does not know, such as a refusal
 * @property {boolean} [stands] as in `Attempt`
 */

/**
 * @param {Exchange} exchange
 * @param {Whole} whole
 */
function judgeWhole(exchange, { pieces, ending, stands }) {
  const attempt = exchange.begin('whole')
  attempt.stands = stands || !ending
  for (const { kind, text, source, id, name } of pieces) {
    if (kind === 'other') attempt.addOther(source)
    else if (kind === 'call') attempt.openCall(source).identify(id, name).push(text)
    else attempt.openText(kind, source).close(text)
  }
  attempt.end(ending ?? 'stop')
  return attempt
}

/**
 * The one response that the caller gets: the last attempt's, with the reasoning and the answer of those before it.
 * @param {Exchange} exchange
 * @param {Attempt} last
 * @returns {Piece[]}
 */
function wholePieces(exchange, last) {
  const earlier = exchange.earlier.filter((attempt) => attempt !== last)
  const thoughts = earlier.flatMap((attempt) => attempt.pieces()).filter(({ kind }) => kind === 'reasoning')
  const pieces = [...thoughts, ...last.pieces({ marked: true })]
  if (!earlier.at(-1)?.answer.trim()) return pieces
  const source = pieces.find(({ kind }) => kind === 'text')?.source
  const others = pieces.filter(({ kind }) => kind !== 'text' && kind !== 'call')
  const calls = pieces.filter(({ kind }) => kind === 'call')
  return [...others, { kind: 'text', text: last.answer, source, isEdited: true }, ...calls]
}

module.exports = { judgeWhole, wholePieces }
