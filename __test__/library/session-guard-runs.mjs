// Written agent runs, with DSH's tools. Each gives the steps of one round of its pattern.
import { scattered } from '../support/random.mjs'

/** A made-up word, different for each number. */
export function word(number) {
  const random = scattered(number + 1)
  return Array.from({ length: 7 }, () => 'abcdefghiklmnoprstuvw'[random.below(21)]).join('')
}

export const prose = (seed, words) =>
  Array.from({ length: words }, (_, at) => word(1000 * seed + at) + (at % 8 === 7 ? '\n' : ' ')).join('')

export const call = (name, args, result, isError) => ({ name, arguments: JSON.stringify(args), result, isError })
export const calling = (...calls) => ({ calls })
export const tool = (...parts) => calling(call(...parts))
export const say = (text) => ({ text, calls: [] })
export const bash = (command, result, description = 'Run it') => tool('bash', { command, description }, result)
export const read = (path, content) => tool('read', { file_path: path }, `<path>${path}</path>\n${content}`)
export const glob = () => tool('glob', { pattern: '**/*.ts' }, 'src/cart.ts\nsrc/price.ts')

const edit = (path, from, to) =>
  tool('edit', { file_path: path, old_string: from, new_string: to }, `The file ${path} has been updated successfully.`)
const clock = (n) => new Date(1.8e12 + 7919 * n).toISOString()
const hex = (n) => `7${((n + 1) * 2654435761).toString(16)}`
const DEEP = 'C:\\Users\\lin\\work\\shop\\packages\\checkout\\src\\errors\\invalid-coupon.ts'
const SILENT = '(no output)'
const FAILING = 'FAIL cart.test.ts\nAssertionError: expected 12 to equal 10\n[exit code: 1]'
const RUNNING = '(no new output)\n[status: running]'
const REFUSED = 'curl: (7) Failed to connect to the server: Connection refused\n[exit code: 7]'
const MOVES = ['up', 'left', 'down', 'right']

function maze(n) {
  const row = (y) => Array.from({ length: 12 }, (_, x) => (12 * y + x === n ? '@' : '.')).join('')
  return `Move ${n}\n${Array.from({ length: 10 }, (_, y) => `#${row(y)}#`).join('\n')}`
}

