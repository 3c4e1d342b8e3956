import type { DetectorOptions, DsmlOptions, RepeaterOptions } from './options.js'

export type { DetectorOptions, DsmlOptions, RepeaterOptions }

/** Which part of a response a delta belongs to. State is kept per kind; `'tool-call'` passes through and never counts. */
export type Kind = 'text' | 'reasoning' | 'tool-call'

/** A repetition loop. Offsets and lengths are UTF-16 units. */
export interface Loop {
  /** Which rule fired. */
  rule: string
  kind: Kind
  /** Keep `text.slice(0, cut)`: all healthy text and one copy. Never inside a surrogate pair. */
  cut: number
  /** What repeated: one whole copy, up to 200 characters. */
  sample: string
}

export type Leak = 'none' | 'invoke-block' | 'tail-close' | 'fragment' | 'truncated'

export interface LeakedCall {
  name: string
  /** A JSON object. */
  arguments: string
}

export interface Finished {
  /** Held-back text that turned out to be ordinary. */
  tail: string
  leak: Leak
  /** Complete, unambiguous leaked calls. */
  calls: LeakedCall[]
  /** The markup that was taken out, up to its first 4,194,304 characters. */
  removed: string
  /**
   * Present when `calls` is exactly the content of one complete, marked wrapper that starts a line outside code and
   * quotes and ends the block, with every parameter valid and no value holding the marker.
   */
  recoverable?: true
  /** From `StreamGuard`: present when the answer ends by announcing an action, not by answering or asking. */
  announces?: boolean
}

export interface StreamGuardOptions {
  detector?: DetectorOptions
  repeater?: RepeaterOptions
  /** The classes act on `enabled` and `sanitize`; the other keys are checked and then left to the plugin. */
  dsml?: DsmlOptions
  /** Samples of earlier loops. The same content then needs several times the evidence. */
  tolerate?: readonly string[]
  /** The request's tool names. Markup that ordinary XML could be is a call only if it names one of them. */
  tools?: readonly string[]
}

/** Finds near-duplicate lines. It reports a loop once, then starts that kind's window afresh. */
export class RepeaterDetector {
  constructor(options?: RepeaterOptions)
  push(delta: string, kind?: Kind): Loop | null
  reset(): void
}

/** Finds loops whatever the line breaks. It reports a loop once, then starts that kind's window afresh. */
export class LoopRescue {
  constructor(options?: DetectorOptions)
  push(delta: string, kind?: Kind): Loop | null
  reset(): void
}

/** Removes leaked DSML markup. All `push` results plus `finish().tail` are the final text. */
export class DsmlSanitizer {
  constructor(options?: DsmlOptions)
  /** Returns the text that is safe to show now. */
  push(delta: string, kind?: Kind): string
  /** Ends this kind's block and frees its memory. The next `push` starts a new block. */
  finish(kind?: Kind): Finished
  reset(): void
}

/** The sanitizer and both detectors, in one native call per delta. */
export class StreamGuard {
  constructor(options?: StreamGuardOptions)
  /** The first loop, kept until `reset()`. Its `cut` is an offset into the text that was returned for its kind. */
  readonly loop: Loop | null
  /** Returns the text that is safe to show now, also after a loop: stopping is the caller's choice. */
  push(delta: string, kind?: Kind): string
  /** Ends this kind's block and frees its memory. The held tail is examined too, so read `loop` afterwards. */
  finish(kind?: Kind): Finished
  reset(): void
}
