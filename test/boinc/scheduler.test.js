// Slow: it plays many clients.
import t from 'tap';
import { buildApp } from '../../dist/server/app.js';
import { fits, lacks, matches } from '../support/assertions.js';
import { scratch } from '../support/cli.js';
import { needsPostgres } from '../support/database.js';
import { hostOn, trueSegments } from '../support/grid.js';
import { ADMIN, clientOf, testServer } from '../support/server.js';
import { partsOf, textsOf } from './boinc-reader.js';
import { CARD, offerApp, post, ScriptedClient } from './scripted-client.js';

const downloads = scratch(t);
const server = await testServer(t, { downloads });
const NOW = server.clock.now().getTime() / 1000;
/** At this speed a large unit of 4,096 numbers takes 64 s. */
const [MINI, SPEED] = [64, 64];

let cases = 0;
t.beforeEach(async () => {
  offerApp(downloads);
  if (cases > 0) await server.admin('PATCH', `/v1/admin/campaigns/c${cases}`, { state: 'paused' });
  const start = ++cases * 2 ** 20;
  await server.admin('POST', '/v1/admin/campaigns', { name: `c${cases}`, start, miniSize: MINI, auditRate: 0 });
});
const changeCampaign = (change) => server.admin('PATCH', `/v1/admin/campaigns/c${cases}`, change);

let users = 0;
async function newClient(fields) {
  const user = await server.addUser(`user ${++users}`);
  const client = new ScriptedClient(server, user.key, fields);
  const rows = async (path) => (await server.get(`/v1/me/${path}`, user.key)).rows;
  const states = async () => (await rows('tasks')).map(({ state }) => state).reverse();
  return Object.assign(client, { user, hosts: () => rows('hosts'), states });
}
async function testedClient(fields, speed = SPEED) {
  const client = await newClient(fields);
  await client.passTest(speed);
  return client;
}
const times = (count, value) => Array(count).fill(value);
const strikesOf = async ({ user }) => (await server.sql`select strikes from users where id = ${user.id}`)[0].strikes;

t.test('each kind of processor is a host, which is first tested and measured', async (t) => {
  const client = await newClient();
  const first = await client.ask({ seconds: 1, cpuSeconds: 1 });
  fits(t, first.jobs, [
    { planClass: 'opencl_nvidia', tasks: [] },
    { planClass: 'mt', tasks: [] },
  ]);
  const terms = (xml) => ['platform', 'avg_ncpus', 'type'].map((tag) => textsOf(xml, tag)[0]);
  t.strictSame(partsOf(first.xml, 'app_version').map(terms), [
    ['windows_x86_64', '0.1', 'NVIDIA'],
    ['windows_x86_64', '8', undefined],
  ]);
  const second = await client.ask({ seconds: 1, more: '<code_sign_key>\n1024\nab\n.\n</code_sign_key>' });
  t.strictSame(second.jobs, []);
  lacks(t, second.xml, /<hostid>|<code_sign_key>/);
  await client.finish(first.jobs[0], { speeds: { full: { usual: 7e9, direct: 1e9 } } });
  fits(t, await client.hosts(), [
    { device: CARD, appVersion: '2.0.0', numbersPerSecond: 7e9, sievedNumbersPerSecond: null },
    { name: 'Athéna (BOINC)' },
  ]);

  Object.assign(client, { hostId: 0, held: new Map() });
  await client.ask();
  t.equal((await client.hosts()).length, 2, 'a computer that adds the project again keeps its hosts');
  client.device = { ...CARD, driver: '590.0' };
  fits(t, (await client.ask({ seconds: 1000 })).jobs, [{ tasks: [] }], 'a new driver is tested again');
});

t.test('a card that the client knows only through CUDA is told why it gets no work', async (t) => {
  const client = await newClient();
  const request = client.request({ seconds: 1 }).replace(/<coproc_opencl>.*<\/coproc_opencl>/s, '<name>H100</name>');
  fits(t, await client.send(request), { jobs: [], messages: [/^H100: BOINC has found no OpenCL driver for it/] });
});

