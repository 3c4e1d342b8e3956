// Loops and honest repetition, written for these tests.
import { healthyText } from '../../benches/texts.mjs'
import { scattered } from '../support/random.mjs'

export { healthyText }

export const range = (count, make) => Array.from({ length: count }, (_, index) => make(index))
export const lines = (count, make) => `${range(count, make).join('\n')}\n`

export const seeded = (seed) => scattered(seed).below

export const INTRO = {
  en: 'The build fails because the config file is read before it is written, so the two steps must swap.\n\n',
  zh: '构建失败的原因是配置文件在写入之前就被读取了，所以这两步需要交换顺序。\n\n',
}

export const FILLER = {
  en: `OK.|Go.|Let me do it.|Now.|Writing.|Let me write it.|Executing.|Done thinking.|Right.|Here we go.|Calling the tool.|
Emit.|Let me run it now.|Go ahead.|Proceed.|Alright.|Doing it.|I will make the edit.|Time to act.|Enough.|Good.|Let's go.|
Running the command.|Send it.|No more delay.`.split(/\|\s*/),
  zh: `好。|执行。|开始。|写。|现在就做。|好的。|调用工具。|动手。|来吧。|我来执行。|继续。|马上写。|行。|就这样。|发出调用。|
不再犹豫。|立即运行。|走。|嗯。|直接改。|让我写入文件。|现在。|可以了。|运行命令。|开始修改。`.split(/\|\s*/),
}

/** `size` filler phrases in random order, each followed by `separator`. */
export function pool(language, size, separator, seed, length = 3000) {
  const pick = seeded(seed)
  const first = pick(FILLER[language].length)
  let text = ''
  while (text.length < length) text += FILLER[language][(first + pick(size)) % FILLER[language].length] + separator
  return text
}

export const fenced = (body, language = '') => `\`\`\`${language}\n${body}\`\`\`\n`
const NAMES = 'Ada Bo Cyril Dana Emil Faye Gus Hana Ivo June Kai Lena Milo Nora Omar Pia Quin Rosa Sven Tara'.split(' ')
const CITIES =
  '北京 上海 广州 深圳 杭州 成都 武汉 西安 南京 重庆 天津 苏州 长沙 青岛 厦门 昆明 大连 合肥 福州 济南'.split(' ')
const NUMERALS = '零一二三四五六七八九'
const place = (digit, unit) => (digit ? NUMERALS[digit] + unit : '')
const chinese = (n) =>
  place(Math.floor(n / 100), '百') +
  (n > 100 && n % 100 < 10 && n % 10 ? '零' : place(Math.floor(n / 10) % 10, '十')) +
  place(n % 10, '')
const pick = seeded(7)

