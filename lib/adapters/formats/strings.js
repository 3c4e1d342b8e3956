// Translates between plain strings, which are the deltas of one answer, and the core.
const { Translation } = require('../translation.js')

/** @import { Ending } from '../../addon' */

class StringTranslation extends Translation {
  #block = this.attempt.openText('text')

  /** @param {string} delta */
  push(delta) {
    const shown = this.#block.push(delta)
    if (shown === delta && this.isClear) return true
    if (shown) this.send(shown)
    return false
  }

  /** Strings have no finish but their end. */
  close() {
    this.end('stop')
  }

  /** @param {Ending} ending */
  end(ending) {
    const held = this.#block.close()
    if (held) this.send(held)
    this.attempt.end(ending)
  }
}

exports.StringTranslation = StringTranslation