/** A card that asks for work, as BOINC's lib/coproc.cpp writes it. Only one of no known maker has a type. */
const cardXml = (tag, vendor, name) => `<${tag}>${tag === 'coproc' ? `<type>${name}</type>` : ''}<count>1</count>
  <req_secs>1.000000</req_secs><req_instances>0.000000</req_instances><estimated_delay>-1.000000</estimated_delay>
  <coproc_opencl><name>${name}</name><vendor>${vendor}</vendor></coproc_opencl></${tag}>`;
const typesIn = ({ xml }) => partsOf(xml, 'app_version').map((each) => textsOf(each, 'type')[0]);

t.test('the cards of every maker get work, but none a second time through Direct3D', async (t) => {
  const direct3d = ['NVIDIA GeForce RTX 3080', 'Microsoft Basic Render Driver'];
  const otherCards = [
    cardXml('coproc_ati', 'Advanced Micro Devices, Inc.', 'AMD Radeon RX 6800'),
    cardXml('coproc_intel_gpu', 'Intel(R) Corporation', 'Intel(R) UHD Graphics 630'),
    cardXml('coproc_apple_gpu', 'Apple', 'Apple M2'),
    cardXml('coproc', 'ARM', 'Mali-G610 r0p0'),
    ...direct3d.map((name) => cardXml('coproc', 'Microsoft', name)),
  ].join('');
  const reply = await (await newClient()).ask({ seconds: 1, otherCards });
  t.strictSame(typesIn(reply), ['NVIDIA', 'ATI', 'intel_gpu', 'apple_gpu', 'Mali-G610 r0p0']);
  t.strictSame(textsOf(reply.xml, 'no_rsc_apps'), direct3d);

  const laptop = await newClient();
  const names = ['Qualcomm(R) Adreno(TM) 690 GPU', direct3d[1]];
  const request = laptop.request({ otherCards: names.map((name) => cardXml('coproc', 'Microsoft', name)).join('') });
  const alone = await laptop.send(request.replace(/<coproc_cuda>.*<\/coproc_cuda>/s, ''));
  t.strictSame(typesIn(alone), [names[0]], 'a card that has no other driver is used');
});

t.test('a job takes the CPUs that the preferences allow, also one that the client holds already', async (t) => {
  const client = await newClient({ cards: 2 });
  await client.ask({ cpuSeconds: 1 });
  async function cpusAt(minor, inUse, notInUse) {
    const more = `<core_client_major_version>8</core_client_major_version>
      <core_client_minor_version>${minor}</core_client_minor_version><working_global_preferences><global_preferences>
      <max_ncpus_pct>${inUse}</max_ncpus_pct><niu_max_ncpus_pct>${notInUse}</niu_max_ncpus_pct>
      </global_preferences></working_global_preferences>`;
    await client.ask({ cpuSeconds: 1, more });
    return Number(textsOf((await client.ask({ more })).xml, 'avg_ncpus'));
  }
  t.strictSame([await cpusAt(2, 0, 100), await cpusAt(2, 50, 100), await cpusAt(2, 100, 25)], [8, 4, 2]);
  t.strictSame(
    [await cpusAt(4, 0, 100), await cpusAt(4, 75, 100), await cpusAt(4, 25, 100)],
    [8, 4, 1],
    'a client that never passes the limit needs room for the jobs of its cards',
  );
});

t.test("deadlines are by the client's clock", async (t) => {
  const client = await newClient();
  const deadlineAt = async (now) => {
    const [job] = (await client.ask({ seconds: 1, more: `<time_stats><now>${now}.500000</now></time_stats>` })).jobs;
    await client.finish(job, { speeds: { full: { usual: SPEED, direct: SPEED } } });
    return job.deadline - now;
  };
  t.strictSame([await deadlineAt(NOW + 9 * 3600), await deadlineAt(NOW - 1e6)], [3600, 86_400]);
});

t.test('it gets the seconds that it asks for, in jobs of five minutes or more', async (t) => {
  const client = await testedClient();
  const { jobs } = await client.ask({ seconds: 1000 });
  const shape = ({ tasks, seconds }) => [tasks.length, seconds];
  t.strictSame(jobs.map(shape), [
    [5, 324],
    [5, 324],
    [6, 388],
  ]);
  t.equal(jobs[0].deadline, NOW + 86_400, 'a computer that is off at night has a day');
  t.strictSame((await client.ask()).jobs, []);

  const two = await testedClient({ cards: 2 });
  t.strictSame((await two.ask({ seconds: 1, idle: 2 })).jobs.map(shape), times(2, [5, 324]), 'each idle card gets one');
  const halfTime = '<time_stats><on_frac>0.5</on_frac></time_stats>';
  const partTime = await (await testedClient()).ask({ seconds: 1000, more: halfTime });
  t.strictSame(partTime.jobs.map(shape), [[8, 516]]);
  t.equal(partTime.jobs[0].deadline, NOW + 2 * 86_400);
});

