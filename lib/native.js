/** @type {import('./addon').Addon | undefined} */
let addon

/** Loads the addon on first use, so that the plugin can load where no binary fits. */
function native() {
  addon ??= /** @type {import('./addon').Addon} */ (require(`${__dirname}/../dsh-stream-guard.linux-x64-gnu.node`))
  return addon
}

module.exports = { native }