/** `[name, rule, round]`: these go nowhere. */
export const STUCK = [
  ['the same call', 'same-call', () => read('src/cart.ts', prose(1, 300))],
  ['the same call with no known result', 'same-call', () => tool('glob', { pattern: '*' })],
  [
    'keys in changing order',
    'same-call',
    (n) => tool('grep', n % 2 ? { a: 'x', b: [1, 2] } : { b: [1, 2], a: 'x' }, 'y'),
  ],
  ['a changing description', 'repeated-calls', (n) => bash('git status', 'nothing to commit', `Check ${word(n)}`)],
  ['fresh reasoning each time', 'same-call', (n) => ({ ...glob(), reasoning: `Wait, ${prose(n, 60)}` })],
  ['a growing time limit', 'repeated-calls', (n) => tool('bash', { command: 'ls', timeoutMs: n }, 'src')],
  ['one error with a time', 'same-error', (n) => bash(`push ${word(n)}`, `${clock(n)} fatal: no remote`)],
  ['read and glob in turn', 'repeated-calls', () => [read('src/cart.ts', prose(1, 80)), glob()]],
  ['two calls in each step', 'repeated-calls', () => calling(...glob().calls, ...read('a.ts', 'let a').calls)],
  [
    'revisits in no order',
    'repeated-calls',
    (n) => read(`${word(((n * n) % 7) % 3)}.ts`, prose(((n * n) % 7) % 3, 50)),
  ],
  ['an edit and its undoing', 'repeated-calls', () => [edit('a.ts', 'x', 'y'), edit('a.ts', 'y', 'x')]],
  ['a time in the result', 'same-call', (n) => bash('npm test', `${FAILING}\nDuration ${n * 37}ms at ${clock(n)}`)],
  ['a time in a long result', 'same-call', (n) => bash('make', `${prose(1, 900)}took ${n * 7} ms\n${prose(2, 900)}`)],
  ['a counter in the result', 'same-call', (n) => bash('./sync', `Attempt ${n} of 99: lock held, request ${hex(n)}`)],
  ['a counter in Chinese', 'same-call', (n) => bash('./sync', `第${n}次同步：目录被占用，耗时${n * 3}毫秒`)],
  ['a growing file', 'same-call', (n) => bash('echo x >> f; cat f', 'export PATH=/opt/bin\n'.repeat(n + 3))],
  ['tests that say "running"', 'same-call', () => bash('cargo test', 'running 3 tests\ntest result: FAILED')],
  ['a build that fails', 'same-call', () => bash('make', 'Compiling...\nerror: timed out waiting for a lock')],
  ['the same in Chinese', 'same-call', () => bash('make', '正在编译…\n错误：缺少分号')],
  ['a file that mentions a state', 'same-call', () => read('a.ts', `${prose(1, 90)}state = 'pending'`)],
  ['a file named for waiting', 'same-call', () => read('src/wait-for/pending.ts', 'export {}')],
  ['a search for "sleep"', 'same-call', () => tool('grep', { pattern: 'sleep 5' }, 'No matches found')],
  ['a job that has ended', 'same-call', () => tool('job_output', { job_id: 'j1' }, 'bye\n[status: completed]')],
  [
    'a list of things to do',
    'same-call',
    () => tool('todo_write', { todos: [] }, 'Updated: 2 pending, 1 in progress.'),
  ],
  [
    'a limit that creeps up',
    'repeated-calls',
    (n) => tool('read', { file_path: 'a.ts', limit: 200 + n }, prose(1, 90)),
  ],
  [
    'one error from varied edits',
    'same-error',
    (n) => tool('edit', { old_string: prose(n, 9) }, 'Not in the file', true),
  ],
  ['one error that is not flagged', 'same-error', (n) => bash(`pnpm ${word(n)}`, 'bash: pnpm: command not found')],
  ['one error in Chinese', 'same-error', (n) => bash(`deploy --${word(n)}`, '部署失败：没有权限')],
  ['one error with a request id', 'same-error', (n) => tool('fetch', { q: word(n) }, `Bad token (${hex(n)})`, true)],
  [
    'malformed arguments',
    'same-error',
    (n) => calling({ name: 'write', arguments: `{"content": "${word(n)}`, result: 'Error: invalid arguments' }),
  ],
  ['the same program', 'repeated-calls', (n) => tool('run_code', { code: 'await ls()', description: word(n) }, '[]')],
  ['goal rounds of one sentence', 'same-message', () => say('I will now continue working toward the goal.')],
  ['goal rounds in Chinese', 'same-message', () => say('好的，我将继续完成目标。')],
  ['numbered goal rounds', 'same-message', (n) => say(`Round ${n}: there is nothing more to do here.`)],
  ['goal rounds that ask the user', 'same-message', () => say('I am waiting for your confirmation.')],
  ['goal rounds that ask in Chinese', 'same-message', () => say('等待您的确认。')],
  ['empty steps', 'same-message', () => calling()],
]

/** `[name, round]`: these wait, and nothing changes. */
export const WAITING = [
  ['a job', () => tool('job_output', { job_id: 'j1', wait: true }, RUNNING)],
  ['a list of jobs', () => tool('job_list', {}, 'j1 [bash] running — npm run build')],
  ['a subagent', () => tool('list_agents', {}, 'a7 (reviewer) running')],
  ['a tool that waits', () => tool('wait_agent', { id: 'a7' }, 'Timed out', true)],
  ['a status tool', () => tool('getBuildStatus', { id: 4 }, '{"phase":2}')],
  ['a status in JSON', (n) => bash('gh run view 8 --json status', `{"status":"in_progress","seconds":${n}}`)],
  ['a pod', (n) => bash('kubectl get pods', `NAME  READY  STATUS   AGE\nweb   0/1    Pending  ${n}s`)],
  ['sleep', () => bash('sleep 30', SILENT)],
  [
    'sleep, then checks',
    () => [bash('sleep 10', SILENT), bash('./health', REFUSED), bash('tail out.log', prose(1, 200))],
  ],
  ['sleep and a check in one command', () => bash('sleep 5 && ./health', REFUSED)],
  ['PowerShell', () => tool('pwsh', { command: 'Start-Sleep -Seconds 20; Test-Path out.zip' }, 'False')],
  ['a program', () => tool('run_code', { code: 'await new Promise((r) => setTimeout(r, 9000))' }, 'null')],
  ['a description', (n) => bash('ls dist', SILENT, `Wait for the bundle (${n})`)],
  ['a Chinese description', () => bash('ls dist', SILENT, '等待打包结束')],
  ['a Chinese result', (n) => tool('query_task', { id: 3 }, `任务运行中，已用时 ${n} 秒`)],
  ['another Chinese result', () => tool('query_task', { id: 3 }, '正在生成视频，请稍候')],
  ['what the model says', () => ({ ...bash('tail -1 out.log', 'step A'), text: 'It is still building.' })],
  ['what it thinks in Chinese', () => ({ ...bash('tail -1 out.log', 'step A'), reasoning: '还没好，再等一会儿。' })],
  ['goal rounds', () => say('Waiting for the subagent to report.')],
  ['goal rounds in Chinese', () => say('子代理还在运行，继续等待。')],
]