t.test('it never holds more than it can finish in half of a deadline', async (t) => {
  await changeCampaign({ deadlineSeconds: 1200 });
  const client = await testedClient();
  fits(t, (await client.ask({ seconds: 1e6 })).jobs, times(2, { seconds: 324, deadline: NOW + 1200 }));
  fits(t, await client.ask({ seconds: 1e6 }), { jobs: [], messages: [/all that it can finish/] });
});

t.test('a card holds 64 tasks at most, and is not topped up with a short job', async (t) => {
  await changeCampaign({ quorum: 1 });
  const client = await testedClient();
  // What it has earned lets it run further ahead.
  for (const _ of times(2)) for (const job of (await client.ask({ seconds: 1e6 })).jobs) await client.finish(job);
  const { jobs } = await client.ask({ seconds: 1e6 });
  t.equal(jobs.flatMap((job) => job.tasks).length, 64);
  await client.finish(jobs[0]);
  fits(t, await client.ask({ seconds: 1e6 }), { jobs: [], messages: [/as many ranges as it may/] });
});

t.test('its results are confirmed by a worker, and the reply shows credit, the team and the notice', async (t) => {
  const client = await testedClient();
  const name = `</user_name><hostid>7</hostid>${'🚀'.repeat(20)}`;
  await server.ok('PATCH', '/v1/me', client.user.key, { name });
  await server.ok('POST', '/v1/teams', client.user.key, { name: '&'.repeat(64) });
  await server.admin('PUT', '/v1/admin/project', { name: '</project_name>', notice: '<b>News</b>' });
  const [job] = (await client.ask({ seconds: 1 })).jobs;
  t.equal(await client.finish(job, { speeds: { full: { usual: 2 * SPEED } } }), 0);
  const worker = await hostOn(server, await server.addUser('worker'));
  for (const _ of job.tasks) await worker.work(trueSegments, { size: 'large' });
  t.strictSame(await client.states(), times(5, 'valid'));
  fits(t, await client.hosts(), [{ numbersPerSecond: 2 * SPEED, sievedNumbersPerSecond: SPEED }]);

  const { xml, number, acks, messages } = await client.ask();
  t.strictSame([acks, messages], [[job.name], ['<b>News</b>']]);
  t.strictSame([number('user_total_credit'), number('host_total_credit')], times(2, (5 * 4096) / 2 ** 30));
  t.strictSame(
    ['user_name', 'team_name', 'project_name', 'hostid'].map((tag) => textsOf(xml, tag)),
    [[name], [`${'&'.repeat(50)}…`], ['‹/project_name›'], []],
    "names stay text, and fit the client's 255 bytes",
  );
  await server.admin('PUT', '/v1/admin/project', { notice: null });
});

t.test('it gets glide work only if its test gave a glide speed, and its finds count', async (t) => {
  await changeCampaign({ state: 'paused' });
  const range = { start: 63728127 - 63, end: 63728127 + 1, miniSize: MINI };
  await server.admin('POST', '/v1/admin/campaigns', {
    name: 'glide',
    kind: 'glide',
    ...range,
    quorum: 1,
    auditRate: 0,
  });
  const unable = await newClient();
  await unable.passTest(SPEED, undefined, { speeds: { full: { usual: SPEED, direct: SPEED } } });
  t.strictSame((await unable.ask({ seconds: 1 })).jobs, []);
  const client = await testedClient();
  const { jobs } = await client.ask({ seconds: 1 });
  fits(t, jobs, [{ tasks: [{ kind: 'glide' }] }]);
  await client.finish(jobs[0]);
  t.strictSame(await client.states(), ['valid']);
  fits(t, (await server.get('/v1/campaigns/glide/finds')).rows, [{ start: '63728127', glide: 613 }]);
});

