// Texts on either side of each special case in the rules. Without the case, its text gets the other verdict.
import { FILLER, fenced, healthyText, lines, range, seeded } from './samples.mjs'
import { PEOPLE } from './samples-honest.mjs'

const pick = seeded(23)
const any = (choices) => choices[pick(choices.length)]
const drawn = (count, choices, separator = '\n') => range(count, () => any(choices) + separator).join('')
const words = (length, seed) =>
  healthyText('en', 9 * length, seed)
    .replace(/[^a-z]+/g, ' ')
    .trim()
    .slice(0, length)
    .trim()
const LINE = 'Let me read the lock file once more.\n'
const OKS = FILLER.en.slice(0, 5)

/** Spared, in an answer and in reasoning. */
export const SPARED = {
  'two answers in any order': drawn(60, ['Yes.', 'No.']),
  'twelve facts in another order': range(4, () =>
    range(12, (n) => [pick(99), `${words(34, n + 1)}.\n`])
      .sort(([a], [b]) => a - b)
      .map(([, fact]) => fact)
      .join(''),
  ).join(''),
  'a refrain of eight short lines, three times': FILLER.en
    .slice(0, 8)
    .map((line) => `${line}\n`)
    .join('')
    .repeat(3),
  'twelve short Chinese facts, twice in another order':
    [1, 5].map((step) => lines(12, (n) => `${PEOPLE.zh[(n * step) % 12]}住在靠河的房子。`)).join('') +
    lines(12, (n) => `${PEOPLE.zh[n + 20]}不住在那里。`),
  'ticks under each of sixty names': PEOPLE.en
    .map((name) => `${name}\n${drawn(6, ['- sent', '- read', '- paid', '- held', '- late', '- done', '- lost'])}`)
    .join(''),
  'two verdicts and a number, in no order': range(100, () => any(['Hit.\n', 'Miss.\n', `Aim at ${pick(99)}.\n`]))
    .join('')
    .replace(/(.+\n)\1+/g, '$1'),
  'ten equal formulas with a stop': 'speed = (far - near) / (end - start).\n'.repeat(10),
  'twenty-two equal short rows': '| to be agreed |\n'.repeat(22),
  'a long formula, three times': `${range(14, (n) => `(${n}+x)^2/(y-${n * n}) =`).join(' ')} `.repeat(3),
  'a few rows of figures in any order': drawn(
    170,
    range(9, () => range(20, () => pick(999)).join(' ')),
  ),
  'a few lines of code in any order': drawn(
    120,
    range(14, (n) => `${words(20, n + 1).replaceAll(' ', '_')}(self.items[key], other.items[key], limit=size)`),
  ),
  'moves between named places': lines(
    200,
    () => `send ${any('ABC')} across, toward ${any('PQR')}, straight through ${any('XYZ')}, holding ${pick(2)}`,
  ),
  'a deep outline of a few words': lines(
    100,
    () =>
      `${' '.repeat(40 + 4 * pick(3))}${any(['branch', 'leaf', 'stem'])} ${any(['opens', 'closes', 'splits', 'joins'])}`,
  ),
  'one-letter labels, with and without a number': lines(90, (n) =>
    n % 2 ? `${any('abcd')}${pick(999)}` : `${words(30, n + 1)}\n${any('abcd')}`,
  ),
  'list items in no order': drawn(90, ['- left.', '- right.', '- up.', '- down.']),
  'fields with no label between them': drawn(
    90,
    ['Door', 'Lamp', 'Fan', 'Tap'].flatMap((it) => [`${it}: on.`, `${it}: off.`]),
  ),
  'dotted names': drawn(40, ['app.core.db.', 'app.web.db.', 'app.core.web.'], ' '),
  'short lines of code': drawn(200, ['x = y;', 'y = z;', 'z = x;', 'x += y;']),
  'events with numbers, and no filler': range(
    100,
    () => `${any(['Opened', 'Closed', 'Moved', 'Locked'])} ticket ${pick(999)}.\n`,
  ).join(''),
  'steps with numbers, in a fixed order': range(
    40,
    () => `Take ${pick(99)}. Add ${pick(99)}. Carry. Write ${pick(99)}.\n`,
  ).join(''),
  'short numbers between verdicts': lines(700, () => `${pick(99999)}\nAccepted.`),
  'four equal lines and one that differs': `${'The pump in the east basin is running at its usual pressure today.\n'.repeat(2)}The pump in the west basin is running at its usual pressure today.\n${'The pump in the east basin is running at its usual pressure today.\n'.repeat(2)}`,
  'two values in turn': lines(8, (n) => `The spare key for this floor is kept in cabinet ${'AB'[n % 2]}.`),
  'one of two answers on each line': lines(
    45,
    (n) => `The better choice is plan ${n % 5 ? any('AB') : 'AB'[n % 2]}.`,
  ).replace(/(.+\n)\1{2,}/g, '$1$1'),
  'ten equal lines that are no sentences': 'la la la hey\n'.repeat(10),
  'ten equal list items': '- Buy another carton of milk.\n'.repeat(10),
  'twenty equal words': 'apple\n'.repeat(20),
  'forty equal lines of signs': 'a |-|-|\n'.repeat(40),
  'equal table rows': '| The cell is still to be filled in. |\n'.repeat(14),
  'a long number': `1${'0'.repeat(2500)}`,
  'a long rule': '='.repeat(800),
  'a line of code in a fence, eighteen times with no break': fenced(
    `${'items.push(make(a, b)); total += 1; '.repeat(19)}\n`,
  ),
  'a wide padded cell': `| name |${' '.repeat(850)}|\n`,
  'signs in a fence': fenced(`${drawn(4000, [...'+-<>[].'], '')}\n`),
  'a grid of signs on one line': JSON.stringify(range(40, () => range(30, () => any('#.')))),
  'a chart of many symbols': drawn(
    3500,
    range(200, (n) => String.fromCharCode(0x2600 + n)),
    '',
  ),
  'a triangle of one letter': lines(40, (n) => `${'x'.repeat(60 + 4 * n)} ${PEOPLE.en[n]}`),
  'a chant of one length': lines(30, (n) => `${PEOPLE.en[n]} sings ${'la da '.repeat(20)}`),
  'a gene': drawn(5000, [...'acgt'], ''),
  'records that step': lines(300, (n) => `{"seat": ${n + 1}, "taken": false},`),
  'a search of 6,000 characters': lines(130, (n) => `With width ${n + 2} the height is ${400 - 2 * n}, too tall.`),
  'drafted code that counts for 6,000 characters': fenced(lines(200, (n) => `register(handler_${n}, table)`)),
  'numbers that vary freely': lines(200, () => `The next reading of the meter was ${pick(9999)}.`),
  'similar functions past 16,000 characters': fenced(
    lines(30, (n) => `${range(4, (line) => words(200, line + 1)).join('\n')}\nname_${words(12, n + 9)}`),
  ),
}

