// Slow: it builds 1.0.0 from the repository's history, and runs its worker and its commands.
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import t from 'tap';
import { buildApp } from '../../dist/server/app.js';
import { openDatabase } from '../../dist/server/database/open.js';
import { reviewUnits } from '../../dist/server/validation/review.js';
import { ROOT, run } from '../deploy/page.js';
import { scratch } from '../support/cli.js';
import { createEmptyPostgres, needsPostgres } from '../support/database.js';
import { hostOn, trueSegments, wrongTotals } from '../support/grid.js';
import { ADMIN, clientOf } from '../support/server.js';
import { SIEVES, trueSievedTally } from '../support/sieved.js';
import { tabledTally } from '../support/worker.js';
import { COUNT, FIXTURES, START, serving, sha256 } from './release.js';

const COMMIT_OF_1_0_0 = '674b861235a3e930bf51a10cc5ffec7d860af2dc';
const FIXTURE = join(FIXTURES, '1.0.0');
const release = JSON.parse(readFileSync(join(FIXTURE, 'release.json'), 'utf8'));

const works = (program, ...args) => spawnSync(program, args, { cwd: ROOT }).status === 0;
const needs = {
  ...needsPostgres,
  ...(!works('pg_restore', '--version') && { skip: 'pg_restore is not installed' }),
  ...(!works('git', 'cat-file', '-e', COMMIT_OF_1_0_0) && { skip: "it needs git and the repository's history" }),
};

/** Gives the path of its `collatz`, which runs on today's dependencies. */
async function buildFirstRelease(folder) {
  await run('git', ['archive', '--output', join(folder, 'source.tar'), COMMIT_OF_1_0_0], { cwd: ROOT });
  await run('tar', ['-xf', 'source.tar'], { cwd: folder });
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'), 'junction');
  const compiler = join(ROOT, 'node_modules', 'typescript', 'bin', 'tsc');
  await run(process.execPath, [compiler, '--noCheck', '--declaration', 'false'], { cwd: folder });
  return join(folder, 'dist', 'cli', 'main.js');
}

let firstRelease;
const builtFirstRelease = () => (firstRelease ??= buildFirstRelease(scratch(t)));

t.test('on a server upgraded from 1.0.0, that release works beside a sieved campaign', needs, async (t) => {
  const main = await builtFirstRelease();
  const { location, drop } = await createEmptyPostgres();
  t.teardown(drop);
  await run('pg_restore', ['--no-owner', '--single-transaction', '-d', location.url, join(FIXTURE, 'backup.dump')]);

  await serving(location, async (server) => {
    const data = scratch(t);
    cpSync(join(FIXTURE, 'data'), data, { recursive: true });
    // The worker's folder is named for the server's address, and the port is another now.
    const folderFor = (url) => join(data, 'worker', sha256(url).slice(0, 20));
    renameSync(folderFor(release.serverUrl), folderFor(server.url));
    const [, key] = /^key = "(.*)"/m.exec(readFileSync(join(data, 'config.toml'), 'utf8'));
    const env = {
      ...process.env,
      COLLATZ_KEY: key,
      COLLATZ_SERVER: server.url,
      COLLATZ_ADMIN_TOKEN: ADMIN,
      COLLATZ_DATA: data,
    };
    const old = (words) => run(process.execPath, [main, ...words.split(' ')], { env });

    const records = { name: 'records', kind: 'sieved', start: 1, end: 2 ** 18, miniSize: 2 ** 16, priority: 1 };
    await server.admin('POST', '/v1/admin/campaigns', { ...records, auditRate: 0 });
    const newHost = async (name) => hostOn(server, await server.addUser(name), SIEVES);
    const [a, b, hider] = [await newHost('a'), await newHost('b'), await newHost('hider')];
    const hidden = await hider.work((task) => trueSegments(task).map((segment) => ({ ...segment, finds: [] })));

    const { stderr } = await old('worker --device cpu --exit-when-idle --max-runtime 200');
    t.match(stderr, 'upgrade collatz-grid');
    t.notMatch(stderr, /"level":"?(warn|error|40|50)/);
    t.has(await server.get('/v1/campaigns/main'), { state: 'done', tally: tabledTally(START, COUNT) });
    t.has(await server.get('/v1/campaigns/records'), { units: 1 }, 'it took none of the sieved work');

    await a.drain();
    await b.drain();
    const { finds, ...sievedTally } = trueSievedTally(1, 2 ** 18);
    t.has(await server.get('/v1/campaigns/records'), { state: 'done', sievedTally });
    t.hasStrict(await server.get('/v1/users/1'), release.replies['/v1/users/1'], 'credit is kept');
    const { dailyNumbers, usedToday } = release.replies['/v1/admin/quotas/users/1'];
    t.hasStrict(await server.get('/v1/admin/quotas/users/1', ADMIN), { dailyNumbers, usedToday }, 'so are quotas');

    for (const [words, output] of [
      ['admin campaigns list', /^records +done/m],
      ['admin campaigns show records', /^longest: +-$/m],
      ['admin units list records', /validated/],
      [`admin units show ${hidden.unitId}`, /invalid/],
      ['admin tasks hider', /invalid/],
      ['admin hosts list', /hider/],
      ['admin init', /Found the campaign/],
      ['account', /operator/],
    ]) {
      t.match((await old(words)).stdout, output, words);
    }
    const rows = (await old('export records')).stdout.trim().split('\n').slice(1);
    t.equal(rows.length, 4);
    for (const row of rows) t.match(row, /^\d+,\d+,,,,/, 'no sieved total is written as a full count');
  });
});

t.test('an upgrade frees what one account made stuck, and has a check of what was outvoted', needs, async (t) => {
  const main = pathToFileURL(await builtFirstRelease());
  const old = {
    ...(await import(new URL('../server/app.js', main))),
    ...(await import(new URL('../server/database/open.js', main))),
  };
  const { location, drop } = await createEmptyPostgres();
  t.teardown(drop);
  /** Gives each unit's state and audit, after `act`. */
  async function unitsAfter(release, act) {
    const { sql, close } = await release.openDatabase(location);
    const { app, context } = await release.buildApp({ sql, adminToken: ADMIN, random: () => 0.5 });
    try {
      const server = clientOf(await app.listen({ host: '127.0.0.1', port: 0 }));
      await act(server, context);
      return (await server.get('/v1/campaigns/main/units')).rows.map(({ state, audit }) => `${state} ${audit}`);
    } finally {
      await app.close();
      await close();
    }
  }

  const before = await unitsAfter(old, async (server) => {
    const campaign = { name: 'main', start: 2 ** 20, end: 2 ** 20 + 2048, miniSize: 1024, auditRate: 0 };
    await server.admin('POST', '/v1/admin/campaigns', campaign);
    const newHost = async (name) => hostOn(server, await server.addUser(name));
    await (await newHost('honest')).work();
    for (const name of ['one', 'two']) await (await newHost(name)).work((task) => wrongTotals(task, [7]));
    const failing = await newHost('failing');
    for (let i = 0; i < 3; i++) await failing.report(await failing.take(), [], { message: 'Lost.' });
    await server.admin('PATCH', '/v1/admin/campaigns/main', { auditRate: 0.01 });
  });
  t.same(before, ['validated none', 'stuck none']);
  t.same(await unitsAfter({ openDatabase, buildApp }, (_, context) => reviewUnits(context)), [
    'validated waiting',
    'open none',
  ]);
});
