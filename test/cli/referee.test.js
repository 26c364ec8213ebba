// Slow: it starts many processes.
// A referee has only folders: the server is gone.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import t from 'tap';
import { readEvidence } from '../../dist/cli/evidence/evidence.js';
import { exportToFolder } from '../../dist/cli/export/folder.js';
import { Sample } from '../../dist/cli/verify/sample.js';
import { furtherTables, verifyTables } from '../../dist/cli/verify/tables.js';
import { Client } from '../../dist/client/client.js';
import { contains, fits } from '../support/assertions.js';
import { collatz, scratch } from '../support/cli.js';
import { everyStart } from '../support/every-start.js';
import { changeManifest, exportedFolder, forgeFile, scannedFolder } from '../support/folders.js';
import { testGrid } from '../support/grid.js';
import { SIEVES, trueSievedTally } from '../support/sieved.js';

const ROW = 2 ** 16;
const END = 4 * ROW;
const { records } = everyStart(END);
/** `collatz export --out` of release 1.1.0 wrote it, for a sieved campaign from 1 to below 2^18. */
const OF_FIRST_FORMAT = fileURLToPath(new URL('export-of-1.1.0', import.meta.url));

const verify = (...args) => collatz(['verify', ...args, '--device', 'cpu']);
const startsIn = (csv) => csv.match(/^\d+/gm).map(Number);

const exported = scratch(t);
await t.test('a campaign is exported', async (t) => {
  const grid = await testGrid(t, { kind: 'sieved', start: 1, end: END, miniSize: ROW });
  for (let voter = 0; voter < 2; voter++) await (await grid.volunteer(SIEVES)).drain();
  await (await grid.operator(SIEVES)).drain();
  t.equal((await exportToFolder(new Client(grid.url), 'main', exported, scratch(t))).fault, undefined);
});

function copyOfExport(t) {
  const copy = scratch(t);
  cpSync(exported, copy, { recursive: true });
  return copy;
}

t.test('an export alone has every table, and gives each again', async (t) => {
  for (const [kind, starts] of Object.entries(records)) {
    t.strictSame(startsIn(readFileSync(join(exported, `${kind}-records.csv`), 'utf8')), starts, kind);
  }
  fits(t, await collatz(['records', '--from', exported, '--kind', 'gamma', '--format', 'csv']), {
    status: 0,
    stdout: readFileSync(join(exported, 'gamma-records.csv'), 'utf8'),
    stderr: /range was counted by 2 voters who agreed/,
  });
});

t.test('a folder of 1.1.0 gives tables, and is verified beside the folders of today', async (t) => {
  const next = await scannedFolder(t, 3 * ROW, 5 * ROW);
  const { status, stdout } = await collatz(['records', '1', END, '--from', next, OF_FIRST_FORMAT]);
  t.strictSame([status, startsIn(stdout)], [0, records.delay]);
  writeFileSync(join(next, 'path-records.csv'), 'start,peak\n1,2\n');
  const verified = await verify(next, OF_FIRST_FORMAT);
  t.strictSame(
    [verified.status, ...verified.stdout.trim().split('\n').slice(1)],
    [
      0,
      `Recounted 100% of the numbers: ${6 * ROW - 1} of ${6 * ROW - 1}.`,
      `The sieved rows cover all ${5 * ROW - 1} numbers from 1 to below ${5 * ROW}.`,
      `Overlap: ${OF_FIRST_FORMAT} and ${next} both have the ${ROW} numbers from ${3 * ROW}.`,
      'The sieved results say that the least checked range was counted once.',
      `${join(next, 'path-records.csv')} was not checked: the manifest does not list it.`,
      ...Object.entries(everyStart(5 * ROW).records).map(
        ([kind, { length }]) => `The folders give ${length} ${kind} records from 1 to below ${5 * ROW}.`,
      ),
    ],
  );
});

t.test('beside an export, only a table that goes further than its own is given', async (t) => {
  async function further(...folders) {
    const evidence = await readEvidence(folders, scratch(t));
    return (await furtherTables(evidence, await verifyTables(evidence))).map(({ provedBelow }) => provedBelow);
  }
  t.strictSame(await further(exported, await scannedFolder(t, END + 1, END + 100)), []);
  t.strictSame(await further(exported, await scannedFolder(t, END, END + 100)), Array(6).fill(BigInt(END + 100)));
});

t.test('a table that its finds do not give is wrong, even with a true checksum', async (t) => {
  const faultsIn = async (folder) =>
    (await verifyTables(await readEvidence([folder], scratch(t)))).flatMap(({ fault }) => fault ?? []);
  const forged = (change) => forgeFile(copyOfExport(t), 'delay-records.csv', change);
  t.strictSame(await faultsIn(exported), []);
  // OEIS A006877 and A006878: 27 is the ninth record, and 230631 the last below 2^18.
  for (const [change, fault] of [
    [(csv) => csv.replace('27,111', '27,112'), 'In row 10, steps is 111, not "112".'],
    [(csv) => csv.replace('27,111\n', ''), 'In row 10, start is 27, not "54".'],
    [(csv) => csv.replace('230631,442\n', ''), 'It lacks the record 230631.'],
    [
      (csv) => `${csv}410011,448\n`,
      `Row ${records.delay.length + 2} has "410011", but the finds give no more records.`,
    ],
  ]) {
    t.strictSame(await faultsIn(forged(change)), [fault]);
  }
  const further = changeManifest(copyOfExport(t), ({ tables }) => (tables.path.provedBelow = String(END + 1)));
  const { status, stdout } = await verify(further, '--sample', '1');
  t.equal(status, 1);
  contains(t, stdout, `path-records.csv is wrong. The rows prove it only below ${END}.`);
  const hidden = changeManifest(copyOfExport(t), ({ tables }) => delete tables.path);
  fits(t, await verify(hidden), { status: 1, stderr: /does not say how far path-records.csv is proved/ });
});

t.test('the seed that verify prints draws the same rows again, whatever the order of the folders', async (t) => {
  // Only a count shows that each total is one too low.
  const tallyOf = (start, end) => {
    const tally = trueSievedTally(start, end);
    return { ...tally, totalSteps: String(tally.totalSteps - 1) };
  };
  const borders = (first) => Array.from({ length: 5 }, (_, index) => 2 ** 22 + (first + index) * 2 * ROW);
  const folders = [await exportedFolder(t, borders(0), { tallyOf }), await exportedFolder(t, borders(4), { tallyOf })];
  const first = await verify(...folders, '--sample', '2');
  const [, seed] = /Recounted 25% of the numbers: 262144 of 1048576, drawn with --seed (\d+)\./.exec(first.stdout);
  const again = JSON.parse((await verify(...folders.toReversed(), '--sample', '2', '--seed', seed, '--json')).stdout);
  fits(t, again, { rows: 8, checked: 2, recounted: '262144', recountedShare: 0.25, seed, wrongRows: 2 });
  t.equal(again.howChecked, 'each range was counted by 2 voters who agreed');
  t.strictSame(again.wrong.map(({ message }) => message).sort(), first.stdout.split('\n').slice(0, 2).sort());
});

t.test('over many seeds, each row is drawn about as often as any other', async (t) => {
  const times = Array(20).fill(0);
  for (let seed = 0; seed < 1000; seed++) {
    const sample = new Sample(4, String(seed));
    for (const row of times.keys()) sample.offer(String(row), row);
    for (const row of sample.drawn()) times[row]++;
  }
  // 200 is expected, give or take 13.
  t.strictSame([times.reduce((a, b) => a + b), times.filter((drawn) => Math.abs(drawn - 200) > 50)], [4000, []]);
});
