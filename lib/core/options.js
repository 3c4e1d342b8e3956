// Options on their way to the core, which checks them.

/**
 * JSON would drop or blank a value such as `NaN` or a function. As a string it reaches the check, which names the option.
 * @type {(key: string, value: unknown) => unknown}
 */
function keepMistakes(_key, value) {
  const survives = value === undefined || typeof value === 'object' || typeof value === 'boolean'
  return survives || Number.isFinite(value) ? value : String(value).toWellFormed()
}

/** @param {unknown} options */
const toJson = (options) => JSON.stringify(options, keepMistakes)

module.exports = { toJson }
