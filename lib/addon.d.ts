import type { Finished, Loop } from './classes'

/** A loop as the addon reports it; the caller knows the kind. */
export type Found = Omit<Loop, 'kind'>

export type Section = 'detector' | 'repeater' | 'dsml'

/** What `src/binding` exports. A stream's handle addresses its text block, and the next number its reasoning block. */
export interface Addon {
  open(section: Section | undefined, optionsJson: string | undefined): number
  /** Nothing for an unchanged delta, a string for a changed one, an object on a loop. */
  push(block: number, delta: string): undefined | string | { text: string; found: Found }
  finish(block: number): (Finished & { found?: Found }) | null
  /** A complete text without its markup and with one copy of each loop. What follows a loop stays. */
  repair(optionsJson: string, text: string): string
  reset(stream: number): void
  close(stream: number): void
  /** Does nothing, for the benchmark. */
  idle(): void
  /** Returns the exit code. */
  runCommand(argv: string[]): number
  appendIncident(home: string, line: string): Promise<void>
  /** Takes a `Query` of `src/incidents/query.rs` and gives its answer, both as JSON. */
  readIncidents(home: string, query: string): Promise<string>
  dshHome(setting: string | undefined): string
  escapeForTerminal(text: string): string
}
