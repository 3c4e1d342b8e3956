// The shapes of an incident. docs/incidents.md says what each field means.

/** As it is recorded. `line` is its finished line of the log. */
export interface Entry {
  time: string
  session: string
  root?: string
  turn?: number
  provider: string
  model: string
  mode: string
  kind?: string
  rule: string
  action: string
  sample?: string
  leftInPlace?: boolean
  attempt?: number
  attempts?: number
  delayMs?: number
  removedChars: number
  removed: string
  line: string
}

/** What finds one incident in the log again. */
export interface Identity {
  time: string
  session?: string | null
  rule: string
  removedChars: number
}

/** As it is listed: without its text, and with `model` as `provider/model`. Older lines lack most fields. */
export interface Listed extends Identity {
  root?: string | null
  turn?: number | null
  model: string
  mode?: string | null
  kind?: string | null
  action: string
  sample?: string | null
  leftInPlace?: boolean | null
  attempt?: number | null
  attempts?: number | null
}

export type CountsByRule = Record<string, number>

export interface Overview {
  days: CountsByRule[]
  models: Record<string, CountsByRule>
  /** Newest first. */
  latest: Listed[]
}