t.test('a request or an upload that comes twice counts once, on any server', async (t) => {
  const second = await buildApp({ sql: server.sql, adminToken: ADMIN, now: server.clock.now });
  const elsewhere = clientOf(await second.app.listen({ host: '127.0.0.1', port: 0 }));
  t.teardown(() => second.app.close());
  await changeCampaign({ quorum: 1 });
  const client = await testedClient();
  const request = client.request({ seconds: 600 });
  const { jobs } = await client.send(request);
  t.strictSame((await client.send(request)).jobs, jobs);
  t.strictSame([await client.upload(jobs[0], {}, { server: elsewhere }), await client.finish(jobs[0])], [0, 0]);
  const report = client.request();
  t.strictSame([(await client.send(report)).acks, (await client.send(report)).acks], times(2, [jobs[0].name]));
  t.equal(await client.upload(jobs[0]), 0);
  const late = await new ScriptedClient(server).send(request);
  t.ok(late.jobs.length === 0 && late.number('hostid') !== client.hostId, 'a late one is taken for a copied folder');
  t.strictSame(await client.states(), [...times(5, 'valid'), ...times(5, 'leased')]);
  fits(t, await client.hosts(), [{ validNumbers: String(5 * 4096) }]);
});

t.test('two copies of a request that race lease no more than one', needsPostgres, async (t) => {
  const client = await testedClient();
  const request = client.request({ seconds: 600 });
  await Promise.all([client.send(request), post(server, 'scheduler', request)]);
  fits(t, await client.ask(), { jobs: [], aborts: [] });
  t.strictSame(await client.states(), times(10, 'leased'));
});

t.test('two cards that upload at once have their results put down to the right one', async (t) => {
  const client = await testedClient({ cards: 2 });
  const { jobs } = await client.ask({ seconds: 1, idle: 2 });
  const names = ['RTX 3070', 'RTX 3080'];
  await Promise.all(jobs.map((job, i) => client.upload(job, { device: { ...CARD, name: names[i] } })));
  const rows = await server.sql`
    select device_name from tasks t join setups s on s.id = t.report_setup_id where user_id = ${client.user.id} order by t.id`;
  t.strictSame(
    rows.map((row) => row.deviceName),
    names.flatMap((name) => times(5, name)),
  );
});

t.test('a lost job is sent again, an abort is handed back, and a failure is one strike', async (t) => {
  const client = await testedClient();
  const { jobs } = await client.ask({ seconds: 900 });
  client.held.delete(jobs[2].name);
  client.held.set('unknown', { name: 'unknown' });
  fits(t, await client.ask(), { jobs: [jobs[2]], aborts: ['unknown'] });

  client.end(jobs[0], 203);
  await client.ask();
  t.equal(await strikesOf(client), 0);
  client.end(jobs[1], 1, 'Ready.\nError: A wrong answer came. ]]> <odd');
  const request = client.request();
  fits(t, (await client.send(request)).messages, [
    /failed on GeForce <9> & Co. It ended with status 1. A wrong answer/,
  ]);
  await client.send(request);
  t.strictSame(await client.states(), [
    ...times(5, 'cancelled'),
    'error',
    ...times(4, 'cancelled'),
    ...times(5, 'leased'),
  ]);
  t.equal(await strikesOf(client), 1);
});

t.test('a job that has waited for its card until the client gave it up is no strike', async (t) => {
  const client = await testedClient();
  for (const job of (await client.ask({ seconds: 900 })).jobs) client.end(job, -226);
  await client.ask();
  t.strictSame([await client.states(), await strikesOf(client)], [times(15, 'cancelled'), 0]);
});

t.test('a host can upload only for its own task, and a bad file loses nothing', async (t) => {
  const [client, other] = [await testedClient(), await testedClient()];
  const [[job], [others]] = [(await client.ask({ seconds: 1 })).jobs, (await other.ask({ seconds: 1 })).jobs];
  t.equal(await other.upload({ ...job, ticket: others.ticket }), -1);
  t.equal(await other.upload({ ...others, tasks: job.tasks }), 0);
  t.equal(await client.upload(job, {}, { damage: (text) => text.slice(0, -1) }), 1, 'it is asked to try again');
  t.equal(await client.upload(job, { results: 'none' }), -1);
  t.strictSame(await client.states(), times(5, 'leased'));

  const results = job.tasks.map((task, i) => ({ id: task.id, result: { segments: i ? trueSegments(task) : [{}] } }));
  t.equal(await client.upload(job, { results }), 0);
  t.strictSame(await client.states(), ['error', ...times(4, 'pending')]);
  await server.admin('POST', `/v1/admin/users/${other.user.id}/key`);
  t.equal(await other.upload(others), -1, "a ticket ends with the user's key");
  fits(t, (await other.ask()).messages, [/does not know this account/]);
});

