// Honest answers that repeat themselves, each written in English and in Chinese. None may be cut.
import { fenced, lines, range, seeded } from './samples.mjs'

const pick = seeded(11)
const any = (choices) => choices[pick(choices.length)]
const two = (n) => String(n).padStart(2, '0')
const orders = (items) =>
  items.length < 2
    ? [items]
    : items.flatMap((it) => orders(items.filter((other) => other !== it)).map((rest) => [it, ...rest]))
const pairs = (firsts, seconds, join = '') => seconds.flatMap((second) => firsts.map((first) => first + join + second))

export const PEOPLE = {
  en: pairs(
    'Ada Bo Cyril Dana Emil Faye Gus Hana Ivo June Kai Lena Milo Nora Omar'.split(' '),
    ['Reed', 'Stone', 'Vale', 'Wren'],
    ' ',
  ),
  zh: pairs([...'赵钱孙李周吴郑冯陈褚卫蒋沈韩杨'], ['明', '雪', '涛', '静']),
}
const PARTS = pairs(
  'cart login search billing upload report inbox export'.split(' '),
  ['api', 'worker', 'view', 'store'],
  '-',
)
const DAYS = {
  en: 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' '),
  zh: [...'一二三四五六日'].map((day) => `周${day}`),
}

/** `t` chooses between an English and a Chinese wording. */
function texts(language) {
  const t = (en, zh) => (language === 'en' ? en : zh)
  const people = PEOPLE[language]
  const each = (items, write) => lines(items.length, (n) => write(items[n], n))
  const [ok, bad] = [t('No problems found.', '没有发现问题。'), t('Needs a fix.', '需要修改。')]
  const verdict = () => (pick(6) ? ok : bad)
  return {
    'status lines with one exception': each([...'ABCDEFGHJKLM'], (id) =>
      t(
        `Node ${id} is ${id === 'F' ? 'NOT ' : ''}reachable from the gateway and answers its health check.`,
        `节点 ${id} ${id === 'F' ? '不' : ''}可以从网关访问，并且能够正常响应健康检查请求。`,
      ),
    ),
    'a rota': each(DAYS[language], (day) =>
      t(
        `On ${day} the front desk is staffed from eight until six by the day team.`,
        `${day}早上八点到晚上六点由白班同事负责前台接待和电话。`,
      ),
    ),
    'all orders of four names': each(
      orders(people.slice(0, 4)),
      (order) => order.join(t(', then ', '，然后是')) + t('.', '。'),
    ),
    'one notice to each of sixty people': each(people, (name) =>
      t(
        `Dear ${name}, the library closes early on Friday, so please return your books by noon. Thank you for your help.\n`,
        `${name}同学你好，图书馆本周五提前闭馆，请在中午十二点之前归还所借图书，逾期将暂停借阅资格。感谢你的配合。\n`,
      ),
    ),
    'letters with the same body': each(people.slice(0, 40), (name) =>
      t(
        `Dear ${name},\n\nYour membership ends next month.\nYou can renew it at the desk or on our site.\nNothing changes if you have already paid.\n\nKind regards,\nThe club\n`,
        `${name}：\n\n您的会员资格将于下个月到期。\n您可以在前台或者网站上办理续费。\n如果已经缴费，请忽略本通知。\n\n此致\n俱乐部\n`,
      ),
    ),
    certificates: each(people.slice(0, 30), (name) =>
      t(
        `This certifies that ${name} has completed the course. It covered first aid. It covered fire safety. Well done.\n`,
        `兹证明${name}已完成培训。内容包括急救。内容包括消防。特发此证。\n`,
      ),
    ),
    'a checklist': lines(80, (n) =>
      t(`- [ ] Proofread section ${n + 1} and update its index entries`, `- [ ] 校对第 ${n + 1} 节并更新索引条目`),
    ),
    'a plan for ninety days': lines(90, (n) =>
      t(
        `Day ${n + 1}: walk for ${20 + n} minutes and stretch afterwards.`,
        `第${n + 1}天：快走${20 + n}分钟，结束后做拉伸。`,
      ),
    ),
    'a countdown song': lines(60, (n) =>
      t(
        `${60 - n} green kites are flying in the sky. One comes down, and ${59 - n} are left.`,
        `天上飞着${60 - n}只风筝。落下来一只，还剩${59 - n}只。`,
      ),
    ),
    'an answer key with no numbers': lines(40, (n) =>
      t(
        `The right choice here is option ${'ABCD'[(n + pick(2)) % 4]}.`,
        `这道题的正确答案是选项 ${'ABCD'[(n + pick(2)) % 4]}。`,
      ),
    ),
    'a numbered answer key': lines(100, (n) =>
      t(`Question ${n + 1}: the answer is ${any('ABCD')}.`, `第 ${n + 1} 题：答案是 ${any('ABCD')}。`),
    ),
    'a verdict under each heading': each(PARTS, (part) => `### ${part}\n${verdict()}\n`),
    'a verdict under each bold name': each(PARTS, (part) => `**${part}**\n${verdict()}\n`),
    'a verdict under each path': each(PARTS, (part) => `src/${part}.ts:${pick(90)}\n${verdict()}\n`),
    'three verdicts under each name': each(
      PARTS,
      (part) => `${part}\n${t('Builds.\nTests pass.\nLint is clean.', '构建成功。\n测试通过。\n没有警告。')}\n`,
    ),
    'mixed verdicts under each heading': each(
      PARTS,
      (part) =>
        `## ${part}\n${any(t(['Built.', 'Broken.'], ['已构建。', '构建失败。']))}\n${any(t(['Tested.', 'Untested.'], ['已测试。', '未测试。']))}\n${any(t(['Shipped.', 'Held.'], ['已发布。', '暂缓。']))}\n`,
    ),
    forms: each(people.slice(0, 30), (name) =>
      t(
        `Name: ${name}\nStatus: active.\nRole: ${any(['editor', 'viewer'])}.\nPlan: free.\nRegion: ${any(['north', 'south'])}.\nNotes: none.\n`,
        `姓名：${name}\n状态：在职。\n角色：${any(['编辑', '访客'])}。\n套餐：免费。\n地区：${any(['华北', '华南'])}。\n备注：无。\n`,
      ),
    ),
    'questions with one answer': each(PARTS, (part) =>
      t(
        `Does ${part} run on Windows?\nYes, it runs there without any change.\n`,
        `${part} 能在 Windows 上运行吗？\n可以，不需要做任何修改就能运行。\n`,
      ),
    ),
    'a litany': each(people.slice(0, 26), (name) =>
      t(`We remember ${name} tonight.\nMay the light stay with them.`, `今夜我们想起${name}。\n愿灯火一直陪伴着他们。`),
    ),
    'a roll call': each(people, (name) => t(`${name}? Here.`, `${name}？到。`)),
    'minutes of a vote': each(people.slice(0, 40), (name) =>
      t(`${name} voted ${any(['for', 'against'])} the motion.`, `${name}对该议案投了${any(['赞成', '反对'])}票。`),
    ),
    'a seating plan': each(people, (name, n) =>
      t(
        `${name} sits at table ${1 + (n >> 3)}, seat ${1 + (n % 8)}.`,
        `${name}坐在第${1 + (n >> 3)}桌第${1 + (n % 8)}位。`,
      ),
    ),
    'a table with a constant column': `| a | b |\n|---|---|\n${each(people, (name) => `| ${name} | ${t('has signed the form and paid the deposit in full', '已经签署同意书并且全额缴纳了押金，无需再次联系')} |`)}`,
    'a matrix of ticks': `| a | b | c | d |\n|---|---|---|---|\n${each(people, (name) => `| ${name} | ${range(3, () => any(['✅', '❌'])).join(' | ')} |`)}`,
    'a checklist of ticks': each(
      PARTS,
      (part) => `${part}\n${t('✅ build\n✅ test\n✅ deploy', '✅ 构建\n✅ 测试\n✅ 部署')}\n`,
    ),
    'a timetable': lines(48, (n) =>
      t(
        `The ${two(n >> 1)}:${n % 2 ? 30 : '00'} ferry leaves from the north pier.`,
        `${two(n >> 1)}:${n % 2 ? 30 : '00'} 的渡轮从北码头出发。`,
      ),
    ),
    'a loan schedule': lines(120, (n) =>
      t(`Month ${n + 1}: pay 500, leaving ${59500 - 500 * n}.`, `第${n + 1}期：还款500元，剩余${59500 - 500 * n}元。`),
    ),
    subtitles: lines(
      50,
      (n) =>
        `${n + 1}\n00:${two(n)}:00,000 --> 00:${two(n)}:04,000\n${any(t(['Breathe in.', 'Breathe out.', 'Hold it.'], ['吸气。', '呼气。', '保持。']))}\n`,
    ),
    'a workout': lines(20, (n) =>
      t(`Round ${n + 1}\nSquat.\nPush up.\nJump.\nRest.\n`, `第 ${n + 1} 轮\n深蹲。\n俯卧撑。\n开合跳。\n休息。\n`),
    ),
    'a knitting pattern': lines(60, (n) =>
      t(
        `Row ${n + 1}: ${n % 2 ? 'purl to the end' : 'knit two, purl two, and repeat to the end'}.`,
        `第${n + 1}行：${n % 2 ? '全部织上针' : '两针下针，两针上针，重复到行尾'}。`,
      ),
    ),
    'a guessing game': lines(30, () =>
      t(`Try ${pick(100)}. ${any(['Too high.', 'Too low.'])}`, `猜${pick(100)}。${any(['大了。', '小了。'])}`),
    ),
    'a search for a divisor': lines(45, (n) =>
      t(`Is 9973 divisible by ${2 * n + 3}? No.`, `9973 能被 ${2 * n + 3} 整除吗？不能。`),
    ),
    'a sorting trace': lines(
      40,
      () => `[${range(8, () => pick(50)).join(', ')}]\n${any(t(['Swap.', 'Keep.'], ['交换。', '不动。']))}`,
    ),
    'a truth table in words': lines(
      32,
      (n) =>
        [...'pqrst']
          .map((name, bit) => `${name}${(n >> bit) & 1 ? t(' is true', ' 为真') : t(' is false', ' 为假')}`)
          .join(t(', ', '，')) + t('.', '。'),
    ),
    'release notes': lines(
      40,
      (n) =>
        `## 3.${40 - n}.0\n\n${t('- Updated the translations.\n- Updated the dependencies.', '- 更新翻译。\n- 更新依赖。')}\n`,
    ),
    'a reference with the same notes': each(
      PARTS,
      (part) =>
        `### GET /${part}\n\n${t('Requires a valid access token in the header.\nReturns 401 if the token has expired.\nResults are paged, fifty at a time.', '请求头中必须带有有效的访问令牌。\n令牌过期时返回 401。\n结果分页返回，每页五十条。')}\n`,
    ),
    'test cases': each(PARTS, (part, n) =>
      t(
        `Case ${n + 1}: open ${part}\nGiven: the user is signed in.\nWhen: the page loads.\nThen: no error is shown.\n`,
        `用例 ${n + 1}：打开 ${part}\n前提：用户已经登录。\n操作：加载页面。\n预期：没有报错。\n`,
      ),
    ),
    'links with one label': each(
      PARTS,
      (part) => `<a href="/help/${part}">${t('Open the guide for this part.', '点击这里查看这一部分的说明。')}</a>`,
    ),
    'numbered files': lines(120, (n) => `- /srv/${t('photos/summer-trip', '照片/暑假旅行')}/IMG_${4000 + n}.jpg`),
    'four short lists': range(
      4,
      (list) =>
        `## ${PARTS[list]}\n${lines(25, (n) => `${n + 1}. ${t(`Restart ${PARTS[list]} on host ${n + 1} and wait for it.`, `在第 ${n + 1} 台主机上重启 ${PARTS[list]} 并等待就绪。`)}`)}`,
    ).join('\n'),
    'a pool of servers': fenced(
      `# ${t('backends', '后端')}\n${lines(120, (n) => `server web${n} 192.168.4.${n + 10}:443 check inter 2s`)}`,
    ),
    'a file of translations': fenced(
      each(
        PARTS,
        (part) =>
          `"${part}.error": "${t('Something went wrong. Please try again later.', '出了点问题。请稍后再试。')}",`,
      ),
      'json',
    ),
    'services with the same settings': fenced(
      each(
        PARTS,
        (part) =>
          `${part}:\n  # ${t('restarts after a crash', '崩溃之后自动重启')}\n  restart: always\n  networks:\n    - inner\n  logging:\n    driver: local`,
      ),
      'yaml',
    ),
    accessors: fenced(
      each(
        PARTS,
        (part) =>
          `/** ${t('Returns the value that is stored in this field.', '返回这个字段中保存的值。')} */\nget ${part.replace('-', '_')}() {\n  return this.read()\n}\n`,
      ),
      'js',
    ),
    'a switch': fenced(
      lines(64, (n) => `case ${n}:\n  log("${t('handling the next opcode', '处理下一个操作码')}");\n  break;`),
      'c',
    ),
    'a log of retries': fenced(
      lines(
        100,
        (n) =>
          `12:${two(Math.floor(n / 60))}:${two(n % 60)} WARN ${t('the connection was refused, trying again', '连接被拒绝，正在重试')}`,
      ),
    ),
    'a stack overflow': fenced(
      `RangeError: ${t('too deep', '调用过深')}\n${'    at render (tree.js:41:9)\n    at renderChildren (tree.js:58:5)\n'.repeat(25)}`,
    ),
    'a stack overflow with no fence': `${t('It prints:', '输出如下：')}\n\n${'    at a.b.Parent.hashCode(Parent.java:9)\n    at a.b.Child.hashCode(Child.java:14)\n'.repeat(10)}`,
    'placeholder cards': fenced(
      `<li class="card">\n  <h3>${t('Title', '标题')}</h3>\n  <p>${t('A short description goes here.', '这里是一段简短的描述。')}</p>\n</li>\n`.repeat(
        16,
      ),
      'html',
    ),
    'the output of a loop': fenced(`${t('Hello from the worker thread.', '来自工作线程的问候。')}\n`.repeat(50)),
    'a pyramid': `${t('Forty rows:', '四十行：')}\n${lines(40, (n) => ' '.repeat(40 - n) + '*'.repeat(2 * n + 1))}`,
    'a maze with no fence': `${t('The maze:', '迷宫：')}\n${lines(60, () =>
      range(70, () => any('# '))
        .join('')
        .replace(/^.|.$/g, '#'),
    )}`,
    'a cumulative rhyme': range(12, (verse) =>
      lines(verse + 1, (n) => t(`This is the hat of ${people[verse - n]},`, `这是${people[verse - n]}的帽子，`)),
    ).join('\n'),
    'a directory tree': fenced(
      each(PARTS, (part) => `├── ${part}/\n│   ├── index.ts\n│   ├── index.test.ts\n│   └── ${t('README', '说明')}.md`),
    ),
    'thirty thousand characters of measurements': fenced(
      `${t('time,load', '时间,负载')}\n${lines(1500, (n) => `${n},${pick(99999)},${pick(9999)},${pick(999)}`)}`,
      'csv',
    ),
  }
}

export const REPETITIVE = Object.fromEntries(
  ['en', 'zh'].flatMap((language) =>
    Object.entries(texts(language)).map(([name, text]) => [`${name}, ${language}`, text]),
  ),
)
