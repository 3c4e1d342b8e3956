// The cordis plugin.
const { Config } = require('./config.js')
const { NAME } = require('./host.js')

/**
 * @param {import('@deepseek-ai/cordis').Context} ctx
 * @param {object} [config]
 */
function apply(ctx, config) {
  // Loaded here, so that a program that only wants the classes does not pay for it.
  require('./hooks.js').installHooks(ctx, config)
}

module.exports = { name: NAME, inject: ['agents'], Config, apply }
