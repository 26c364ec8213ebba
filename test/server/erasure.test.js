// Slow: it makes a database for each test, and calls every public route.
import { gunzipSync } from 'node:zlib';
import t from 'tap';
import { needsPostgres } from '../support/database.js';
import { hostOn, MINI, START, testGrid, trueSegments, trueTally } from '../support/grid.js';
import { ADMIN, hostBody } from '../support/server.js';

/** A host whose every text has the word in it. */
const marked = (word) => ({
  deviceId: `${word} id`,
  name: `${word} laptop`,
  device: { vendor: `${word} Inc.`, name: `${word} 9000`, driver: `${word}.1` },
});

/** The public GET routes whose reply has the word, with each parameter filled from `ids`. */
async function routesShowing(grid, word, ids) {
  const paths = grid.routes
    .filter(({ method, url, access }) => method === 'GET' && access === 'anyone' && /^\/(v1|stats)\//.test(url))
    .map(({ url }) => url.replace(/(\w+)\/:\w+/g, (_, kind) => `${kind}/${ids[kind] ?? 1}`))
    .map((path) => (path.endsWith('/search') ? `${path}?q=${word}` : path));
  const showing = [];
  for (const path of [...paths, '/v1/leaderboard?by=host', '/v1/leaderboard?by=team']) {
    const reply = await fetch(grid.url + path);
    const bytes = Buffer.from(await reply.arrayBuffer());
    if (reply.status >= 500) throw new Error(`${path}: ${bytes}`);
    if (String(path.endsWith('.gz') ? gunzipSync(bytes) : bytes).includes(word)) showing.push(path);
  }
  // Shared answers grow old.
  grid.clock.advance(60);
  return showing;
}

async function tablesHolding({ sql }, word) {
  const rows = await sql`
    select tablename from pg_tables where schemaname = 'public'
      and query_to_xml(format('select * from %I', tablename), false, true, '')::text ilike ${`%${word}%`} order by 1`;
  return rows.map((row) => row.tablename);
}

t.test('an erased account leaves no name, key or device, and its results stay', async (t) => {
  const grid = await testGrid(t, { minis: 3 });
  const user = await grid.addUser('Zelda');
  await grid.ok('POST', '/v1/teams', user.key, { name: 'Red' });
  const own = await hostOn(grid, user, marked('Zelda'));
  const common = await grid.sibling(own);
  const other = await grid.volunteer();
  await grid.admin('PATCH', `/v1/admin/hosts/${own.id}`, { name: 'Zelda PC' });
  const validated = await own.work();
  await other.work();
  const pending = await common.work();
  await own.report(await own.take(), [], { message: '/home/zelda is full' });
  const live = await common.take();
  const ids = { users: user.id, hosts: own.id, campaigns: 'main', units: validated.unitId };
  t.ok((await routesShowing(grid, 'Zelda', ids)).length > 10);
  t.same(await tablesHolding(grid, 'Zelda'), ['admin_log', 'hosts', 'setups', 'tasks', 'users']);

  t.same(await grid.ok('DELETE', '/v1/me', user.key), { id: user.id, name: 'Zelda' });
  t.same(await routesShowing(grid, 'Zelda', ids), []);
  t.same(await tablesHolding(grid, 'Zelda'), []);
  t.same([(await grid.call('GET', '/v1/me', user.key)).status, (await grid.lease(own)).status], [401, 401]);
  for (const [method, path, body] of [
    ['GET', `users/${user.id}`],
    ['DELETE', `users/${user.id}`],
    ['POST', `users/${user.id}/key`],
    ['PATCH', `users/${user.id}`, { name: 'Back' }],
    ['PATCH', `hosts/${own.id}`, { hidden: false }],
  ]) {
    t.equal((await grid.call(method, `/v1/admin/${path}`, ADMIN, body)).status, 404, `${method} ${path}`);
  }
  t.match((await grid.get('/v1/leaderboard')).rows, { length: 1, 0: { id: other.user.id, rank: 1 } });
  t.has(await grid.get('/v1/teams/1'), { members: 0, validNumbers: String(MINI), founder: { name: 'erased user' } });
  t.equal((await grid.get(`/v1/tasks/${live.id}`, ADMIN)).state, 'cancelled');
  t.equal((await grid.unit(validated)).state, 'validated');

  await other.drain();
  t.has(await grid.unit(pending), { state: 'validated', setups: [{ device: { name: 'Card 1' } }] }, 'its vote counted');
  await (await hostOn(grid, await grid.addUser('Zelda'), marked('Zelda'))).drain(trueSegments);
  t.has(await grid.campaign(), { state: 'done', tally: trueTally(START, START + 3 * MINI) }, 'the name was free');
  await grid.redo({ userId: user.id });
  t.equal((await grid.unit(validated)).state, 'open', 'its results can still be redone');
});

t.test('a registration or a rename that races an erasure leaves nothing behind', needsPostgres, async (t) => {
  const grid = await testGrid(t);
  for (let round = 0; round < 20; round++) {
    const { id, key } = await grid.addUser('Zelda');
    const replies = await Promise.all([
      grid.call('POST', '/v1/hosts', key, hostBody(marked('Zelda'))),
      grid.call('PATCH', '/v1/me', key, { name: 'Zelda II' }),
      round % 2 ? grid.call('DELETE', '/v1/me', key) : grid.call('DELETE', `/v1/admin/users/${id}`, ADMIN),
    ]);
    t.ok(replies[2].status === 200 && replies.every(({ status }) => status < 500));
  }
  t.same(await tablesHolding(grid, 'Zelda'), []);
});

t.test('the admin locks a name, renames and hides a host, and deletes a team', async (t) => {
  const grid = await testGrid(t, { minis: 2, quorum: 1 });
  const host = await grid.volunteer(marked('Rude'));
  const { user } = host;
  const team = await grid.ok('POST', '/v1/teams', user.key, { name: 'Nasty' });
  const cup = { name: 'Cup', start: '2030-01-01', end: '2030-02-01', teams: [team.id] };
  await grid.admin('POST', '/v1/admin/competitions', cup);
  const task = await host.work();
  const ids = { users: user.id, hosts: host.id, campaigns: 'main', units: task.unitId };

  const rename = async () => (await grid.call('PATCH', '/v1/me', user.key, { name: 'Mine' })).status;
  await grid.admin('PATCH', `/v1/admin/users/${user.id}`, { name: 'Given', nameLocked: true });
  t.equal(await rename(), 403);
  await grid.admin('PATCH', `/v1/admin/users/${user.id}`, { nameLocked: false });
  t.equal(await rename(), 200);

  const change = (body) => grid.admin('PATCH', `/v1/admin/hosts/${host.id}`, body);
  const nameAfterRestart = async () =>
    (await grid.get(`/v1/hosts/${(await grid.sibling(host, marked('Rude'))).id}`)).name;
  await change({ name: 'Given' });
  t.equal(await nameAfterRestart(), 'Given');
  await change({ nameLocked: false });
  t.equal(await nameAfterRestart(), 'Rude laptop');

  await change({ hidden: true });
  await (await grid.sibling(host, marked('Rude'))).work();
  t.same(await routesShowing(grid, 'Rude laptop', ids), []);
  t.same(
    await routesShowing(grid, 'Rude', ids),
    [`/v1/campaigns/main/units`, `/v1/units/${task.unitId}`],
    'only the setups of units have its device',
  );
  t.has((await grid.get('/v1/me/hosts', user.key)).rows, [{ name: 'Rude laptop', hidden: true }]);

  await grid.admin('DELETE', `/v1/admin/teams/${team.id}`);
  t.same(await routesShowing(grid, 'Nasty', ids), []);
  t.has(await grid.get('/v1/me', user.key), { team: null, validNumbers: String(2 * MINI) });
  t.same((await grid.get('/v1/competitions/1')).teams, []);
  t.match(await grid.get('/stats/tables.xml'), /nusers_total>1<[\s\S]*nteams_total>0<[\s\S]*nhosts_total>0</);
});
