// The tarball for every desktop, which the proofs of all platforms share.
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { root } from '../../scripts/addon.mjs'
import { run } from '../../scripts/tools.mjs'
import { scratchFolder } from '../package/project.mjs'

let tarball = process.env.STREAM_GUARD_DESKTOP_TARBALL

/** The one given to `npm run proofs` as `--tarball`, or else what `npm run pack:all` makes of the checkout. */
export function desktopTarball() {
  const options = { encoding: 'utf8', stdio: ['ignore', 'pipe', 2] }
  tarball ??= execFileSync(process.execPath, [join(root, 'scripts', 'pack-all.mjs')], options).trim()
  return tarball
}

/** Returns a scratch folder with the tarball's files. */
export function unpackTarball(t) {
  const folder = scratchFolder(t)
  run('tar', ['-xzf', desktopTarball(), '--strip-components=1'], { cwd: folder })
  return folder
}