/** Caught in reasoning within so many characters. */
export const CAUGHT = {
  'three phrases in a fixed order': ['Checking it. Looks fine. Moving on. '.repeat(40), 400],
  'Chinese filler of eight characters': [
    drawn(
      90,
      range(9, (n) => `现在${'读写改查删加测跑看'[n]}这个文件吧。`),
    ),
    450,
  ],
  'filler as list items, in the end': [
    drawn(
      400,
      OKS.map((line) => `- ${line}`),
    ),
    2200,
  ],
  'two wordings in turn': [`${LINE}${LINE.replace('file', 'files')}`.repeat(9), 200],
  'one line with the odd other wording': [
    range(20, (n) => (n % 4 === 3 ? LINE.replace('.', `${'abcde'[n >> 2]}.`) : LINE)).join(''),
    400,
  ],
  'one line among a few others': [range(60, () => `${LINE}${words(60, 1 + pick(3))}.\n`).join(''), 1500],
  'a whole fenced answer again and again': [
    `Here it is:\n${fenced(lines(30, (n) => `${n} + 1 = ${n + 1}`))}`.repeat(20),
    1000,
  ],
  'a formula': ['1 + 2 = '.repeat(400), 950],
  'one number counting': [lines(200, (n) => `Attempt ${n + 1} gave the same result as before.`), 5100],
  'two numbers counting': [lines(300, (n) => `With width ${n + 2} the height is ${900 - 2 * n}, too tall.`), 7500],
  'numbered steps in any order, in the end': [
    lines(
      400,
      (n) => `${n + 1}. Turn ${any(['left', 'right'])} at the ${any(['lights', 'bridge', 'mill'])} and carry on.`,
    ),
    16_000,
  ],
  'a count whose gaps repeat within one copy': [
    lines(300, (n) => `${n + 1}. Pour the jug (${[3, 0, 5, 1][n % 4]}, ${[0, 4, 2, 2][n % 4]})`),
    5400,
  ],
  'circling in one long string of JSON': [
    `\`\`\`json\n{"reasoning": "${drawn(
      90,
      range(5, (n) => `${words(70, n + 1)}.`),
      ' ',
    )}`,
    3200,
  ],
  'circling sentences with formulas in them': [
    drawn(
      90,
      range(4, (n) => `So (A+B)/(C-D) = [E*F]^(G), ${words(44, n + 1)}.`),
      ' ',
    ),
    3700,
  ],
  'bare numbers, in the end': [range(4000, (n) => n).join(', '), 16_000],
}