t.test('it is told why there is no work, and when to ask again', async (t) => {
  const client = await testedClient();
  const [{ id }] = await client.hosts();
  const refusal = async (more) => {
    const { jobs, messages, number } = await client.ask({ seconds: 1, more });
    return [jobs.length, ...messages, number('next_rpc_delay')];
  };
  await server.admin('PUT', `/v1/admin/quotas/hosts/${id}`, { dailyNumbers: '0' });
  fits(t, await refusal(), [0, /GeForce <9> & Co: What is left of today's quota/, 300]);
  await server.admin('DELETE', `/v1/admin/quotas/hosts/${id}`);
  fits(t, await refusal('<code_sign_key>another</code_sign_key>'), [0, /signed with a new key/, 600]);
  offerApp(downloads, { platform: 'arm64-apple-darwin' });
  fits(t, await refusal(), [0, /no app for your system/, 600]);
  offerApp(downloads);

  const [job] = (await client.ask({ seconds: 1 })).jobs;
  await server.admin('PATCH', `/v1/admin/hosts/${id}`, { suspended: true });
  fits(t, await client.ask({ seconds: 1 }), { jobs: [], aborts: [job.name], messages: [/suspended by the admin/] });
  await server.ok('DELETE', `/v1/me/hosts/${id}`, client.user.key);
  t.strictSame(
    textsOf((await client.ask({ seconds: 1 })).xml, 'no_rsc_apps'),
    ['NVIDIA'],
    'a retired one stops asking',
  );
});

t.test('a processor that fails its test, or is too slow, is tested again after an hour', async (t) => {
  const client = await newClient();
  client.end((await client.ask({ seconds: 1 })).jobs[0], 1, 'Error: The self-test failed.');
  fits(t, await client.ask({ seconds: 1 }), { jobs: [], messages: [/The self-test failed/, /another within an hour/] });
  server.clock.advance(3600);
  await client.passTest(1e-9);
  fits(t, await client.ask({ seconds: 1 }), { jobs: [], messages: [/cannot finish even one segment/] });
  server.clock.advance(3600);
  fits(t, (await client.ask({ seconds: 1 })).jobs, [{ tasks: [] }]);
});

t.test('64 cards and 1,000 tasks are within the limits, and what is past them is refused', async (t) => {
  const client = await testedClient({ cards: 64 });
  const files = `<file_info>${'<name>x</name>'.repeat(20)}</file_info></result>`;
  while (client.ended.length < 1000) client.end({ name: `old ${client.ended.length}` }, 1, 'x'.repeat(4096));
  client.ended = client.ended.map((result) => result.replace('</result>', files));
  const { acks, jobs } = await client.ask({ seconds: 1 });
  t.strictSame([acks.length, jobs.length], [1000, 1]);

  const refusalOf = async (request) => textsOf(await post(server, 'scheduler', request), 'message').join();
  const having = (more) => refusalOf(client.request({ more }));
  matches(t, await having('<a>'.repeat(1e6)), /over 16 elements deep/);
  matches(t, await having('<a/>'.repeat(1e6)), /over 100000 elements/);
  matches(t, await having('<result/>'.repeat(5000)), /at most 4096 tasks/);
  matches(t, await refusalOf(`<!DOCTYPE a [<!ENTITY b SYSTEM "file:///b">]>${client.request()}`), /no DTD/);
  matches(t, await refusalOf(client.request().replace(/<other_results>.*/s, '')), /cut short/);
  matches(t, await refusalOf('{}'), /no <scheduler_request/);
  for (const path of ['scheduler', 'upload']) {
    const { statusCode } = await server.app.inject({
      method: 'POST',
      url: `/boinc/${path}`,
      headers: { 'content-type': 'text/xml' },
      body: Buffer.alloc(9 * 2 ** 20),
    });
    t.equal(statusCode, 413);
  }
});
