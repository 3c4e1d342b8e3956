// Leaked calls that must not run even with `dsml.recover`, because of how they are written.
import { LEAK, leakedCall } from './samples.mjs'

const LINES = LEAK.split('\n')

export const UNSAFE_CALLS = {
  'without its wrapper': LINES.slice(1, -1).join('\n'),
  'with an unfinished wrapper': LINES.slice(0, -1).join('\n'),
  'with no marker on its wrapper': ['<tool_calls>', ...LINES.slice(1)].join('\n'),
  'in the middle of a line': `Reading ${LEAK}`,
  'with text after it': `${LEAK}\nThat is how it is done.`,
  'at the end of a fence that never closes': `\`\`\`js\nlet a = 1\n${LEAK}`,
  'for a tool that the request lacks': leakedCall('teleport', { to: 'notes.txt' }),
  'with a repeated parameter': [...LINES.slice(0, 3), ...LINES.slice(2)].join('\n'),
  'with an unclosed parameter': LEAK.replace('</｜｜DSML｜｜parameter>', ''),
  'with a value that is not JSON': LEAK.replace('string="true"', 'string="false"'),
  'with the marker in a value': leakedCall('read', { file_path: 'a ｜DSML｜ b' }),
}
