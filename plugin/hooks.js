// Connects the plugin's parts to each other and to the host's events.
const { native } = require('../lib/native.js')
const { registerGuardCommand } = require('./guard-command.js')
const { createIncidentLog } = require('./incidents.js')
const { createLanguage } = require('./language.js')
const { WORDS, messageOf } = require('./messages.js')
const { connectSettings } = require('./settings.js')
const { Agents } = require('./turn/agents.js')
const { watchResponses } = require('./turn/responses.js')
const { watchFailures } = require('./turn/retries.js')
const { watchSteps } = require('./turn/steps.js')
const { registerPage } = require('./web/index.js')

/**
 * @param {import('@deepseek-ai/cordis').Context} ctx
 * @param {object} [config]
 */
function installHooks(ctx, config) {
  const settings = connectSettings(ctx, config)
  const language = createLanguage(ctx, settings)
  const incidents = createIncidentLog(ctx, settings)
  const command = registerGuardCommand(ctx, { settings, language, incidents })
  registerPage(ctx, { settings, incidents, command })
  try {
    native()
  } catch (error) {
    // Not `ctx.logger`, which prints nothing in a headless run.
    console.error(WORDS[language.of()].inert(messageOf(error)))
    return
  }
  const agents = new Agents(ctx, { settings, language, incidents, command })
  watchSteps(agents)
  watchResponses(agents)
  watchFailures(agents)
}

module.exports = { installHooks }
