// What is stored in place of removed text: one line after a cut, and one wherever a message would otherwise be empty.
const { isBlank } = require('./blocks.js')

/** @import { BlockEnd } from '../dsh' */
/** @import { Examined, TextBlock } from './blocks.js' */

/** @param {Examined} block */
const isChanged = ({ raw, text, trimmed }) => trimmed || text !== raw
/** @param {Examined[]} blocks */
const removedChars = (blocks) => blocks.reduce((sum, { raw, text }) => sum + raw.length - text.length, 0)

/** Closes the text and reasoning blocks of one response. */
class Markers {
  #wording
  #marksCuts
  #textHasLine = false

  /**
   * @param {(chars: number) => string} wording
   * @param {boolean} marksCuts
   */
  constructor(wording, marksCuts) {
    this.#wording = wording
    this.#marksCuts = marksCuts
  }

  /**
   * Closes a block that the model has ended.
   * @type {(block: TextBlock, examined: Examined, original: BlockEnd) => void}
   */
  closeEnded(block, examined, original) {
    this.#close(block, examined, [examined].filter(isChanged), this.#marksCuts, original)
  }

  /**
   * Closes the blocks that are still open when the response ends.
   * @param {Map<TextBlock, Examined>} open
   * @param {Examined[]} all
   * @param {boolean} hasOutput whether the message has an answer or a tool call
   * @returns {string | undefined} a line to add as text, since reasoning alone would go back as an empty message
   */
  closeOpen(open, all, hasOutput) {
    const changed = all.filter(isChanged)
    for (const [block, examined] of open) this.#close(block, examined, changed, this.#marksCuts && hasOutput)
    if (changed.length > 0 && !hasOutput && !this.#textHasLine) return this.#wording(removedChars(changed))
  }

  /**
   * @param {TextBlock} block
   * @param {Examined} examined
   * @param {Examined[]} changed the edits that may have left this block blank
   * @param {boolean} marksCut
   * @param {BlockEnd} [original]
   */
  #close(block, examined, changed, marksCut, original) {
    let { text } = examined
    if (block.type === 'text' && changed.length > 0 && isBlank(text)) {
      if (block.isHidden) return
      text = this.#wording(removedChars(changed))
      this.#textHasLine = true
    } else if (examined.trimmed && marksCut) {
      text = `${text.trimEnd()}\n\n${this.#wording(removedChars([examined]))}`
    }
    block.showRest(examined)
    block.close(text, original)
  }
}

exports.Markers = Markers
