// Slow: it reads dozens of lists, and tests a device once.
// `collatz verify` on lists of records, as people keep them.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { readEvidence } from '../../dist/cli/evidence/evidence.js';
import { verifyLists } from '../../dist/cli/record-list/against-folders.js';
import { recordListIn } from '../../dist/cli/record-list/read.js';
import { failsWith, fits, matches } from '../support/assertions.js';
import { collatz, scratch } from '../support/cli.js';
import { everyStart } from '../support/every-start.js';
import { scannedFolder } from '../support/folders.js';
import { pathOf } from '../support/sieved.js';
import { PUBLISHED_RECORDS, TRIED_RECORDS } from '../support/tried-records.js';

const END = 2 ** 18;
const { records } = everyStart(END);
const [DELAY, PATH, CLASS] = [records.delay, records.path, records.class];
const GLIDE = [2, 3, 7, 27, 703, 10087, 35655];
const stepsOf = (start) => pathOf(BigInt(start)).steps;
const peakOf = (start) => pathOf(BigInt(start)).peak;
const lines = (starts, line) => starts.map((start, at) => `${line(start, at)}\n`).join('');
const bFile = (starts, first = 1) => lines(starts, (start, at) => `${first + at} ${start}`);
const withSteps = (starts, separator = ' ') => lines(starts, (start) => start + separator + stepsOf(start));
const grouped = (number, separator) => number.toLocaleString('en').replaceAll(',', separator);

const read = (text, { kind, path = 'list' } = {}) => recordListIn(path, [Buffer.from(text)], kind);
const verdictOn = async (text, options, counts = []) => (await verifyLists([await read(text, options)], counts))[0];
const faultsOf = async (...args) => {
  const { wrong, missing } = await verdictOn(...args);
  return [...wrong, ...missing].map(({ message }) => message);
};

t.test('every form of a list gives its kind, its columns and all its rows', async (t) => {
  const delay = (text, columns = 'start steps') => [text, 'delay', columns, DELAY];
  const row = (separator, start = String) => lines(DELAY, (one) => start(one) + separator + stepsOf(one));
  const forms = {
    'a b-file': delay(`# A006877 (b-file)\n\n${bFile(DELAY)}\n`, 'index start'),
    'with its header': delay(`n a(n)\n${bFile(DELAY)}`, 'index start'),
    'starts alone': delay(lines(DELAY, String), 'start'),
    'starts alone, grouped': delay(
      lines(DELAY, (start) => grouped(start, ',')),
      'start',
    ),
    'CSV with no header': delay(row(',')),
    'from a spreadsheet': delay(
      `\ufeffMy records, 2026;\r\n;\r\n"Start";"Steps"\r\n${row(';').replaceAll('\n', '\r\n')};\r\n`,
    ),
    'UTF-16': delay(Buffer.from(`\ufeffN\tDelay\n${row('\t')}`, 'utf16le')),
    'comments everywhere': delay(
      `Each start beats all before\n// ours\n${row('\t\t')
        .replace(/(\t111)\n/, '$1 Ada, 1992\n# 2 more\n')
        .replace(/\t7\n/, '\t7 # 3\n')}end\n`,
    ),
    'a header in a comment': delay(`# start steps\n${row(' ')}`),
    'grouped by commas': delay(row(' ', (start) => grouped(start, ','))),
    'grouped by spaces': delay(row('   ', (start) => grouped(start, ' '))),
    'newest first': delay(withSteps(DELAY.toReversed())),
    'a Markdown table': delay(
      `| who | steps | start |\n|---|---|---|\n${lines(DELAY, (one) => `| Ada | ${stepsOf(one)} | ${one} |`)}`,
      'steps start',
    ),
    'numbered under #': delay(
      `# N Delay Year Who\n${lines(DELAY, (one, at) => `${at + 1}. ${one} ${stepsOf(one)} 1992 Ada`)}`,
      'index start steps',
    ),
    'steps and peaks': delay(
      lines(DELAY, (one) => `${one} ${stepsOf(one)} ${peakOf(one)}`),
      'start steps peak',
    ),
    peaks: [lines(PATH, (one) => `${one} ${peakOf(one)}`), 'path', 'start peak', PATH],
    'a b-file of paths': [bFile(PATH), 'path', 'index start', PATH],
    'a b-file of classes': [bFile(CLASS.slice(0, 200), 0), 'class', 'steps start', CLASS.slice(0, 200)],
    'classes with gaps': [`start,steps\n${withSteps(CLASS, ',')}`, 'class', 'start steps', CLASS],
    'a b-file of glides': [bFile(GLIDE), 'glide', 'index start', GLIDE],
    'a b-file of completeness': [
      bFile(PUBLISHED_RECORDS.completeness),
      'completeness',
      'index start',
      PUBLISHED_RECORDS.completeness,
    ],
    fractions: ['start;gamma\n3;4,551\n27;21,238915\n', 'gamma', 'start gamma', [3, 27]],
    strengths: ['start,strength\n1,0\n63728127,9\n', 'strength', 'start strength', [1, 63728127]],
  };
  for (const [name, [text, kind, columns, starts]] of Object.entries(forms)) {
    const list = await read(text);
    t.strictSame(
      [
        list.kind,
        list.roles.filter(Boolean).join(' '),
        list.rows.map(({ measures, faults }) => [Number(measures.start), faults]),
      ],
      [
        kind,
        columns,
        starts
          .map(Number)
          .sort((a, b) => a - b)
          .map((start) => [start, []]),
      ],
      name,
    );
  }
});

