// Says what is wrong in a settings file and what follows from it. The browser uses this too, so it requires nothing.

/**
 * @typedef {import('../config.js').Fault & { file: string, skipsFile?: boolean }} PlacedFault `skipsFile`: none of
 *   that file's values is used
 */

const CONSEQUENCES = {
  en: {
    off: 'The guard is off until this is corrected.',
    skipped: 'The guard runs without that file until it is corrected and DSH is restarted.',
    replaced: "The guard runs with that option's default until this is corrected.",
  },
  zh: {
    off: '修正之前，守卫不会工作。',
    skipped: '修正并重启 DSH 之前，守卫不使用该文件中的设置。',
    replaced: '修正之前，守卫使用该项的默认值。',
  },
}

/**
 * @param {PlacedFault} fault
 * @param {'en' | 'zh'} language
 */
function describeFault({ file, message, stopsGuard, skipsFile }, language) {
  const { off, skipped, replaced } = CONSEQUENCES[language]
  if (stopsGuard) return `${file}: ${message}. ${off}`
  return `${file}: ${message}. ${skipsFile ? skipped : replaced}`
}

module.exports = { describeFault }
