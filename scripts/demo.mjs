// `npm run demo`: a loop and a leak in the real DSH, without the guard and with it. The model is scripted.
import { buildAddon } from '../__test__/support/install.mjs'
import { HOST_ROUTES, SKIPPED } from '../__test__/support/routes.mjs'
import { ANSWER, LEAK, LOOP, lastLine, READ_CALL } from '../__test__/support/samples.mjs'
import { isNotice, runTask, TASK } from '../__test__/support/task.mjs'

const SHOWN_LINES = 7
const SCENES = {
  'The model falls into a loop': [LOOP, ANSWER],
  'A tool call arrives as text': [`I will read the notes.\n\n${LEAK}`, { calls: [READ_CALL] }, ANSWER],
}

/** @type {(label: string, text: string) => void} */
function show(label, text) {
  const lines = text.trim().split('\n')
  const more = lines.length > SHOWN_LINES ? [`... ${lines.length - SHOWN_LINES} more lines`] : []
  console.log(`  ${label.padEnd(7)}${[...lines.slice(0, SHOWN_LINES), ...more].join(`\n${' '.repeat(9)}`)}`)
}

/** @param {{ type: string, data: any }} event */
function showEvent({ type, data }) {
  if (isNotice({ type, data })) show('guard', data.source.summary)
  if (type !== 'assistant/message') return
  for (const block of data.message.content) {
    if (block.type === 'tool-call') show('tool', `${block.name} ${block.arguments}`)
    else show('model', block.text)
  }
}

const route = HOST_ROUTES.at(-1)
if (!route) throw new Error(`No host can run:\n${SKIPPED.join('\n')}`)
buildAddon()
console.log(`DSH ${route.host.version}, with a scripted model`)
for (const [title, script] of Object.entries(SCENES)) {
  for (const guard of [false, true]) {
    const run = await runTask(script, { route, guard, files: { 'notes.txt': 'The config is written last.' } })
    const finished = lastLine(run.stdout) === ANSWER
    console.log(`\n${title}, ${guard ? 'with' : 'without'} the guard`)
    show('user', TASK)
    for (const event of run.events) showEvent(event)
    show('result', `${finished ? 'The task is done' : 'The task is lost'}; dsh exits with code ${run.code}.`)
    process.stderr.write(run.stderr)
    if (finished !== guard) process.exitCode = 1
  }
}
