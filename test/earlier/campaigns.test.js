// Slow: it counts 2^25 starts by the definition, and works tables out.
// Campaigns that go on from result folders: what is refused, what carries over, and what a failure leaves.
import { createHash, randomBytes } from 'node:crypto';
import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { readEvidence } from '../../dist/cli/evidence/evidence.js';
import { exportToFolder } from '../../dist/cli/export/folder.js';
import { furtherTables } from '../../dist/cli/verify/tables.js';
import { Client } from '../../dist/client/client.js';
import { extendRecordTable } from '../../dist/server/records/extend-tables.js';
import { contains, failsWith, fits, lacks } from '../support/assertions.js';
import { collatz, scratch } from '../support/cli.js';
import { createAfter, requestAfter, scannedFolder } from '../support/earlier.js';
import { GLIDES } from '../support/glide.js';
import { testGrid, trueTally } from '../support/grid.js';
import { ADMIN, testServer } from '../support/server.js';
import { sievedTallyWithout, trueSievedTally } from '../support/sieved.js';

const FULL = { kind: 'full' };
const TABLES = ['campaigns', 'record_tables', 'earlier_folders', 'earlier_finds', 'folder_parts'];

async function rowCounts({ sql }) {
  const counts = {};
  for (const table of TABLES) counts[table] = (await sql`select from ${sql(table)}`).length;
  return counts;
}
const NOTHING = Object.fromEntries(TABLES.map((table) => [table, 0]));

async function exported(t, server, name) {
  const path = join(scratch(t), `${name}-export`);
  return { path, ...(await exportToFolder(new Client(server.url), name, path, scratch(t))) };
}

t.test('folders that are no whole and sound count are refused with the cause, and nothing is sent', async (t) => {
  const server = await testServer(t);
  const refuses = (paths, cause, kind) => failsWith(t, requestAfter(t, server, 'next', paths, kind), cause);
  const low = await scannedFolder(t, 'low', 1, 100, FULL);
  await refuses([low, await scannedFolder(t, 'high', 200, 300, FULL)], /gap at 100, .* collatz scan 100 100 --out DIR/);
  await refuses([low, await scannedFolder(t, 'sieved', 100, 200)], /low is a full count, and .*sieved a sieved one/);
  await refuses([low], /a full count, so no glide campaign can go on/, 'glide');
  const other = await scannedFolder(t, 'other', 1, 100, {
    ...FULL,
    tally: { ...trueTally(1, 100), totalSteps: '3000' },
  });
  await refuses([low, other], /disagree on the 99 numbers from 1: they differ in total_steps/);
  const truth = trueSievedTally(1, 1000);
  const lying = await scannedFolder(t, 'lying', 1, 1000, { tally: { ...truth, finds: [...truth.finds, '998'] } });
  await refuses([lying], /lying cannot be trusted\. .* finds\.csv has 998, which is no find/);
  // The file takes no room on the disk, but to read it would take many minutes.
  truncateSync(join(other, 'units.csv'), 2 ** 38);
  await refuses([other], /other there are over 1 GiB of files, which is the limit/);
  t.strictSame(await rowCounts(server), NOTHING);
});

t.test('an export whose last unit waits for an audit is refused', async (t) => {
  const grid = await testGrid(t, { auditRate: 1 });
  for (const host of await grid.volunteers(2)) await host.drain();
  const { path } = await exported(t, grid, 'main');
  await failsWith(t, requestAfter(t, grid, 'next', [path]), /the row at 1048576 waits for an audit or a recount/);
  await failsWith(t, requestAfter(t, grid, 'MAIN', [path]), /There is already a campaign "MAIN"/);
});

t.test('the server follows each find itself, and a failure leaves no campaign', async (t) => {
  const server = await testServer(t);
  const request = await requestAfter(t, server, 'next', [await scannedFolder(t, 'low', 1, 100_000)]);
  const { finds, folders } = request.earlier;
  t.strictSame(finds, trueSievedTally(1, 100_000).finds);
  for (const [change, message] of [
    [{ finds: [...finds, '99998'] }, /99998 is no find/],
    [{ finds: [...finds, '63728127'] }, /the find 63728127 is not in their range/],
    [{ finds: [finds[0], ...finds] }, /their finds do not ascend/],
    // The path of the find 35655 passes through it.
    [{ finds: finds.filter((find) => find !== '45127') }, /they lack the find 45127, which is on the path of another/],
    [{ start: '100000' }, /100000 is not from 1 to below the start/],
    [{ folders: [{ ...folders[0], parts: [] }] }, /has no parts/],
    [{ folders: [{ ...folders[0], parts: [...folders[0].parts, '99'] }] }, /A part of the folders is missing/],
  ]) {
    const earlier = { ...request.earlier, ...change };
    fits(t, await server.call('POST', '/v1/admin/campaigns', ADMIN, { ...request, earlier }), {
      status: 400,
      body: { message },
    });
  }
  t.strictSame(await rowCounts(server), { ...NOTHING, folder_parts: 1 });

  await server.admin('POST', '/v1/admin/campaigns', request);
  const [{ details }] = (await server.admin('GET', '/v1/admin/log?limit=1')).rows;
  t.strictSame(
    Object.keys(details.earlier).sort(),
    ['checks', 'folders', 'named', 'start'],
    'the log has only a summary',
  );
  await server.admin('PATCH', '/v1/admin/campaigns/next', { state: 'paused' });
  await server.admin('POST', '/v1/admin/folder-parts', { content: 'AAAA' });
  const parts = () => server.runJobs().then(async () => (await rowCounts(server)).folder_parts);
  server.clock.advance(23 * 3600);
  t.equal(await parts(), 2);
  server.clock.advance(2 * 3600);
  t.equal(await parts(), 1, 'a loose part goes after a day');
  t.equal((await server.get('/v1/campaigns/next/earlier/parts')).rows.length, 1);
  await server.admin('DELETE', '/v1/admin/campaigns/next');
  t.strictSame(await rowCounts(server), NOTHING);
});