t.test('a wrong row is named, with no folder', async (t) => {
  const noRecord =
    'is no delay record, as a smaller start of the list shows: a record takes more steps than every smaller start.';
  const cases = [
    [withSteps(DELAY).replace('27 111', '27 112'), 'line 9: 27 has steps 111, not 112.'],
    ['27 112', 'line 1: 27 has steps 111, not 112.'],
    ['start,peak\n27,4616', 'line 2: 27 has peak 9232, not 4616, which takes (3n + 1)/2 as one step.'],
    ['start,gamma\n27,21.25', 'line 2: 27 has gamma 21.238915, not 21.25.'],
    [withSteps([...DELAY, 55]), `line ${DELAY.length + 1}: 55 ${noRecord}`],
    [withSteps([...DELAY, 54]), `line ${DELAY.length + 1}: 54 is also in line 10.`],
    [bFile(DELAY).replace('9 27\n', ''), 'line 9: 54 has the index 10, but the row before it has 8.'],
    [
      bFile(CLASS.slice(0, 12), 0).replace('11 48', '11 1024'),
      'line 12: 1024 has steps 10, not 11; and it is no class record, as a smaller start of the list shows: a record is the lowest start with its count of steps.',
    ],
    ['start,gamma\n1,0\n27,21.2', 'line 2: 1 has no gamma; and it is no gamma record: those begin with 2.'],
  ];
  for (const [text, fault] of cases) t.strictSame(await faultsOf(text), [`list, ${fault}`]);
});

t.test('a list is held to the kind that it or the user names', async (t) => {
  const paths = bFile([1, 2, 3, 7, 15]);
  const named = [
    [`# Delay records\n${paths}`],
    [paths, { path: 'b006877.txt' }],
    [`# A006884\n${paths}`, { kind: 'class' }],
  ];
  const kinds = await Promise.all(named.map(async (args) => (await read(...args)).kind));
  t.strictSame(kinds, ['delay', 'delay', 'class']);
  fits(t, await verdictOn(`# A006877\n${bFile([...PATH.slice(0, 7)])}`), { wrong: [{ line: 8, start: 255n }] });
  fits(t, await verdictOn('start,glide,halvings,year\n27,96,59,1976'), {
    wrong: [],
    uncheckedColumns: ['halvings', 'year'],
  });
});

