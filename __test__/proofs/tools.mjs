// Sources of tools that only the proofs need. `scripts/tools.mjs` has the cache, conda-forge and PyPI's programs.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { requirePrograms, run, tool } from '../../scripts/tools.mjs'

/** Returns the package's own folder. `--force` admits a package made for another processor. */
export function fromNpm(name, version) {
  const install = (folder) =>
    run('npm', ['install', '--force', '--ignore-scripts', '--prefix', folder, `${name}@${version}`])
  return join(tool(`${name}-${version}`, install), 'node_modules', name)
}

/** Unpacks a wheel from PyPI that was made for another platform, and returns its folder. */
export function fromWheel(name, version, platform) {
  return tool(`${name}-${version}-${platform}`, (folder) => {
    requirePrograms('python3')
    const flags = ['-q', '--no-deps', '--no-compile', '--only-binary=:all:', `--platform=${platform}`]
    run('python3', ['-m', 'pip', 'install', ...flags, '--target', folder, `${name}==${version}`])
  })
}

/** Unpacks a package of another Debian release, for x64 and arm64, and returns the folder. The system is not changed. */
export function fromDebian(name, release) {
  return tool(`${name}-${release}`, (folder) => {
    const query = ['indextargets', '--format', '$(REPO_URI)', 'Label: Debian']
    const [mirror] = execFileSync('apt-get', query, { encoding: 'utf8' }).split('\n')
    if (!mirror) throw new Error(`fetching ${name} needs Debian, after apt-get update`)
    mkdirSync(join(folder, 'lists', 'partial'), { recursive: true })
    writeFileSync(join(folder, 'sources.list'), `deb [arch=amd64,arm64] ${mirror} ${release} main\n`)
    const settings = [
      `Dir::Etc::SourceList=${join(folder, 'sources.list')}`,
      'Dir::Etc::SourceParts=-',
      `Dir::State::Lists=${join(folder, 'lists')}`,
      `Dir::Cache=${folder}`,
      'APT::Architectures=amd64,arm64',
      'Acquire::Languages=none',
    ]
    const apt = (...args) =>
      run('apt-get', ['-qq', ...settings.flatMap((each) => ['-o', each]), ...args], { cwd: folder })
    apt('update')
    apt('download', `${name}:amd64`, `${name}:arm64`)
    for (const file of readdirSync(folder).filter((file) => file.endsWith('.deb'))) {
      run('dpkg-deb', ['--extract', file, '.'], { cwd: folder })
    }
  })
}

/** System packages need root, so they are asked for instead of installed. */
export function requireSystemFile(file, debianPackages) {
  if (!existsSync(file))
    throw new Error(`${file} is missing: apt-get install --no-install-recommends ${debianPackages}`)
  return file
}
