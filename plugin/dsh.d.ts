// The parts of DSH that the plugin uses. They are written out because no `dsh-*` package may be a dependency.

export type TextKind = 'text' | 'reasoning'

export type Block =
  { type: TextKind; text: string } | { type: 'tool-call'; id: string; name: string; arguments: string }

export interface Failure {
  code: string
  message: string
  providerRetryAfterMs?: number
}

export type BlockStart = { type: 'block-start'; index: number; blockType: Block['type'] }
export type TextDelta = { type: 'text-delta' | 'reasoning-delta'; index: number; text: string }
export type CallDelta = { type: 'tool-call-delta'; index: number; id: string; name?: string; argumentsDelta: string }
export type BlockEnd = { type: 'block-end'; index: number; block: Block }
export type Finish = {
  type: 'finish'
  reason: { kind: 'stop' | 'tool-calls' | 'max-tokens' } | { kind: 'error' | 'aborted'; failure?: Failure }
  replayState?: ReplayState
}

/** `blocks` has one entry for each block, in first-seen order. The fields named here are those of the pi-ai adapter. */
export interface ReplayState {
  response: { kind?: string; api?: string; provider?: string; model?: string }
  blocks?: ReplayEntry[]
}
export type ReplayEntry = { type: string; thinkingSignature?: string }

export type Chunk = BlockStart | TextDelta | CallDelta | BlockEnd | { type: 'usage' } | Finish

/** A tool's result holds further content. */
export type Content = { type: string; text?: string; content?: Content[] }

export interface Message {
  id: string
  role: string
  content: Content[]
  source: { kind: string; plugin?: string; replayState?: ReplayState }
}

export interface CallConfig {
  provider: string
  model: string
  temperature?: number
  reasoningEffort?: string
}

export interface Request extends CallConfig {
  messages: Message[]
  /** Newer hosts put the system prompt among the messages. */
  system?: string
  tools?: { name: string }[]
  sessionId?: string
  purpose?: string
  signal?: AbortSignal
}

export interface RetryPolicy {
  initialDelayMs?: number
  maxDelayMs?: number
}

/** The log holds events of other types too. */
export type SessionEvent =
  | { type: 'user/message'; data: Message }
  | { type: 'request/header'; data: { header: { config: CallConfig } } }
  | { type: 'plan/mode'; data: { active: boolean } }

/** A tool call that is being run. `arguments` is a string if it was not JSON. */
export interface Execution {
  callId: string
  name: string
  arguments: unknown
  agent?: Agent
}
export type Permission = { kind: 'deny'; reason: string } | { kind: 'allow' }

export interface Agent {
  session: {
    header: { id: string; version: number; origin?: string; parentSession?: string }
    /** Older hosts have the property, and newer ones the method. */
    events?: readonly SessionEvent[]
    snapshotEvents?(): readonly SessionEvent[]
  }
  inbox: { nextTurn: Message[]; nextStep: Message[] }
  /** From 0.2.1 on, the only way to change a model or its effort. */
  model?: { select?: unknown }
  steer(message: Message): void
}

export interface Agents {
  get(sessionId: string): Agent | undefined
}

export type Position = { agent: Agent; turn: number; step?: number; signal: AbortSignal }
export type StepDecision = { kind: 'enter'; messages: Message[] } | { kind: 'reject' }
export type ErrorAction = { kind: 'retry' } | undefined

declare module '@deepseek-ai/cordis' {
  interface Events {
    'llm/stream'(request: Request, next: () => AsyncIterable<Chunk>): AsyncIterable<Chunk>
    'agent/pre-step'(step: Position & { messages: Message[] }, next: () => Promise<StepDecision>): Promise<StepDecision>
    'agent/request'(step: Position, next: () => Promise<CallConfig>): Promise<CallConfig>
    'agent/request-error'(
      step: Position & { failure: Failure; retryPolicy?: RetryPolicy },
      next: () => Promise<ErrorAction>,
    ): Promise<ErrorAction>
    'agent/turn-stopping'(turn: Position): Promise<void>
    'tools/pre-execute'(call: Execution, next: () => Promise<Permission>): Promise<Permission>
    'tools/result'(call: Execution, result: { isError: boolean; content: Content[] }): void
  }
}