t.test('files of any bytes come back whole from several parts, and a damaged copy is noticed', async (t) => {
  const server = await testServer(t);
  const folder = await scannedFolder(t, 'low', 5, 100, { ...FULL, credit: 'Zoë <b>' });
  const manifest = JSON.parse(readFileSync(join(folder, 'manifest.json'), 'utf8'));
  manifest.contributors.push({ name: 'a\0b\ud800' });
  const extras = { 'noise.bin': randomBytes(1_500_000), 'empty.txt': Buffer.alloc(0) };
  for (const [name, bytes] of Object.entries(extras)) {
    writeFileSync(join(folder, name), bytes);
    manifest.sha256[name] = createHash('sha256').update(bytes).digest('hex');
  }
  writeFileSync(join(folder, 'manifest.json'), JSON.stringify(manifest));
  fits(t, await createAfter(t, server, 'next', [folder]), { kind: 'full', start: '100', recordKinds: [] });
  fits(t, (await server.get('/v1/campaigns/next/earlier')).rows, [
    { name: 'low', start: '5', end: '100', contributors: [{ name: 'Zoë <b>' }, { name: 'a b\ufffd' }] },
  ]);
  t.equal((await rowCounts(server)).folder_parts, 3);
  const { path } = await exported(t, server, 'next');
  for (const [name, bytes] of Object.entries(extras))
    t.ok(bytes.equals(readFileSync(join(path, 'earlier-1', name))), name);
  await server.sql`delete from folder_parts where id = 2`;
  await failsWith(t, exported(t, server, 'next'), /noise\.bin has changed/);
});

t.test('an assumed bound carries over through two exports', async (t) => {
  // 19638399 is the path record after 6631675 (OEIS A006884).
  const [BOUND, STEP] = [19_600_000, 32_768];
  const assumes = { source: 'A. Author, 1999', pathRecord: '6631675' };
  const rules = (steps) => ({ end: BOUND + steps * STEP, miniSize: STEP, auditRate: 0 });
  const grid = await testGrid(t, { kind: 'glide', start: BOUND, assumes, ...rules(1), quorum: 1 });
  const hosts = [await grid.volunteer(GLIDES), await grid.volunteer(GLIDES)];
  async function finished(name) {
    for (const host of hosts) await host.drain();
    return exported(t, grid, name);
  }
  await createAfter(t, grid, 'second', [(await finished('main')).path], rules(2));
  const third = await createAfter(t, grid, 'third', [(await finished('second')).path], rules(3));
  fits(t, third, {
    start: String(BOUND + 2 * STEP),
    recordKinds: ['path'],
    assumes: { ...assumes, below: String(BOUND) },
  });
  contains(t, third.restsOn, 'in which the least checked range was counted once');
  contains(t, third.restsOn, `every start below ${BOUND} reaches 1`);
  fits(t, (await grid.get('/v1/campaigns/third/earlier')).rows, [
    { name: 'second-export/earlier-1', isNested: true, checks: [{ voters: 1 }], contributors: [{ name: 'user 1' }] },
    { name: 'second-export', isNested: false, checks: [{ voters: 2 }] },
  ]);
  const { path, manifest } = await finished('third');
  contains(t, manifest.citation, assumes.source);
  for (let campaign = 0; campaign < 3; campaign++) await extendRecordTable(grid.context, 'path');
  const provedBelow = String(BOUND + 3 * STEP);
  fits(t, await grid.get('/v1/campaigns/third/records'), { provedBelow, rows: [{ start: '19638399', unitId: null }] });
  const { status, stdout, stderr } = await collatz(['records', '--from', path, '--json']);
  fits(t, { status, rows: JSON.parse(stdout) }, { status: 0, rows: [{ start: '19638399' }] });
  contains(t, stderr, assumes.source);
});

t.test('if a table meets a find that the folders lack, nothing rests on them any longer', async (t) => {
  // Its path joins that of a lower start, so only completion meets it.
  const HIDDEN = 21740187;
  const server = await testServer(t);
  const folder = await scannedFolder(t, 'low', 1, 2 ** 25, { tally: sievedTallyWithout(1, 2 ** 25, HIDDEN) });
  fits(t, await furtherTables(await readEvidence([folder], scratch(t)), []), [
    { kind: 'class', fault: /^21740187 is a find that the count left out.* It belongs in .*low\./ },
  ]);
  await createAfter(t, server, 'next', [folder]);
  const early = await exported(t, server, 'next');
  fits(t, early, { fault: { message: /has no tables. 21740187/ }, manifest: { lackedFind: BigInt(HIDDEN) } });
  await failsWith(t, readEvidence([early.path], scratch(t)), /earlier-1 cannot be trusted.* lacks the find 21740187/);

  await extendRecordTable(server.context, 'delay');
  fits(t, await server.get('/v1/campaigns/next/records'), { provedBelow: String(2 ** 25) });
  await extendRecordTable(server.context, 'class');
  const campaign = await server.get('/v1/campaigns/next');
  fits(t, campaign, { recordKinds: [], earlier: { lackedFind: String(HIDDEN) }, proves: /only convergence/ });
  lacks(t, campaign.restsOn, 'folder');
  const body = { message: /that count left out the find 21740187/ };
  fits(t, await server.call('GET', '/v1/campaigns/next/records?kind=delay'), { status: 404, body });
  fits(t, await exported(t, server, 'next'), { fault: undefined, manifest: { earlier: [], tables: {} } });
});
