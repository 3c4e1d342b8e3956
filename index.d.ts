import type { Config as PluginConfig } from './lib/options.js'

export * from './lib/adapters/types.js'
export * from './lib/classes.js'
export { SessionGuard, Step, StepCall, Stuck, StuckOptions } from './lib/session-guard.js'

/** The plugin's `config` in `cordis.patch.yml`. */
export interface Config extends PluginConfig {}

/** The cordis plugin's name, which is also its row id. */
export const name: string
/** The services that the plugin waits for. */
export const inject: string[]
/** The plugin's schema. Called, it fills in the defaults, or throws an error that names the bad key. */
export function Config(config?: Config): Config
/** Starts the plugin on a cordis context. */
export function apply(ctx: object, config?: Config): void