t.test('a list that cannot be read is refused with the cause, and tallies are no list', async (t) => {
  const refused = [
    [withSteps(DELAY).replace('27 111', '27 1l1'), /line 9, "27 1l1", begins with 1 number, and most rows with 2/],
    [withSteps(DELAY).replace('27 111', 'z7 111'), /line 9, "z7 111", begins with 0 numbers/],
    ['start,steps\n27,111\n1.27699E+16,2039', /line 3, start: "1.27699E\+16" has been rounded/],
    ['start,steps\n27,\n54,112', /line 2, steps: the cell is empty/],
    ['start,steps\n#REF!,111\n54,112', /line 2, start: "#REF!" is not a whole number/],
    ['start,steps\n0,0', /line 2: 0 is no start/],
    [lines(DELAY, (start) => `${start} ${stepsOf(start)} 1992`), /Column 3 is nothing that a delay record has/],
    ['27\n'.repeat(10_001), /10000 lines at most/],
    [`27 # ${'x'.repeat(2 ** 20)}`, /1 MiB at most/],
  ];
  for (const [text, cause] of refused) await failsWith(t, read(text), cause);
  for (const text of ['', 'no numbers', 'start,count\n1,5', '1,5,7,3,15']) t.equal(await read(text), undefined);
});

t.test('folders show a missing record, and a row that only looks like one', async (t) => {
  const folder = await scannedFolder(t, 1, END);
  const counts = [await readEvidence([folder], scratch(t))];
  const faults = (text) => faultsOf(text, {}, counts);
  const without = (starts, start) => starts.filter((other) => other !== start);
  const lacks = (kind, start) => `list lacks the ${kind} record ${start}, with steps ${stepsOf(start)}.`;
  for (const text of [bFile(DELAY), bFile(PATH), bFile(CLASS.slice(0, 200), 0), withSteps(CLASS)]) {
    t.strictSame(await faults(text), []);
  }
  t.strictSame(await faults(bFile(without(DELAY, 35655))), [lacks('delay', 35655)]);
  t.strictSame(await faults(withSteps(without(CLASS, 703))), [lacks('class', 703)]);
  t.strictSame(await faults(withSteps(DELAY.map((start) => (start === 54 ? 55 : start)))), [
    'list, line 10: 55 is no delay record, as the folders show.',
    lacks('delay', 54),
  ]);

  const short = bFile(DELAY.slice(0, -1));
  fits(t, await verdictOn(short, {}, counts), { missing: [], compared: { recordsBeyondList: [230631n] } });
  const claim = `# A006877: delay records, proved by a search of the starts below ${END}.\n`;
  t.strictSame(await faults(claim + short), [lacks('delay', 230631)]);
  const rowsOutside = TRIED_RECORDS.delay.length - DELAY.length;
  const longer = await verdictOn(bFile(TRIED_RECORDS.delay), {}, counts);
  fits(t, longer, { wrong: [], missing: [], compared: { from: 1n, below: BigInt(END), rowsOutside } });
  await failsWith(t, faults(bFile(GLIDE)), /The folders prove no glide records/);

  const list = join(scratch(t), 'mine.txt');
  writeFileSync(list, withSteps(without(DELAY, 35655)));
  fits(t, await collatz(['verify', list]), { status: 0, stdout: /all right.\nA record could be missing/ });
  const other = await collatz(['verify', list, '--kind', 'path', '--json']);
  fits(t, [other.status, JSON.parse(other.stdout).lists], [1, [{ kind: 'path', compared: null }]]);
  const { status, stdout } = await collatz(['verify', list, folder, '--sample', '1', '--device', 'cpu']);
  t.equal(status, 1);
  matches(t, stdout, /lacks the delay record 35655, with steps 323/);
  matches(t, stdout, /from 1 to below 262144: 1 missing/);
});
