// The shapes here name only the fields that the adapters use, so the types of the real SDKs fit unimported.
import type { DsmlOptions, Leak, LeakedCall, Loop, StreamGuardOptions } from '../classes'

/** Markup that leaked into one block. */
export interface LeakReport {
  kind: 'text' | 'reasoning'
  leak: Exclude<Leak, 'none'>
  /** Complete, unambiguous leaked calls. The adapters never run them. */
  calls: LeakedCall[]
  removed: string
}

/** A tool call that must not run. */
export interface RefusedCall {
  id: string
  name: string
  /** `call-flood`, `call-unfinished`, `call-not-json`, or the rule that its arguments broke. */
  rule: string
  /** What to tell the model. */
  reason?: string
}

export interface AdapterOptions extends StreamGuardOptions {
  /** `thinkingTags` moves a `<thinking>` block at the start of an answer to the reasoning. */
  dsml?: DsmlOptions & { thinkingTags?: boolean }
  /** Where loops are looked for. */
  watch?: 'both' | 'reasoning' | 'text'
  /** Whether the arguments of calls are examined. */
  toolCalls?: { enabled?: boolean }
  /** Of markers and of what the model is told. `auto` follows the user's messages, then the system. */
  language?: 'auto' | 'zh' | 'en'
  /** Called when a loop is taken out, with what is left of its block. */
  onLoop?: (loop: Loop, kept: string) => void
  /** Called at the end of a block that held markup. */
  onLeak?: (report: LeakReport) => void
  /** Called for each call that must not run. */
  onRefusal?: (call: RefusedCall) => void
}

export interface GuardMiddlewareOptions extends AdapterOptions {
  /** Leave one line where text was cut from a response that is not streamed. */
  marker?: boolean
}

export interface GuardFetchOptions extends GuardMiddlewareOptions {
  /** What sends the requests. The default is the global `fetch`. */
  fetch?: (input: never, init?: never) => Promise<unknown>
  /** With `false`, a response is cut and the model is never asked again. */
  resume?: boolean
  /** Blank replies, announced steps and the token limit. Only an explicit `true` goes past a limit that the request set. */
  unfinished?: { enabled?: boolean }
  maxConsecutiveRescues?: number
  /** Follow-up requests of every kind, for one request of yours. */
  maxContinuationsPerTurn?: number
  hardStop?: number
  stallCalls?: number
  stallMinReasoningChars?: number
  /** How many requests after a loop use `retryTemperature` and `retryReasoningEffort`. */
  retryRequests?: number
  retryTemperature?: number
  retryReasoningEffort?: string
  /** Called before the model is asked again. `text` is what it is told. */
  onResume?: (notice: { summary: string; text: string }) => void
  /** Called when a response stays unfinished, because a cap was reached or a follow-up request failed. */
  onGiveUp?: (reason: string) => void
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
export type StreamSource<Item> = AsyncIterable<Item> & { controller?: { abort(): void } }
export type ChatSource<Chunk> = StreamSource<Chunk>

export interface MessagesEvent {
  type: `message_${string}` | `content_block_${string}` | 'ping' | 'error'
}

export interface ResponsesEvent {
  type: `response.${string}` | 'error' | 'keepalive'
}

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
  refused: RefusedCall[]
}

/** Each `final` method reads the stream if nothing else does. */
export interface Guarded<Item> extends AsyncIterable<Item> {
  /** The first loop that was taken out. */
  readonly loop: Loop | null
  readonly leaks: LeakReport[]
  /** Complete once the stream has ended. */
  readonly refused: RefusedCall[]
  /** The answer, with no markup and no loop. */
  finalText(): Promise<string>
}

export interface GuardedStrings extends Guarded<string> {
  finalMessage(): Promise<FinalMessage>
}

export interface GuardedMessages<Event> extends Guarded<Event> {
  /** The message with no markup, no loop and no refused call, ready to be added to the next request. */
  finalMessage(): Promise<{
    role: 'assistant'
    content: (Event extends { content_block: infer Block } ? Block : never)[]
  }>
}

export interface GuardedResponses<Event> extends Guarded<Event> {
  /** The output items with no markup, no loop and no refused call. */
  finalOutput(): Promise<(Event extends { item: infer Item } ? Item : never)[]>
}

export interface GuardedStream<Chunk> extends Guarded<Chunk> {
  /** The first choice's message, with no markup, no loop and no refused call. */
  finalMessage(): Promise<FinalMessage>
  /** The same for every choice, in order, with what was found in it. */
  finalChoices(): Promise<FinalChoice[]>
}

/** Guards a stream: yields its items without markup, and aborts the request on a loop. It throws at an item that it cannot read. */
export function guardStream<Chunk extends ChatChunk>(
  stream: ChatSource<Chunk>,
  options?: GuardStreamOptions,
): GuardedStream<Chunk>
export function guardStream<Event extends MessagesEvent>(
  stream: StreamSource<Event>,
  options?: AdapterOptions,
): GuardedMessages<Event>
export function guardStream<Event extends ResponsesEvent>(
  stream: StreamSource<Event>,
  options?: AdapterOptions,
): GuardedResponses<Event>
export function guardStream(stream: StreamSource<string>, options?: AdapterOptions): GuardedStrings

export interface GuardMiddleware {
  readonly specificationVersion: 'v3'
  transformParams<Params>(call: { params: Params }): Promise<Params>
  wrapGenerate<Result>(call: { doGenerate: () => PromiseLike<Result> }): Promise<Result>
  wrapStream<Result>(call: { doStream: () => PromiseLike<Result> }): Promise<Result>
}

/** Middleware for the Vercel AI SDK's `wrapLanguageModel`. One value serves any number of calls. */
export function guardMiddleware(options?: GuardMiddlewareOptions): GuardMiddleware

/** The global `fetch`, where the project's types have one. */
type Fetch = typeof globalThis extends { fetch: infer Known }
  ? Known
  : (input: unknown, init?: unknown) => Promise<never>

/** A `fetch` for any client of Chat Completions, Messages or Responses. One value serves any number of requests. */
export function guardFetch(options?: GuardFetchOptions): Fetch
