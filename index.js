const { DsmlSanitizer, LoopRescue, RepeaterDetector, StreamGuard } = require('./lib/classes.js')

module.exports = { DsmlSanitizer, LoopRescue, RepeaterDetector, StreamGuard }
