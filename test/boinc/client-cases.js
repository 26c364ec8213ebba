// The cases of client.ci.js, which runs this in a network namespace. One server and one client serve them all, in order.
import { cpSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import koffi from 'koffi';
import t from 'tap';
import { escapeXml } from '../../dist/core/boinc/xml.js';
import { KINDS } from '../../dist/core/tally/kinds.js';
import { VERSION } from '../../dist/core/version.js';
import { fits, matches } from '../support/assertions.js';
import { freePort } from '../support/cluster.js';
import { serverProcess } from '../support/server.js';
import { tabledTally, until, workerProcess } from '../support/worker.js';
import { unescapeAsBoinc } from './boinc-reader.js';
import { debianClient, librariesIn } from './debian-client.js';

const work = process.argv[2];
const [debian, home, downloads] = ['debian', 'client', 'downloads'].map((name) => join(work, name));
const NAME = 'Zoë <b> & 山田 🚀';
const [START, COUNT] = [2n ** 71n, 2n ** 32n];
/** For a wait in which the app compiles or counts on one CPU, while other checks run beside it. */
const COUNTING_SECONDS = 600;

mkdirSync(downloads);
const flags = ['--port', String(await freePort()), '--data', join(work, 'server'), '--downloads', downloads];
let server = await serverProcess(t, undefined, flags);
const client = await debianClient(t, debian, home);
const url = `${server.url}/`;
t.afterEach(async (t) => t.passing() || t.comment(await client.messages()));

const update = () => client.command('--project', url, 'update');
/** Asks the scheduler now and then, where the client would wait for minutes, until `look` gives something. */
function prodUntil(look, what) {
  let last = 0;
  return until(async () => {
    const found = await look();
    if (found || performance.now() < last + 3000) return found ?? sleep(200);
    last = performance.now();
    await update();
  }, what);
}
/** Waits until the client logs this, from now on. */
async function hears(pattern) {
  const before = (await client.messages()).length;
  await prodUntil(async () => pattern.test((await client.messages()).slice(before)) || undefined, String(pattern));
}
const campaign = (name, fields) => server.admin('POST', '/v1/admin/campaigns', { name, auditRate: 0, ...fields });
const isDone = async (name) => (await server.get(`/v1/campaigns/${name}`)).state === 'done' || undefined;
const boincHost = async () =>
  (await server.admin('GET', '/v1/admin/hosts')).rows.find(({ user }) => user.name === NAME);
const tasksOf = async ({ id }) => (await server.admin('GET', `/v1/admin/users/${id}/tasks`)).rows;
const counting = async () => (await client.tasks()).find((task) => Number(task['fraction done']) > 0.02);

t.test("the tests' reader of names agrees with BOINC's own", async (t) => {
  const unescapeInPlace = koffi
    .load(join(librariesIn(debian), 'libboinc.so.7'))
    .func('void _Z12xml_unescapePc(void *)');
  const byBoinc = (text) => {
    const bytes = Buffer.from(`${text}\0`);
    unescapeInPlace(bytes);
    return bytes.toString('utf8', 0, bytes.indexOf(0));
  };
  for (const text of ['Zo&#235;', 'Zo&#195;&#171;', '&lt;&amp;lt;&quot;', escapeXml(NAME)]) {
    t.equal(unescapeAsBoinc(text), byBoinc(text));
  }
  t.equal(byBoinc(escapeXml(`${NAME} &#233;]]>`)), `${NAME} &#233;]]>`);
});

t.test('it creates an account, attaches, and finds the app once that is in the folder', async (t) => {
  await server.admin('PUT', '/v1/admin/sign-up', { mode: 'open' });
  await server.admin('PUT', '/v1/admin/project', { name: 'Hailstones & Co', notice: 'Down on Sunday <9 to 10>.' });
  matches(t, await client.command('--get_project_config', url), /name: Hailstones & Co/);
  const keyIn = (output) => /account key: (\S+)/.exec(output)?.[1];
  const key = keyIn(await client.command('--create_account', url, 'Zoe@example.org', 'my password', 'Zoë'));
  t.equal(keyIn(await client.command('--lookup_account', url, 'zoe@example.org', 'my password')), key);
  const { token } = await server.ok('POST', '/v1/sessions', '', { email: 'zoe@example.org', password: 'my password' });
  await server.ok('PATCH', '/v1/me', token, { name: NAME });
  await server.ok('POST', '/v1/teams', token, { name: 'Équipe' });

  await client.command('--project_attach', url, key);
  await until(async () => /no app for your system/.test(await client.messages()));
  matches(t, await client.messages(), /Message from server: Down on Sunday <9 to 10>/);
  cpSync(join(work, 'first-app'), downloads, { recursive: true });
  await prodUntil(boincHost);
  await until(async () => (await boincHost()).numbersPerSecond > 1, 'the test of the CPU', COUNTING_SECONDS);
  fits(t, await boincHost(), { appVersion: VERSION, device: { driver: /3\.\d/ } }, 'the app has found PoCL');
  fits(t, await client.project(), { name: 'Hailstones & Co', user_name: NAME, team_name: 'Équipe' });
});

t.test('it and one of our workers validate each other, on every kind', async (t) => {
  for (const kind of KINDS) await campaign(kind, { kind, start: 1, end: 2 ** 22, miniSize: 2 ** 20 });
  const ada = await server.addUser('Ada');
  const worker = workerProcess(t, ['--server', url, '--key', ada.key, '--device', 'cpu', '--size', 'mini']);
  await prodUntil(async () => (await Promise.all(KINDS.map(isDone))).every(Boolean) || undefined, 'all are done');
  worker.child.kill('SIGKILL');
  const { user, credit } = await boincHost();
  for (const each of [ada, user]) {
    const verdicts = new Set((await tasksOf(each)).map(({ kind, state }) => `${kind} ${state}`));
    t.strictSame([...verdicts].sort(), KINDS.map((kind) => `${kind} valid`).sort());
  }
  t.equal(credit, (await server.get(`/v1/users/${ada.id}`)).credit);
  await prodUntil(async () => (await client.project()).user_total_credit === credit.toFixed(6) || undefined);
  t.equal((await client.project()).host_total_credit, credit.toFixed(6));
});

t.test('a task survives a suspend, a kill of the client and a restart of the server', async (t) => {
  await campaign('long', { start: String(START), end: String(START + COUNT), miniSize: String(COUNT), quorum: 1 });
  const { name } = await prodUntil(counting);
  const ticksIn = async (ms) => {
    const ticks = () => client.appProcesses().reduce((sum, each) => sum + each.ticks, 0);
    const before = ticks();
    await sleep(ms);
    return ticks() - before;
  };
  await client.command('--task', url, name, 'suspend');
  await until(async () => (await ticksIn(1500)) <= 3, 'the app stands still');
  const [{ 'fraction done': atRest }] = await client.tasks();
  const pids = client.appProcesses().map(({ pid }) => pid);
  t.ok(pids.length === 2 && atRest < 1, 'it stands still in mid-task, and keeps its processes');
  await client.command('--task', url, name, 'resume');
  await until(async () => (await counting())['fraction done'] > Number(atRest) + 0.02, 'it goes on');

  await client.kill();
  await until(() => client.appProcesses().length === 0, 'the app has gone with the client');
  server.child.kill('SIGKILL');
  await server.ended;
  await client.start();
  const logs = () =>
    readdirSync(join(home, 'slots')).map((slot) => readFileSync(join(home, 'slots', slot, 'stderr.txt')));
  const [, resumedAt] = await until(() => /with ([1-9]\d*)% done/.exec(logs().join()));
  t.ok(resumedAt >= Math.floor(100 * atRest), 'it resumes from its checkpoint');

  const uploadHasFailed = async () => /Temporarily failed upload/.test(await client.messages()) || sleep(500);
  await until(uploadHasFailed, 'an upload fails', COUNTING_SECONDS);
  server = await serverProcess(t.parent, undefined, flags);
  await client.command('--network_available');
  await until(() => isDone('long'));
  t.strictSame((await server.get('/v1/campaigns/long')).tally, tabledTally(START, COUNT));
});

t.test('an abort hands its tasks back, and a quota holds the client', async (t) => {
  const from = 2n * START;
  await campaign('endless', { start: String(from), miniSize: String(4n * COUNT), quorum: 1, deadlineSeconds: 86_400 });
  const host = await boincHost();
  // It leaves room for one mini.
  const dailyNumbers = String(BigInt(host.quota.usedToday) + 5n * COUNT);
  await server.admin('PUT', `/v1/admin/quotas/hosts/${host.id}`, { dailyNumbers });
  await hears(/today's quota is too little/);
  const statesOfNew = async () =>
    (await tasksOf(host.user)).filter((task) => task.state !== 'valid').map((task) => task.state);
  t.strictSame(await statesOfNew(), ['leased']);

  await server.admin('PUT', `/v1/admin/quotas/hosts/${host.id}`, { dailyNumbers: '0' });
  await until(() => client.appProcesses().length === 2);
  await client.command('--task', url, (await client.tasks()).at(-1).name, 'abort');
  await prodUntil(async () => !(await statesOfNew()).includes('leased') || undefined);
  t.strictSame(await statesOfNew(), ['cancelled']);
  t.strictSame(client.appProcesses(), []);
  await server.admin('DELETE', `/v1/admin/quotas/hosts/${host.id}`);
});

t.test('a block stops its running task and holds it, until the client picks up a new version', async (t) => {
  await prodUntil(() => client.appProcesses().length === 2 || undefined);
  await server.admin('POST', '/v1/admin/blocks', { appVersion: VERSION, reason: 'it miscounts' });
  await hears(/The admin has blocked this app version or device \(it miscounts\)/);
  await prodUntil(async () => (await client.tasks()).length === 0 || undefined, 'its tasks are aborted');
  t.strictSame(client.appProcesses(), []);

  await server.admin('PATCH', '/v1/admin/campaigns/endless', { state: 'paused' });
  await campaign('after', { start: String(START), end: String(START + 2n ** 14n), miniSize: 2 ** 14, quorum: 1 });
  cpSync(join(work, 'next-app'), downloads, { recursive: true });
  await prodUntil(() => isDone('after'));
  const { rows } = await server.get('/v1/campaigns/after/units');
  fits(t, rows, [{ tally: tabledTally(START, 2n ** 14n), setups: [{ appVersion: '99.0.0' }] }]);
  t.strictSame((await client.messages()).match(/\[error\].*/g), null, 'the client has found no fault');
});
