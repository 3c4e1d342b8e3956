// What the plugin shares with the command.
import assert from 'node:assert/strict'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { test } from 'node:test'
import { native } from '../../lib/native.js'

test('the DSH home is the setting, else $DSH_HOME, else ~/.dsh', () => {
  const { dshHome } = native()
  process.env.DSH_HOME = '数据'
  assert.equal(dshHome(), resolve('数据'))
  assert.equal(dshHome('~/other'), join(homedir(), 'other'))
  assert.equal(dshHome('~other'), resolve('~other'))
  assert.equal(dshHome(' '), resolve(homedir(), '.dsh'))
  delete process.env.DSH_HOME
  assert.equal(dshHome(), resolve(homedir(), '.dsh'))
})

test('controls and reordering marks are escaped, and tabs and line feeds stay', () => {
  assert.equal(native().escapeForTerminal('好\t😀\n\r\x1b[2J\x9b\u202e'), '好\t😀\n\\r\\u001b[2J\\u009b\\u202e')
})
