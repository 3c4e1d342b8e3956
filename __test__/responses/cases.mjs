// What is kept of a response. `table.test.mjs` runs each case through every path that the product has.
import { ANSWER, CLOSERS, INTRO, LEAK, LOOP, prose, REFRAIN } from '../support/samples.mjs'

export const TRIMMED = INTRO + REFRAIN
export const READ = { name: 'read', arguments: '{"file_path":"notes.txt"}' }
export const RUNAWAY = {
  name: 'write',
  arguments: `{"file_path":"a.js","content":"${'// Keep this in step with the schema.\\n'.repeat(400)}`,
}
export const WITH_CLOSERS = { name: 'write', arguments: JSON.stringify({ content: `port = 8080\n${CLOSERS}` }) }

const THOUGHT = 'The user wants to know why it fails, so the order of the two steps matters.'
const CONCLUSION = 'So the write has to come first, and the read after it, which fixes the build for good.'
const CHINESE = '构建失败是因为配置文件在写入之前就被读取了。\n'
const CHINESE_REFRAIN = '让我再检查一遍配置文件，确认没有遗漏。\n'
const FENCE = 'Add this to the script:\n\n```sh\nset -e\n'
const COMMAND = 'echo "checking the config file once more"\n'
const STEPS = [
  'Stop the server.',
  'Back up the database to the second disk.',
  'Apply the migration.',
  'Start it again.',
]
  .map((step, at) => `${at + 1}. ${step}\n`)
  .join('')
const MENTION = 'The parser fails on `</｜DSML｜parameter>` because the bars in it are full-width characters.'
const SEEDS = Array.from({ length: 300 }, (_, id) => `INSERT INTO users VALUES (${id}, 'user${id}');`).join('\n')

/**
 * - `reply`: as `startProvider` takes it
 * - `kept`: its `reasoning`, its `text` and the `calls` that may run. Without it, all is kept as it came.
 * - `asksAgain`: the model must be asked again, on the paths that can do that
 * - `refrain`: what repeats. The reader of a stream has seen a few copies by the time that it is cut.
 */
export const CASES = [
  { name: 'a healthy answer', reply: { reasoning: THOUGHT, text: prose(1500) } },
  { name: 'a healthy call', reply: { reasoning: THOUGHT, text: 'The notes will tell.', calls: [READ] } },
  { name: 'an answer that ends like the start of a tag', reply: { text: 'It holds when a <' } },
  { name: 'a tag that is talked about', reply: { text: MENTION } },
  {
    name: 'a call with 300 rows that differ',
    reply: { calls: [{ name: 'write', arguments: JSON.stringify({ content: SEEDS }) }] },
  },
  {
    name: 'a loop in the answer',
    reply: { reasoning: THOUGHT, text: LOOP, end: 'endless' },
    kept: { reasoning: THOUGHT, text: TRIMMED },
    asksAgain: true,
    refrain: REFRAIN,
  },
  {
    name: 'a loop in Chinese',
    reply: { text: CHINESE + CHINESE_REFRAIN.repeat(300), end: 'endless' },
    kept: { text: CHINESE + CHINESE_REFRAIN },
    asksAgain: true,
    refrain: CHINESE_REFRAIN,
  },
  {
    name: 'a loop in the reasoning',
    reply: { reasoning: LOOP, end: 'endless' },
    kept: { reasoning: TRIMMED },
    asksAgain: true,
    refrain: REFRAIN,
  },
  {
    name: 'a loop that has ended, with its conclusion in the same delta and the finish a chunk later',
    reply: { text: [LOOP + CONCLUSION] },
    kept: { text: TRIMMED + CONCLUSION },
    refrain: REFRAIN,
  },
  {
    name: 'a loop in a fence',
    reply: { text: FENCE + COMMAND.repeat(400), end: 'endless' },
    kept: { text: FENCE + COMMAND },
    asksAgain: true,
    refrain: COMMAND,
  },
  {
    name: 'distinct lines before a loop',
    reply: { text: STEPS + REFRAIN.repeat(300), end: 'endless' },
    kept: { text: STEPS + REFRAIN },
    asksAgain: true,
    refrain: REFRAIN,
  },
  { name: 'a leaked call', reply: { text: INTRO + LEAK }, kept: { text: INTRO }, asksAgain: true },
  { name: 'nothing but a leaked call', reply: { text: LEAK }, kept: {}, asksAgain: true },
  {
    name: 'leaked closers after a full answer',
    reply: { text: `${INTRO}${CONCLUSION}\n${CLOSERS}` },
    kept: { text: INTRO + CONCLUSION },
  },
  {
    name: 'a call that is drafted in the reasoning',
    reply: { reasoning: `${THOUGHT}\n${LEAK}`, text: ANSWER },
    kept: { reasoning: THOUGHT, text: ANSWER },
  },
  {
    name: 'leading thinking',
    reply: { text: `<thinking>${THOUGHT}</thinking>\n\n${ANSWER}` },
    kept: { reasoning: THOUGHT, text: ANSWER },
  },
  {
    name: 'a stray end of thinking after reasoning',
    reply: { reasoning: THOUGHT, text: `${CONCLUSION}\n</think>\n${ANSWER}` },
    kept: { reasoning: THOUGHT, text: `${CONCLUSION}\n\n${ANSWER}` },
  },
  {
    name: 'a stray end of thinking after leading thinking',
    reply: { text: `<think>${THOUGHT}</think>${CONCLUSION}\n</think>\n${ANSWER}` },
    kept: { reasoning: THOUGHT, text: `${CONCLUSION}\n\n${ANSWER}` },
  },
  {
    name: 'a loop in leading thinking',
    reply: { text: `<think>${LOOP}`, end: 'endless' },
    kept: { reasoning: TRIMMED },
    asksAgain: true,
    refrain: REFRAIN,
  },
  { name: 'a reply of reasoning alone', reply: { reasoning: THOUGHT }, asksAgain: true },
  { name: 'an announced step', reply: { text: '好的，我现在来修改配置文件：' }, asksAgain: true },
  {
    name: 'arguments that run away',
    reply: { text: INTRO, calls: [RUNAWAY], end: 'endless' },
    kept: { text: INTRO },
    asksAgain: true,
  },
  {
    name: 'a complete call before one that runs away',
    reply: { calls: [READ, RUNAWAY], end: 'endless' },
    kept: { calls: [READ] },
  },
  { name: 'leaked closers in arguments', reply: { calls: [WITH_CLOSERS] }, kept: {}, asksAgain: true },
  { name: 'a sound call before a damaged one', reply: { calls: [READ, WITH_CLOSERS] }, kept: { calls: [READ] } },
]
