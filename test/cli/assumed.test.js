// Tables above an assumed bound: each form names the assumption, and none is built on a record that the folders beat.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import t from 'tap';
import { basisOf, reachForTables } from '../../dist/cli/evidence/basis.js';
import { readEvidence } from '../../dist/cli/evidence/evidence.js';
import { exportToFolder } from '../../dist/cli/export/folder.js';
import { recordListIn } from '../../dist/cli/record-list/read.js';
import { furtherTables, verifyTables } from '../../dist/cli/verify/tables.js';
import { Client } from '../../dist/client/client.js';
import { contains, failsWith, fits } from '../support/assertions.js';
import { collatz, scratch } from '../support/cli.js';
import { changeManifest, exportedFolder, forgeFile, manifestIn } from '../support/folders.js';
import { GLIDES } from '../support/glide.js';
import { testGrid } from '../support/grid.js';

/** Path records (OEIS A006884) are 6631675 and 19638399. Glide records (A060412) are 13421671 and 20638335. */
const [BOUND, END] = [19_638_000, 19_639_000];
const ASSUMES = { source: 'A "book", 1999', pathRecord: 6631675, glideRecord: 13421671 };
const ASSUMED =
  `that every start below ${BOUND} reaches 1 and that 6631675 is the last path record there ` +
  'and that 13421671 is the last glide record there (source: A "book", 1999)';

const above = (t, start, holders) =>
  exportedFolder(t, [start, start + 1000], { kind: 'glide', assumes: { below: start, source: 'A slip', ...holders } });

async function basis(paths) {
  const evidence = await readEvidence(paths, scratch(t));
  return basisOf(evidence, reachForTables(evidence));
}

t.test('every form of a table names what it assumes, even with no row, and verify checks that', async (t) => {
  const grid = await testGrid(t, { kind: 'glide', start: BOUND, end: END, assumes: ASSUMES, quorum: 1, auditRate: 0 });
  await (await grid.volunteer(GLIDES)).drain();
  const folder = scratch(t);
  await exportToFolder(new Client(grid.url), 'main', folder, scratch(t));
  const table = (kind) => parse(readFileSync(join(folder, `${kind}-records.csv`)));
  t.strictSame(table('glide'), [['start', 'glide', 'assumes', ASSUMED]]);
  t.strictSame(table('path').slice(1), [['19638399', '306296925203752', ASSUMED]]);
  contains(t, manifestIn(folder).citation, `It assumes ${ASSUMED}.`);

  const records = async (...args) => (await collatz(['records', '--from', folder, '--kind', 'path', ...args])).stdout;
  const lines = await records();
  t.equal(lines, `# The path records from ${BOUND} on. This assumes ${ASSUMED}.\n19638399 306296925203752\n`);
  fits(t, await recordListIn('saved', [Buffer.from(lines)]), { kind: 'path', rows: [{ faults: [] }] });
  t.strictSame(JSON.parse(await records('--json')), [{ start: '19638399', peak: '306296925203752', assumes: ASSUMED }]);
  fits(t, await collatz(['records', '1', BOUND, '--server', grid.url, '--campaign', 'main']), {
    status: 2,
    stdout: '',
    stderr: /table begins at 19638000, and says nothing of smaller starts/,
  });

  const verdicts = async () => verifyTables(await readEvidence([folder], scratch(t)));
  const restsOn = `It assumes ${ASSUMED}, and that no find was missed: each range was counted once.`;
  fits(t, await verdicts(), [
    { fault: null, records: 1, restsOn },
    { fault: null, records: 0, restsOn },
  ]);
  forgeFile(folder, 'path-records.csv', (csv) => csv.replace('6631675', '6416623'));
  forgeFile(folder, 'glide-records.csv', () => 'start,glide,assumes\n');
  fits(t, await verdicts(), [
    { fault: `Row 2 does not say that it assumes ${ASSUMED}.` },
    { fault: `Its header does not say that it assumes ${ASSUMED}.` },
  ]);
  changeManifest(folder, ({ campaign }) => (campaign.assumes.pathRecord = '6416623'));
  await failsWith(t, verdicts(), /the citation does not say/);
});

t.test('folders above 1 that cannot give the table are not said to start at 1', async (t) => {
  const glides = await above(t, BOUND, { pathRecord: 6631675n });
  const refusal = {
    status: 2,
    stderr: 'What the folders hold is a glide count, which proves no delay records, but only: glide, path.\n',
  };
  fits(t, await collatz(['records', '--from', glides, '--kind', 'delay']), refusal);
  fits(t, await collatz(['candidates', '--from', glides, '--below', '2^40']), refusal);
  const full = await exportedFolder(t, [BOUND, END], { kind: 'full' });
  fits(t, await collatz(['records', '--from', full]), {
    status: 1,
    stderr: 'What the folders hold is a full count, which proves no record table.\n',
  });
});

t.test('no table goes on from a holder that a find of the folders beats', async (t) => {
  const [lower, next] = [await exportedFolder(t, [BOUND, END], { kind: 'glide' }), 20_000_000];
  const stale = await above(t, next, { pathRecord: 6631675n });
  const beaten = `The folders assume that 6631675 is the last path record below ${next}, but their find 19638399 beats it.`;
  await failsWith(t, basis([lower, stale]), { message: beaten });
  fits(t, await furtherTables(await readEvidence([lower, stale], scratch(t)), []), [{ fault: beaten }]);
  const right = await above(t, next, { pathRecord: 19638399n, glideRecord: 13421671n });
  fits(t, await basis([lower, right]), { found: { below: BigInt(next + 1000) } });
});

t.test('a higher folder that assumes no record does not hide the tables of a lower one', async (t) => {
  const folders = [await exportedFolder(t, [1, 1000], { kind: 'glide' }), await above(t, BOUND, {})];
  fits(t, await basis(folders), { search: { start: 1n }, found: { below: 1000n } });
});
