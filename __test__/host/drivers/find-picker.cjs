// Preloaded into the 0.2.1 wheel's `dsh web`. Its page does not load, because the wheel bundles the directory picker
// where the workspace controller cannot find it. This looks it up from a package that can.
const { registerHooks } = require('node:module')
const { isSea } = require('node:sea')
const { pathToFileURL } = require('node:url')

const PICKER = '@deepseek-ai/dsh-host-directory-picker'

// The wheel's own resolver is registered after this file has run, and must come second.
setImmediate(() => {
  if (!isSea()) return
  const neighbour = `node_modules/@deepseek-ai/dsh/node_modules/${PICKER}-browse/package.json`
  const parentURL = new URL(neighbour, pathToFileURL(process.argv[1])).href
  registerHooks({
    resolve: (specifier, context, next) => next(specifier, specifier === PICKER ? { ...context, parentURL } : context),
  })
})
