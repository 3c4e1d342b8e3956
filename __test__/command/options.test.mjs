import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { INTRO, LOOP, REFRAIN } from '../support/samples.mjs'
import { scratchHome } from './home.mjs'

const source = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8')
const TOLERANT = '- id: stream-guard\n  config:\n    repeater:\n      threshold: 20\n'

/** A home whose one loop the defaults find and `TOLERANT` does not. */
function homeWithShortLoop(t) {
  const home = scratchHome(t)
  home.addSession([INTRO + REFRAIN.repeat(7)])
  return home
}

test('--config takes the thresholds from a patch file, however it was saved', (t) => {
  const home = homeWithShortLoop(t)
  assert.equal(home.scan().totals.loops, 1)
  for (const content of [
    TOLERANT,
    `\ufeff${TOLERANT.replaceAll('\n', '\r\n\r\n')}`,
    Buffer.from(`\ufeff${TOLERANT}`, 'utf16le'),
    `# !!js is fine here\n- id: other\n  config: { url: !!js process.env.URL }\n${TOLERANT}`,
    '- insert: [{ id: stream-guard, name: dsh-stream-guard, config: { repeater: { threshold: 20 } } }]',
    `- { id: stream-guard, config: { repeater: { threshold: 2 } } }\n${TOLERANT}- { id: stream-guard, disabled: false }`,
    '- { id: other, config: &shared { threshold: 20 } }\n- { id: stream-guard, config: { repeater: { <<: *shared } } }',
  ]) {
    const file = home.write('try.yml', content)
    assert.equal(home.scan('--config', file).totals.loops, 0, String(content))
    assert.equal(home.run(['clean', '--yes', '--config', file]).stdout, 'Nothing to clean.\n')
    assert.deepEqual(readFileSync(file), Buffer.from(content))
  }
})

test("--profile reads the profile's patch file, and then the home's, as the host does", (t) => {
  const home = homeWithShortLoop(t)
  home.write('profiles/web/cordis.patch.yml', '[]')
  const { code, stdout, stderr } = home.run(['scan', '--profile', 'web'])
  assert.deepEqual([code, /loops: 1/.test(stdout), /the defaults apply/.test(stderr)], [0, true, true])
  home.write('profiles/web/cordis.patch.yml', TOLERANT)
  assert.equal(home.scan('--profile', 'web').totals.loops, 0)
  home.write('cordis.patch.yml', '- { id: stream-guard, config: { mode: cut } }')
  assert.equal(home.scan('--profile', 'web').totals.loops, 1)
})

test('a patch file that cannot be used is refused with the cause', (t) => {
  const home = scratchHome(t)
  for (const [content, cause] of [
    [TOLERANT.replace('20', '!!js 10 * 2'), /config\.repeater\.threshold is a !!js expression/],
    [TOLERANT.replace('20', '!!js 20'), /threshold is a !!js expression/],
    ['- id: stream-guard\n  config: !!js ctx.settings', /config is a !!js expression/],
    [TOLERANT.replace('20', '1'), /repeater\.threshold must be an integer from 2 to 1000/],
    [TOLERANT.replace('threshold', 'treshold'), /unknown option repeater\.treshold/],
    ['repeater: { threshold: 20 }', /a list of rows/],
    ['- id: [', /not valid YAML/],
  ]) {
    const { code, stderr } = home.run(['scan', '--config', home.write('try.yml', content)])
    assert.equal(code, 2)
    assert.match(stderr, cause)
  }
})

test('the home is --data, else $DSH_HOME, else ~/.dsh', (t) => {
  const [home, user] = [scratchHome(t), scratchHome(t)]
  const log = home.addSession([LOOP])
  user.write('.dsh/sessions/--work--/s/session.jsonl', readFileSync(log))
  assert.equal(user.scan().totals.files, 0)
  assert.equal(user.scan('--data', home.path).files[0].path, log)
  const env = { DSH_HOME: ' ', HOME: user.path, USERPROFILE: user.path }
  assert.match(home.run(['scan'], { env }).stdout, /Files scanned: 1 \(.*\.dsh\)/)
  const { code, stderr } = home.run(['scan', '--data', join(home.path, 'missing')])
  assert.deepEqual([code, /no DSH home at .*missing/.test(stderr)], [1, true])
})

test('a wrong command line is refused with exit code 2', (t) => {
  const home = scratchHome(t)
  for (const [args, cause] of [
    [['wipe'], /unknown command "wipe"/],
    [['clean', '--dryrun'], /unknown option --dryrun/],
    [['undo', '--dry-run'], /undo does not take --dry-run/],
    [['clean', '--data'], /--data needs a value/],
    [['clean', '--data', ''], /--data needs a value/],
    [['clean', '--yes=no'], /--yes/],
    [['scan', '--lang', 'fr'], /--lang: zh \| en/],
    [['scan', '--profile', 'a', '--config', 'b'], /not both/],
    [['scan', '--profile', 'missing'], /missing.cordis\.patch\.yml: there is no such file/],
    [['--lang=zh', '--nope'], /没有 --nope 选项/],
  ]) {
    const { code, stdout, stderr } = home.run(args)
    assert.deepEqual([code, stdout], [2, ''], args.join(' '))
    assert.match(stderr, cause)
  }
})

test('help and messages follow --lang, else the locale', (t) => {
  const home = homeWithShortLoop(t)
  const chinese = { env: { LC_ALL: '', LC_MESSAGES: '', LANG: 'zh_CN.UTF-8' } }
  assert.match(home.run([]).stdout, /Usage/)
  assert.match(home.run(['clean', '--help'], chinese).stdout, /用法/)
  assert.match(home.run(['scan'], chinese).stdout, /循环 1 处/)
  assert.match(home.run(['scan', '--lang', 'en'], chinese).stdout, /loops: 1/)
})

test("both help texts and the manual name the same options, and the version is the package's", (t) => {
  const home = scratchHome(t)
  const options = (text) => new Set(text.match(/(?<=[` ])--[a-z][a-z-]+/g))
  const english = options(home.run(['--help']).stdout)
  assert.deepEqual(options(home.run(['--help', '--lang', 'zh']).stdout), english)
  assert.deepEqual(options(source('docs/command.md')), english)
  assert.equal(home.run(['--version']).stdout.trim(), JSON.parse(source('package.json')).version)
})
