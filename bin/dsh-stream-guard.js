#!/usr/bin/env node
// The command is in the addon, which reads and writes the standard streams itself.
const { native } = require('../lib/native.js')

try {
  process.exitCode = native().runCommand(process.argv.slice(2), process.argv[1])
} catch (error) {
  console.error(error instanceof Error ? error.message : error)
  process.exitCode = 1
}
