const { guardStream } = require('./lib/adapters/guard-stream.js')
const { guardMiddleware } = require('./lib/adapters/middleware.js')
const { DsmlSanitizer, LoopRescue, RepeaterDetector, StreamGuard } = require('./lib/classes.js')
const { guardFetch } = require('./lib/fetch/index.js')
const { SessionGuard } = require('./lib/session-guard.js')
const { Config, apply, inject, name } = require('./plugin/index.js')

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
