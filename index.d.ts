import type { StreamGuardOptions } from './lib/classes.js'

export * from './lib/adapters/types.js'
export * from './lib/classes.js'
export { SessionGuard, Step, StepCall, Stuck, StuckOptions } from './lib/session-guard.js'

/** The plugin's `config` in `cordis.patch.yml`. */
export interface Config extends Omit<StreamGuardOptions, 'tolerate'> {
  enabled?: boolean
  /** `rescue` cuts a loop and resumes, `cut` does not resume, `observe` only records. */
  mode?: 'rescue' | 'cut' | 'observe'
  /** Where loops are looked for. */
  watch?: 'both' | 'reasoning' | 'text'
  /** Leave one line where text was cut. */
  marker?: boolean
  language?: 'auto' | 'zh' | 'en'
  incidentLog?: boolean
  maxConsecutiveRescues?: number
  /** Rescues, continuations and retries together. */
  maxContinuationsPerTurn?: number
  /** The loop with this number in one session ends the turn; 0 is off. */
  hardStop?: number
  /** Reasoning-only calls in a row before a nudge; 0 is off. */
  stallCalls?: number
  stallMinReasoningChars?: number
  /** How many requests after a rescue use `retryTemperature` and `retryReasoningEffort`. */
  retryRequests?: number
  retryTemperature?: number
  retryReasoningEffort?: string
}

/** The cordis plugin's name, which is also its row id. */
export const name: string
/** The services that the plugin waits for. */
export const inject: string[]
/** The plugin's schema. Called, it fills in the defaults, or throws an error that names the bad key. */
export function Config(config?: Config): Config
/** Starts the plugin on a cordis context. */
export function apply(ctx: object, config?: Config): void
