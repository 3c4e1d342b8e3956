// What the plugin says when the native core has failed or is missing. The core's own wording is in src/session/words.rs.

const WORDS = {
  en: {
    /** @param {string} cause */
    failed: (cause) => `stream-guard failed, and lets the response pass unchanged. Please report this: ${cause}`,
    /** @param {string} cause */
    inert: (cause) => `stream-guard cannot run here, so responses pass unchanged. ${cause}`,
  },
  zh: {
    /** @param {string} cause */
    failed: (cause) => `stream-guard 出错，本次回复已原样放行。请反馈此问题：${cause}`,
    /** @param {string} cause */
    inert: (cause) => `stream-guard 无法在此环境运行，回复将原样放行。${cause}`,
  },
}

/** @param {unknown} error */
const messageOf = (error) => (error instanceof Error ? error.message : String(error))

module.exports = { WORDS, messageOf }
