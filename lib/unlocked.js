// Windows locks a loaded binary, and a package manager that cannot replace it fails halfway through an update.
// So the process loads a copy that lies outside the package.
const fs = require('node:fs')
const { basename, dirname, join } = require('node:path')

/** Other installs share the cache, so their copies get this long before they are cleared away. */
const KEEP_MS = 7 * 24 * 60 * 60 * 1000

/**
 * @param {string} file
 * @param {string} version
 */
function requireUnlocked(file, version) {
  try {
    return require(cachedCopy(file, version))
  } catch {
    // The cache is read-only, or policy forbids running code from it. A locked binary still guards.
    return require(file)
  }
}

/**
 * @param {string} file
 * @param {string} version
 */
function cachedCopy(file, version) {
  const cache = join(process.env.LOCALAPPDATA || require('node:os').tmpdir(), 'dsh-stream-guard', 'binaries')
  // The time tells builds of one version apart without the cost of loading a hash function.
  const copy = join(cache, `${version}-${Math.trunc(fs.statSync(file).mtimeMs)}`, basename(file))
  const bytes = fs.readFileSync(file)
  const isCurrent = () => fs.existsSync(copy) && fs.readFileSync(copy).equals(bytes)
  if (isCurrent()) return copy

  fs.mkdirSync(dirname(copy), { recursive: true })
  const partial = `${copy}.${process.pid}-${Math.random().toString(36).slice(2)}`
  try {
    fs.writeFileSync(partial, bytes)
    fs.renameSync(partial, copy)
  } catch (error) {
    fs.rmSync(partial, { force: true })
    // Another process may have made the same copy and loaded it meanwhile.
    if (!isCurrent()) throw error
  }
  removeOldCopies(cache)
  return copy
}

/** @param {string} cache */
function removeOldCopies(cache) {
  for (const name of fs.readdirSync(cache)) {
    const folder = join(cache, name)
    try {
      if (Date.now() - fs.statSync(folder).mtimeMs > KEEP_MS) fs.rmSync(folder, { recursive: true })
    } catch {
      // Still loaded by a running process.
    }
  }
}

module.exports = { requireUnlocked }
