// Generated from lib/options.json by `node scripts/generate.mjs`. Do not edit.

/** The plugin's `config` in `cordis.patch.yml`. */
export interface Config {
  /** The main switch. Default: `true`. */
  enabled?: boolean
  /** `rescue` cuts a loop and resumes the turn, `cut` does not resume, and `observe` only records. Default: `rescue`. */
  mode?: 'rescue' | 'cut' | 'observe'
  /** Where loops are looked for. Default: `both`. */
  watch?: 'both' | 'reasoning' | 'text'
  /** Leave one line where text was cut. Default: `true`. */
  marker?: boolean
  /** The language of notices, markers, errors and `/guard`. Default: `auto`. */
  language?: 'auto' | 'zh' | 'en'
  /** Write the incident log. Default: `true`. */
  incidentLog?: boolean
  /** Rescues in a row. The next loop ends the turn. From 0 to 100. Default: `3`. */
  maxConsecutiveRescues?: number
  /** Rescues, continuations and retries in one turn, together. From 0 to 1000. Default: `20`. */
  maxContinuationsPerTurn?: number
  /** The loop with this number in one session ends the turn; 0 is off. From 0 to 1000. Default: `0`. */
  hardStop?: number
  /** Calls in a row that give only reasoning, before a nudge; 0 is off. From 0 to 100. Default: `3`. */
  stallCalls?: number
  /** Shorter reasoning does not count toward a stall. From 0 to 1000000. Default: `1024`. */
  stallMinReasoningChars?: number
  /** How many requests after a rescue use `retryTemperature` and `retryReasoningEffort`. From 0 to 100. Default: `1`. */
  retryRequests?: number
  /** The temperature after a rescue. From 0 to 2. */
  retryTemperature?: number
  /** The reasoning effort after a rescue, such as `low`. */
  retryReasoningEffort?: string
  /** Loops, whatever the line breaks. */
  detector?: DetectorOptions
  /** Near-duplicate lines. */
  repeater?: RepeaterOptions
  /** Replies that end too soon. */
  unfinished?: UnfinishedOptions
  /** The arguments of tool calls. */
  toolCalls?: ToolCallsOptions
  /** Summaries and titles. */
  compaction?: CompactionOptions
  /** Steps that bring nothing new. */
  stuck?: StuckOptions
  /** Leaked markup and failed requests. The classes that examine one block leave continuing and retrying to the plugin. */
  dsml?: DsmlOptions
}

/** Loops, whatever the line breaks. */
export interface DetectorOptions {
  /** Look for these loops. Default: `true`. */
  enabled?: boolean
  /** How many recent phrases are examined for a pool. From 6 to 1000. Default: `30`. */
  poolWindow?: number
  /** The share of those phrases that must be recurring filler. From 0.1 to 1. Default: `0.75`. */
  poolMinCoverage?: number
  /** How many characters an exact cycle must cover. From 32 to 1000000. Default: `600`. */
  cycleMinChars?: number
}

/** Near-duplicate lines. */
export interface RepeaterOptions {
  /** Look for near-duplicate lines. Default: `true`. */
  enabled?: boolean
  /** How many recent lines are compared. It is raised to `threshold` if that is larger. From 2 to 1000. Default: `50`. */
  windowSize?: number
  /** How many near-duplicate lines make a loop. From 2 to 1000. Default: `5`. */
  threshold?: number
  /** The percentage of characters that two lines share to count as duplicates. From 50 to 100. Default: `95`. */
  similarity?: number
}

/** Replies that end too soon. */
export interface UnfinishedOptions {
  /** Continue after a blank reply, an action that was only announced, or the token limit. Default: `true`. */
  enabled?: boolean
}

/** The arguments of tool calls. */
export interface ToolCallsOptions {
  /** Refuse a call whose arguments loop or end in leaked markup. Default: `true`. */
  enabled?: boolean
}

/** Summaries and titles. */
export interface CompactionOptions {
  /** Check a summary or a title before it is kept. Default: `true`. */
  enabled?: boolean
}

/** Steps that bring nothing new. */
export interface StuckOptions {
  /** Nudge a model whose steps bring nothing new. Default: `true`. */
  enabled?: boolean
  /** Steps with nothing new before the turn ends; 0 only nudges. From 0 to 10000. Default: `25`. */
  stopAfter?: number
}

/** Leaked markup and failed requests. The classes that examine one block leave continuing and retrying to the plugin. */
export interface DsmlOptions {
  /** The switch for this whole section. Default: `true`. */
  enabled?: boolean
  /** With `false`, markup is reported and left in the text. Default: `true`. */
  sanitize?: boolean
  /** Move a leading `<thinking>` block from the answer to the reasoning. Default: `true`. */
  thinkingTags?: boolean
  /** Continue after a lost call or an unfinished reply, and retry a failed request. Default: `true`. */
  autoContinue?: boolean
  /** What the model is told when a call was lost. */
  continueText?: string
  /** Continuations or retries in a row. From 1 to 100. Default: `5`. */
  maxConsecutive?: number
  /** When only closing tags leaked, an answer shorter than this is continued. From 0 to 1000000. Default: `80`. */
  tailCloseMinChars?: number
  /** Run a complete leaked call instead of asking for it again. Default: `false`. */
  recover?: boolean
  /** Errors to retry once DSH has given up. */
  retryCodes?: readonly string[]
  /** Errors never to retry, even if `retryCodes` has them. */
  neverCodes?: readonly string[]
}

/** A `Config` with its defaults filled in. */
export interface Settings {
  enabled: boolean
  mode: 'rescue' | 'cut' | 'observe'
  watch: 'both' | 'reasoning' | 'text'
  marker: boolean
  language: 'auto' | 'zh' | 'en'
  incidentLog: boolean
  maxConsecutiveRescues: number
  maxContinuationsPerTurn: number
  hardStop: number
  stallCalls: number
  stallMinReasoningChars: number
  retryRequests: number
  retryTemperature?: number
  retryReasoningEffort?: string
  detector: {
    enabled: boolean
    poolWindow: number
    poolMinCoverage: number
    cycleMinChars: number
  }
  repeater: {
    enabled: boolean
    windowSize: number
    threshold: number
    similarity: number
  }
  unfinished: {
    enabled: boolean
  }
  toolCalls: {
    enabled: boolean
  }
  compaction: {
    enabled: boolean
  }
  stuck: {
    enabled: boolean
    stopAfter: number
  }
  dsml: {
    enabled: boolean
    sanitize: boolean
    thinkingTags: boolean
    autoContinue: boolean
    continueText?: string
    maxConsecutive: number
    tailCloseMinChars: number
    recover: boolean
    retryCodes: readonly string[]
    neverCodes: readonly string[]
  }
}
