import type { StuckOptions } from './options.js'

export type { StuckOptions }

export interface StepCall {
  name: string
  /** As the model wrote them, which is usually JSON. */
  arguments: string
  /** What the model was given back. Leave it out if it is not known. */
  result?: string | null
  isError?: boolean | null
}

/** One response of the model, with what its calls returned. */
export interface Step {
  text?: string | null
  reasoning?: string | null
  calls: readonly StepCall[]
}

export interface Stuck {
  action: 'nudge' | 'stop'
  /** What repeats: `same-call`, `repeated-calls`, `same-error`, `same-message`, `filler` or `waiting`. */
  rule: string
  /** How many steps brought nothing new. */
  steps: number
  /** The calls, the error or the message that repeats, up to 200 characters. */
  sample: string
}

/** Finds an agent whose steps bring nothing new. Use one for each agent. */
export class SessionGuard {
  constructor(options?: StuckOptions)
  /** Nudges once for each stretch of steps that bring nothing new. After a stop it starts afresh. */
  step(step: Step): Stuck | null
  /** Forgets everything. Call it when the user speaks. */
  reset(): void
}

/** What `src/binding/progress.rs` exports. Not part of the package's interface. */
export interface StepsAddon {
  Steps: new (
    optionsJson: string,
  ) => {
    step(text: string, reasoning: string, calls: StepCall[]): Stuck | null
    reset(): void
  }
}