/** Each is what follows a healthy start, and the most of it that a cut in reasoning may leave. */
export const LOOPS = {
  'one character': ['啊'.repeat(2000), 80],
  'one word': ['very '.repeat(400), 80],
  'one sign': ['!'.repeat(2000), 80],
  'one emoji': ['😀'.repeat(1000), 80],
  spaces: [' '.repeat(3000), 80],
  'line breaks': ['\n'.repeat(3000), 80],
  'mixed white space': [range(3000, () => ' \n\t'[pick(3)]).join(''), 160],
  'closing tags': ['</result>\n</answer>\n'.repeat(150), 80],
  'a sentence with no line break': ['等等，让我再检查一遍这个配置文件的读取顺序。'.repeat(60), 44],
  'a sentence with CRLF': ['Let me check the config file once more.\r\n'.repeat(9), 82],
  'a paragraph': [`${healthyText('en', 700, 3).replaceAll('`', '')}\n\n`.repeat(5), 800],
  'a line of code in a fence': [`\`\`\`js\n${'  const value = await read(path)\n'.repeat(100)}`, 80],
  'an answer inside JSON': [`\`\`\`json\n{"answer": "${'The second house is not the red one. '.repeat(60)}`, 100],
  'a list item': ['- Check that the file exists before reading it\n'.repeat(40), 100],
  'a table row': [`| step | state |\n|---|---|\n${'| read the file | still waiting |\n'.repeat(80)}`, 100],
  'a counter': [lines(400, (n) => `Attempt ${n + 1}: the test still fails, so I try again.`), 120],
  'a counter with no line break': [range(1200, (n) => `第${n + 1}次检查，结果仍然相同。`).join(''), 40],
  'a counter in Chinese numerals': [lines(900, (n) => `第${chinese(n + 1)}步：再次确认配置文件已经写入。`), 60],
  'a counter over several lines': [
    lines(
      700,
      (n) =>
        `${n + 1}. ${['Pour A into B (A=0, B=5)', 'Fill A (A=5, B=5)', 'Pour A into B (A=3, B=7)', 'Empty B (A=3, B=0)', 'Pour A into B (A=0, B=3)'][n % 5]}`,
    ),
    300,
  ],
  'a counter in a fence': [`\`\`\`py\n${lines(900, (n) => `print(check_result(${n}))`)}`, 80],
  'a growing sentence': [
    lines(40, (n) => `I wonder whether ${'the reason that '.repeat(n)}it fails is the cache.`),
    1700,
  ],
  'a reworded sentence': [
    range(400, () =>
      [
        ['Wait, ', 'Hmm, ', 'But ', 'Actually, '],
        ['maybe the answer is ', 'perhaps it is ', 'it could be '],
        ['the cache, ', 'the lock file, '],
        ['but that is not it. ', 'so let me think again. '],
      ]
        .map((choices) => choices[pick(choices.length)])
        .join(''),
    ).join(''),
    900,
  ],
  'a reworded Chinese sentence': [
    range(800, () =>
      [
        ['等等，', '不过，', '其实，'],
        ['问题可能出在', '原因也许就是'],
        ['缓存没有及时更新，', '锁文件没有释放，'],
        ['但这好像也不对。', '让我重新想一想。'],
      ]
        .map((choices) => choices[pick(choices.length)])
        .join(''),
    ).join(''),
    600,
  ],
}

const shuffled = (count, choices) => range(count, (n) => choices[pick(choices.length)](n)).join('')
const paragraphs = (language) => range(12, (n) => `${healthyText(language, 500, n + 40).replace(/[`|#\n]/g, '')}.\n\n`)

/** Reasoning that runs away, and how much of it may pass before it is found. */
export const RUNAWAYS = {
  'filler with emphasis and a tick': [
    shuffled(
      400,
      ['好', '马上', '就这么办', '可以'].map((word) => () => `**${word}** ✓\n\n`),
    ),
    600,
  ],
  'filler with emoji': [
    shuffled(
      400,
      ['Okay 👍', 'Going 🚀', '[Now]', '*Doing it*'].map((line) => () => `${line}\n`),
    ),
    600,
  ],
  'filler with numbers': [
    shuffled(300, [
      () => `Maybe line ${pick(90)} first.\n`,
      () => `Then check row ${pick(90)} again.\n`,
      () => `Read ${pick(9)} files.\n`,
      () => 'Okay.\n',
      () => 'Go on.\n',
    ]),
    1500,
  ],
  'Chinese filler with numbers': [
    shuffled(400, [
      () => `再看第${pick(90)}页。`,
      () => `先读${pick(9)}个文件。`,
      () => `还有第${pick(90)}行。`,
      () => '好。',
      () => '动手。',
    ]),
    1000,
  ],
  'signs in no order': [
    shuffled(
      4000,
      ['——', '··', '~', '。', ' ', '！'].map((sign) => () => sign),
    ),
    3600,
  ],
  'signs in no order, on many lines': [
    shuffled(
      4000,
      ['...', '--', '~', '..', ' ', '\n'].map((sign) => () => sign),
    ),
    3600,
  ],
  'brackets that grow': [
    range(90, (n) => `${'('.repeat(n)}${['save', 'retry'][pick(2)]}${')'.repeat(n)}`).join(''),
    4000,
  ],
  'keys that grow': [`\`\`\`json\n{\n${lines(90, (n) => `  "shop${'_id'.repeat(n + 1)}": "${pick(9999)}",`)}`, 3500],
  'rows of digits between one phrase': [lines(200, () => `${range(30, () => pick(10)).join('')}\nLet me look.`), 4500],
  ...Object.fromEntries(
    ['en', 'zh'].map((language) => [
      `paragraphs in shifting order, ${language}`,
      [
        paragraphs(language).join('') +
          shuffled(
            80,
            paragraphs(language).map((text) => () => text),
          ),
        16_000,
      ],
    ]),
  ),
}

const draft = (n) => `function total(items) {
  let sum = 0
  for (const item of items) {
    if (item.price === undefined) continue
    sum += item.price * ${['item.count', '(item.count ?? 1)', 'Number(item.count)', 'Math.max(item.count, 0)'][n]}
  }
  return Math.round(sum * 100) / 100
}
`
const hanoi = (disks, from, to, via) =>
  disks ? [...hanoi(disks - 1, from, via, to), [disks, from, to], ...hanoi(disks - 1, via, to, from)] : []
const moves = (disks, write) => `${hanoi(disks, 'A', 'C', 'B').map(write).join('\n')}\n`
const facts = NAMES.map((name, n) => `${name} is an ancestor of ${NAMES[(7 * n + 3) % 20]}.`)
const verse = (seed) =>
  lines(4, (n) =>
    healthyText('zh', 200, seed + n)
      .replace(/[^\p{sc=Han}]/gu, '')
      .slice(0, 10),
  )

export const HONEST = {
  'a table of equal cells': `| Feature | Linux | macOS |\n|---|---|---|\n${lines(20, (n) => `| ${NAMES[n]} | yes | yes |`)}`,
  'a table of numbers': lines(200, (n) => `| ${n + 1} | ${(n + 1) ** 2} | 通过 |`),
  'a padded table': lines(40, (n) => `| ${NAMES[n % 20].padEnd(30)} | ${String(pick(999)).padEnd(240)} |`),
  'a list with a shared start': lines(20, (n) => `- src/components/settings/panels/${NAMES[n]}Panel.tsx`),
  'a list of links': lines(
    40,
    (n) =>
      `- <code><a href="./src/resources/projects/members.ts">${NAMES[n % 20]}${NAMES[(n * 3 + (n >> 4)) % 20]}</a></code>`,
  ),
  'a Chinese list': lines(20, (n) => `${n + 1}. ${CITIES[n]}：今天多云，最高气温 ${10 + pick(20)} 度，适合出行。`),
  'test output': fenced(lines(120, (n) => `test parser::case_${n} ... ok (${pick(40)} ms)`)),
  'JSON records': fenced(
    JSON.stringify(
      range(100, (id) => ({ id, name: `user${id}`, active: true })),
      null,
      2,
    ),
    'json',
  ),
  'SQL rows': fenced(
    lines(60, (n) => `INSERT INTO users (id, name) VALUES (${n + 1}, '${NAMES[pick(20)]}');`),
    'sql',
  ),
  'a zero grid': fenced(lines(30, () => range(30, () => 0).join(' '))),
  'a board': lines(40, () => '. '.repeat(40).trim()),
  'numbers up to 500': range(500, (n) => n + 1).join(', '),
  'the times table': lines(
    81,
    (n) => `${Math.floor(n / 9) + 1} × ${(n % 9) + 1} = ${(Math.floor(n / 9) + 1) * ((n % 9) + 1)}`,
  ),
  FizzBuzz: lines(200, (n) => ((n + 1) % 3 ? '' : 'Fizz') + ((n + 1) % 5 ? '' : 'Buzz') || n + 1),
  'the moves of Hanoi': moves(8, ([disk, from, to]) => `Move disk ${disk} from peg ${from} to peg ${to}.`),
  'numbered moves': moves(8, ([disk, from, to], n) => `Step ${n + 1}: move disk ${disk} from rod ${from} to rod ${to}`),
  'moves in Chinese': moves(8, ([disk, from, to]) => `将盘子 ${disk} 从 ${from} 柱移动到 ${to} 柱。`),
  'numbered moves in Chinese': moves(7, ([disk, from, to], n) => `第${n + 1}步：把${disk}号圆盘从${from}移到${to}`),
  'moves with no numbers': moves(6, ([, from, to]) => `从${from}移到${to}。`),
  'before and after': `Before:\n${fenced(draft(0), 'js')}After:\n${fenced(draft(1), 'js')}`,
  'drafts with no fence': range(4, (n) => `${healthyText('en', 150, n + 1)}\n\n${draft(n)}`).join('\n'),
  'input that is listed again': range(3, (n) => `${healthyText('en', 120, n + 1)}\n${facts.join('\n')}\n`).join('\n'),
  'a song with a refrain': range(
    4,
    (n) => `${verse(10 * n + 1)}\n回家吧 回家吧\n灯还亮着 回家吧\n回家吧 回家吧\n有人等着 回家吧\n`,
  ).join('\n'),
  'rules and leaders': range(8, (n) => `${'='.repeat(78)}\n${NAMES[n]} ${'.'.repeat(60)} ${pick(300)}`).join('\n'),
  'a box': `┌${'─'.repeat(60)}┐\n${lines(12, () => `│${' '.repeat(60)}│`)}└${'─'.repeat(60)}┘\n`,
  'a hex dump': fenced(
    lines(40, (n) => `${(16 * n).toString(16).padStart(8, '0')}  ${'00 '.repeat(16)} |................|`),
  ),
  base64: Buffer.from(range(6000, () => pick(256))).toString('base64'),
  'a changelog': range(
    18,
    (n) => `## 2.${18 - n}.0\n\n${n % 6 ? 'No changes in this release.' : healthyText('en', 90, n + 1)}\n`,
  ).join('\n'),
  'answers to a quiz': lines(60, (n) => `${n + 1}. ${['正确。', '错误。'][pick(2)]}`),
  ...Object.fromEntries(
    ['en', 'zh'].map((language) => [
      `reasoning with some filler, ${language}`,
      range(
        200,
        (n) => `${healthyText(language, 60, n + 1).replace(/[`\n]/g, '')}.\n${FILLER[language][pick(4)]}\n`,
      ).join(''),
    ]),
  ),
}
