// The shapes here name only the fields that the adapters use, so the real `openai` and `ai` types fit unimported.
import type { Leak, LeakedCall, Loop, StreamGuardOptions } from '../classes'

/** Markup that leaked into one block. */
export interface LeakReport {
  kind: 'text' | 'reasoning'
  leak: Exclude<Leak, 'none'>
  /** Complete, unambiguous leaked calls. The adapters never run them. */
  calls: LeakedCall[]
  removed: string
}

export interface AdapterOptions extends StreamGuardOptions {
  /** Called when a loop is taken out, with what is left of its block. */
  onLoop?: (loop: Loop, kept: string) => void
  /** Called at the end of a block that held markup. */
  onLeak?: (report: LeakReport) => void
}

export interface GuardStreamOptions extends AdapterOptions {
  /** The request's `n`. Needed only for a server that sends its choices one after another. */
  n?: number
}

export interface FunctionDelta {
  name?: string | null
  arguments?: string | null
}

export interface ToolCallDelta {
  index?: number
  id?: string | null
  type?: string | null
  function?: FunctionDelta | null
}

export interface ChatDelta {
  role?: string | null
  content?: string | null
  reasoning_content?: string | null
  reasoning?: string | null
  refusal?: string | null
  tool_calls?: readonly ToolCallDelta[] | null
  function_call?: FunctionDelta | null
}

export interface ChatChoice {
  index?: number
  delta?: ChatDelta
  finish_reason?: string | null
}

export interface ChatChunk {
  choices: readonly ChatChoice[]
  usage?: unknown
}

/** On a loop, `controller` is aborted if there is one, and the iterator is closed. */
export type ChatSource<Chunk> = AsyncIterable<Chunk> & { controller?: { abort(): void } }

/** An assistant message, ready to be added to the next request. */
export interface FinalMessage {
  role: 'assistant'
  /** `null` when there are tool calls and no text. */
  content: string | null
  reasoning_content?: string
  reasoning?: string
  refusal?: string
  tool_calls?: { id: string; type: 'function'; function: { name: string; arguments: string } }[]
  function_call?: { name: string; arguments: string }
}

export interface FinalChoice {
  index: number
  message: FinalMessage
  /** The provider's reason, `'length'` after a cut, or `null` if the stream gave none. */
  finish_reason: string | null
  loop: Loop | null
  leaks: LeakReport[]
}

export interface GuardedStream<Chunk> extends AsyncIterable<Chunk> {
  /** The loop that was taken out of the first choice that had one. */
  readonly loop: Loop | null
  /** The first choice's message, with no markup and no loop. Reads the stream if nothing else does. */
  finalMessage(): Promise<FinalMessage>
  /** The same for every choice, in order, with what was found in it. */
  finalChoices(): Promise<FinalChoice[]>
}

/** Guards an OpenAI-compatible chat stream: yields its chunks without markup, and aborts the request on a loop. */
export function guardStream<Chunk extends ChatChunk>(
  stream: ChatSource<Chunk>,
  options?: GuardStreamOptions,
): GuardedStream<Chunk>

export interface GuardMiddleware {
  readonly specificationVersion: 'v3'
  transformParams<Params>(call: { params: Params }): Promise<Params>
  wrapGenerate<Result>(call: { doGenerate: () => PromiseLike<Result> }): Promise<Result>
  wrapStream<Result>(call: { doStream: () => PromiseLike<Result> }): Promise<Result>
}

/** Middleware for the Vercel AI SDK's `wrapLanguageModel`. One value serves any number of calls. */
export function guardMiddleware(options?: AdapterOptions): GuardMiddleware
