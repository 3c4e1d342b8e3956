const { existsSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } = require('node:fs')

/**
 * Writes a file in one step, so that no reader sees half of it. A link stays a link, and the file keeps its mode. A new
 * file is readable by its owner only.
 * @type {(path: string, text: string) => void}
 */
function replaceFile(path, text) {
  const [file, mode] = existsSync(path) ? [realpathSync(path), statSync(path).mode] : [path, 0o600]
  const draft = `${file}.${process.pid}.tmp`
  try {
    writeFileSync(draft, text, { mode })
    renameSync(draft, file)
  } finally {
    rmSync(draft, { force: true })
  }
}

module.exports = { replaceFile }
