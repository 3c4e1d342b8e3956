import type { Finished, Leak, LeakedCall, Loop } from './classes'

/** A loop as the addon reports it; the caller knows the kind. */
export type Found = Omit<Loop, 'kind'>

export type Section = 'detector' | 'repeater' | 'dsml'

/**
 * How a response ended: by itself, with or without calls; at the token limit; after `stops`; because its source would
 * not take a call's arguments as JSON; or in an error, a refusal or the reader's leaving.
 */
export type Ending = 'stop' | 'token-limit' | 'cut' | 'bad-input' | 'failed'

/** A text or reasoning block that has ended. */
export interface ClosedBlock {
  /** Held text to show now. */
  rest: string
  /** No markup, no loop and no marker. */
  kept: string
  /** Whether the verdict may store another text than the one that came. */
  isChanged: boolean
  /** The loop that was taken out. */
  found?: Found
  leak: Leak
  calls: LeakedCall[]
  removed: string
}

/** A part that is not simply as it came. A call is that if it has a fault, or its arguments are no JSON object. */
export interface Closed {
  block?: ClosedBlock
  /** The `<thinking>` that the answer began with. */
  thought?: ClosedBlock
  fault?: { rule: string; sample: string }
}

/** What only the caller knows. `Circumstances` in `src/session/verdict.rs` explains the flags. */
export interface Situation {
  language: 'en' | 'zh'
  isSteered?: boolean
  isPlanning?: boolean
  showsLastOnly?: boolean
  hasCommands?: boolean
  wasReminded?: boolean
  withholdsCalls?: boolean
  inputs?: string[]
  /** For the incident log. */
  origin?: { session: string; root?: string; turn?: number; step?: number; provider: string; model: string }
}

/** The host shows `summary`, and sends `text` to the model. */
export interface Notice {
  summary: string
  text: string
}

export interface StoredPart {
  /** A text part with its markers, and the reasoning that led it. */
  text?: string
  thought?: string
  /** The call must not run, and the model is to read this in place of its result. */
  refusal?: string
  /** A held call that leaves no trace. */
  isDropped: boolean
}

/** At most one of `notice`, `retryAfterMs` and `failure` is set. */
export interface Verdict {
  notice?: Notice
  /** The notice calls for another request, even with no tool result. */
  continues: boolean
  retryAfterMs?: number
  /** The turn ends in this error. */
  failure?: { code: string; message: string }
  /** One for each part, or none if no message is to be stored. */
  parts: StoredPart[]
  /** A text to add to the message, which would otherwise be empty or lack the answer. */
  added?: string
  /** The whole answer so far, without markers, if this response took up an interrupted one. */
  answer?: string
  /** What stands in a text part that has been shown and is left blank. */
  placeholder: string
  /** Leaked calls to run as real ones. */
  recovered: LeakedCall[]
  /** The response is to end as one that stopped by itself, whatever its source said. */
  isMended: boolean
  /** What the user must be told, since no error will say it. */
  warning?: string
  /** Lines of the incident log. */
  incidents: string[]
}

/** The whole configuration, parsed. */
export interface NativeConfig {
  readonly brand?: 'config'
}

/** Use it through `GuardedResponse`. Parts are numbered in the order in which they open. */
export interface NativeResponse {
  /** Returns the part's handle for `push`. */
  openText(isReasoning: boolean): number
  openCall(): { handle: number; isHeld: boolean; stops: boolean }
  nameCall(part: number, name: string): void
  discard(part: number): void
  close(part: number, stored: string | undefined): Closed | null
  /** Returns whether there is something to judge. */
  end(ending: Ending): boolean
  judge(situation: Situation): Verdict
  judgeSide(isTitle: boolean, situation: Situation): Verdict
  free(): void
}

export interface Failed {
  code: string
  message: string
  retryAfterMs: number
  initialDelayMs: number
  maxDelayMs: number
}

/** One agent's counts and decisions. `src/session` explains each method. */
export interface NativeSession {
  /** With `isOneStream`, a response's deltas carry on the answer that the one before it left off. */
  respond(config: NativeConfig, tools: string[], allowed: string[], isOneStream: boolean): NativeResponse
  hear(text: string, instructs: boolean): void
  forgetHeard(): void
  startStep(startsTurn: boolean): void
  userSpoke(): void
  takeRetuning(): boolean
  noteResult(name: string, args: string, result: string, isError: boolean): void
  /** Returns whether `judgeProgress` has something to say. */
  endStep(config: NativeConfig): boolean
  judgeProgress(config: NativeConfig, situation: Situation): Verdict
  judgeFailure(config: NativeConfig, failed: Failed, situation: Situation): Verdict
}

/** What `src/binding` exports. A stream's handle addresses its text block, and the next number its reasoning block. */
export interface Addon {
  open(section: Section | undefined, optionsJson: string | undefined): number
  /** Nothing for an unchanged delta, a string for a changed one, and otherwise an object: with `found` for a class. */
  push(
    block: number,
    delta: string,
  ): undefined | string | { text: string; found: Found; thought?: string; stops: boolean }
  /** Takes the arrays in which `core/push.js` gathers deltas, and fills in its table of costs. */
  gatherIn(state: Int32Array, units: Uint16Array, costs: Uint8Array): void
  finish(block: number): (Finished & { found?: Found }) | null
  reset(stream: number): void
  close(stream: number): void
  /** Both are JSON: the plugin's `config`, and the options of `StreamGuard` if they are given apart. */
  Config: new (
    config: string,
    guard?: string,
  ) => NativeConfig
  Session: new () => NativeSession
  guardFailure(config: NativeConfig, error: string, situation: Situation): Verdict
  stoppedSubagent(reason: string, language: Situation['language']): Notice
  noAnswer(language: Situation['language']): string
  /** Does nothing, for the benchmark. */
  idle(): void
  /** Returns the exit code. */
  runCommand(argv: string[], script?: string): number
  appendIncident(home: string, line: string): Promise<void>
  /** Takes a `Query` of `src/incidents/query.rs` and gives its answer, both as JSON. */
  readIncidents(home: string, query: string): Promise<string>
  dshHome(setting: string | undefined): string
  escapeForTerminal(text: string): string
}