/** `[name, round]`: these repeat themselves, and get on. */
export const HONEST = [
  ['paging', (n) => tool('read', { file_path: 'big.log', offset: 200 * n }, prose(n, 200))],
  ['paging through numbered lines', (n) => tool('read', { offset: n }, `${n}: row ${n} is fine\n`.repeat(40))],
  ['paging with one call', (n) => tool('next_page', {}, prose(n, 40))],
  ['paging through numbers with one call', (n) => tool('next_page', {}, `${n},${n * n},7\n`.repeat(20))],
  ['paging inside a long frame', (n) => tool('scroll', {}, `${clock(n)}${prose(1, 400)}${word(n)} ${prose(2, 400)}`)],
  ['a queue whose items differ in one word', (n) => tool('next', {}, `${prose(1, 60)} ${word(n)}`)],
  ['a numbered batch', (n) => tool('write', { file_path: `page-${n}.md`, content: `# ${n}` }, `Created page-${n}.md`)],
  ['a silent batch', (n) => bash(`mv photo-${n}.jpg sorted/`, SILENT)],
  ['a silent batch of names', (n) => bash(`convert -resize 50% -quality 80 -strip ${word(n)}.png`, SILENT)],
  ['a batch with a long receipt', (n) => tool('notify', { user: n }, `Sent. ${prose(1, 60)}`)],
  ['a batch that reports no errors', (n) => tool('import', { row: n }, '{"error": null, "failed": 0}')],
  ['a batch in Chinese', (n) => tool('import', { row: n }, '导入结束，失败 0 条')],
  ['a batch that differs in its description', (n) => tool('add_task', { description: word(n) }, 'ok')],
  [
    'a batch with checks after each item',
    (n) => [bash(`./add ${n}`, SILENT), bash('make', SILENT), bash('sync', SILENT)],
  ],
  ['every pair of two lists', (n) => tool('paint', { x: n % 11, y: Math.floor(n / 11) }, 'ok')],
  ['several renames over the same files', (n) => edit(`src/${word(n % 30)}.ts`, word(99 + Math.floor(n / 30)), 'b')],
  ['edits to a file named for errors', (n) => edit(DEEP, word(n), word(n + 1))],
  ['edit and test', (n) => [edit('cart.ts', word(n), word(n + 1)), bash('npm test', FAILING)]],
  ['edit and test in one step', (n) => calling(...edit('a.ts', n, n + 1).calls, ...bash('npm test', FAILING).calls)],
  [
    'several edits, then several checks',
    (n) => [
      ...[0, 1, 2, 3].map((at) => edit(DEEP, `limit = ${4 * n + at}`, 'limit')),
      ...['tsc', 'npm run lint', 'npm test', 'git status'].map((command) => bash(command, `${command} is content`)),
    ],
  ],
  ['a search that finds nothing', (n) => tool('grep', { pattern: word(n), path: 'src' }, 'No matches found')],
  ['the same in a shell', (n) => bash(`grep -rn ${word(n)} src`, `${SILENT}\n[exit code: 1]`)],
  ['the same, flagged as an error', (n) => tool('search', { query: word(n) }, 'No results', true)],
  ['retries that meet new errors', (n) => [bash('./app', `Error: no module ${word(n)}`), bash(`add ${word(n)}`, 'ok')]],
  ['retries that leave less to do', (n) => bash('npm run fix', `Failed: ${500 - n} remaining`)],
  ['a queue', (n) => tool('process_next', {}, `Handled item ${n} of 500`)],
  ['a queue in Chinese', (n) => tool('process_next', {}, `处理了一条，剩余 ${500 - n} 条`)],
  ['a download', (n) => bash('cat progress', `${n / 2}%`)],
  ['a walk by coordinates', (n) => tool('move', { to: MOVES[n % 2] }, `You are at (${n >> 1}, ${(n + 1) >> 1}).`)],
  ['a walk on a map', (n) => tool('move', { to: MOVES[n % 4] }, maze(n))],
  ['goal rounds that write', (n) => say(`Here is the next part.\n${prose(n, 50)}`)],
  ['one sentence before each new call', (n) => ({ ...read(`${n}.ts`, prose(n, 30)), text: '好的，继续。' })],
  ['a fixed preamble', (n) => ({ ...read(`${n}.ts`, prose(n, 30)), reasoning: 'OK. Go on. '.repeat(4) })],
  [
    'a checklist that grows',
    (n) => ({
      ...read(`${n}.ts`, prose(n, 30)),
      text: Array.from({ length: n }, (_, at) => `${word(at)} is done.`).join('\n'),
    }),
  ],
]
