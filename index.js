const { DsmlSanitizer, LoopRescue, RepeaterDetector, StreamGuard } = require('./lib/classes.js')
const { Config, apply, inject, name } = require('./plugin/index.js')

module.exports = { DsmlSanitizer, LoopRescue, RepeaterDetector, StreamGuard, name, inject, Config, apply }
