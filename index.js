const { DsmlSanitizer, LoopRescue, RepeaterDetector, StreamGuard } = require('./lib/classes.js')
const { SessionGuard } = require('./lib/session-guard.js')
const { Config, apply, inject, name } = require('./plugin/index.js')

// The adapters are half of the JavaScript and DSH needs none of them, so each is loaded when it is first called.
/** @type {typeof import('./lib/fetch/index.js').guardFetch} */
const guardFetch = (options) => require('./lib/fetch/index.js').guardFetch(options)
/** @type {typeof import('./lib/adapters/guard-stream.js').guardStream} */
const guardStream = (stream, options) => require('./lib/adapters/guard-stream.js').guardStream(stream, options)
/** @type {typeof import('./lib/adapters/middleware.js').guardMiddleware} */
const guardMiddleware = (options) => require('./lib/adapters/middleware.js').guardMiddleware(options)

module.exports = {
  DsmlSanitizer,
  LoopRescue,
  RepeaterDetector,
  SessionGuard,
  StreamGuard,
  guardFetch,
  guardStream,
  guardMiddleware,
  name,
  inject,
  Config,
  apply,
}
