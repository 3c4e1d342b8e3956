// The parts of DSH's browser side that we use.

/** The text of index.css, which the bundler fills in. */
declare const BUNDLED_STYLE: string

type Translate = (key: string, parameters?: Record<string, unknown>) => string

/** The host's view of our settings. `user` is what is stored for the card, and `base` is what lies beneath it. */
interface SettingsSnapshot {
  status: string
  writable: boolean
  value?: object
  base?: object
  user?: Record<string, unknown>
}

/** Without a value, the option is unset. */
interface SettingsEdit {
  path: string[]
  value?: unknown
}

/** The host's handle on our settings. Only new hosts have `mutate`. */
interface SettingsForm {
  getSnapshot(): SettingsSnapshot
  subscribe(listener: () => void): () => void
  set(key: string, value: unknown): Promise<unknown>
  unset(key: string): Promise<unknown>
  mutate?(edits: (SettingsEdit & { op: 'set' | 'unset' })[]): Promise<boolean | undefined>
}

interface TurnLocation {
  turn: number
  start?: { time: number }
  end?: { time: number }
}

type UseSession = <T>(select: (session: { running: boolean; blank: boolean }) => T) => T
