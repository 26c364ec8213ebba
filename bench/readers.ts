// Leases on a large server, alone and beside a crowd of readers; and both against another build's.
//
//   node dist/bench/readers.js --database postgres://user:password@127.0.0.1:5432/postgres
//     [--baseline FOLDER] [--users 100000] [--readers 40] [--seconds 16] [--rounds 120]
//
// FOLDER is a built copy of an earlier release. The user must be allowed to create databases. It exits 1 on a miss.
import { once } from 'node:events';
import { parseArgs } from 'node:util';
import { Worker } from 'node:worker_threads';
import { compareRates, quantile, runBenchmark, TURN_SECONDS, verdict } from './load-figures.js';
import { addHost, createDatabase, type SimulatedHost, type Site, startSite } from './load-rig.js';
import { writeCommunity } from './readers-community.js';
import type { Crowd, CrowdTimes } from './readers-crowd.js';

const SLOWDOWN_TARGET = 3;
const CLIENTS = 8;
/** Until then, V8 is still compiling the server. */
const WARM_UP_SECONDS = 20;

const USER_PAGE = '/v1/users/7';
const SCANNED = [
  '/v1/leaderboard',
  '/v1/leaderboard?by=host&sort=recent&limit=1000',
  '/v1/leaderboard?from=2020-01-01',
  '/v1/teams',
  '/v1/teams/1/history?days=1000',
  '/v1/competitions/1',
  '/v1/active-hosts?limit=100',
  '/stats/tables.xml',
  '/stats/user.gz',
  '/stats/host.gz',
];
const UNSHARED = ['/v1/teams/1/members?limit=1000', '/v1/search?q=v', '/v1/search?q=e'];
const HEAVIEST = ['/v1/leaderboard?by=host&from=*', ...UNSHARED, ...SCANNED];

const { values } = parseArgs({
  options: {
    database: { type: 'string', default: process.env.TEST_DATABASE_URL },
    baseline: { type: 'string' },
    users: { type: 'string', default: '100000' },
    readers: { type: 'string', default: '40' },
    seconds: { type: 'string', default: '16' },
    rounds: { type: 'string', default: '120' },
  },
});
const seconds = Number(values.seconds);

interface Grid {
  site: Site;
  hosts: SimulatedHost[];
}

async function openGrid(server: string, build?: string): Promise<Grid> {
  console.error(`Writing ${values.users} users and hosts...`);
  const site = await startSite(await createDatabase(server), build);
  await site.call('POST', '/v1/admin/campaigns', site.adminToken, { name: 'main', start: '2^71' });
  await writeCommunity(site.sql, Number(values.users));
  const hosts: SimulatedHost[] = [];
  while (hosts.length < CLIENTS) hosts.push(await addHost(site, `user ${hosts.length}`));
  return { site, hosts };
}

/** In turns, and only when all are open: a server that has been idle for a minute is slow again. */
async function warmUp(grids: Grid[]): Promise<void> {
  for (let second = 0; second < WARM_UP_SECONDS; second++) {
    for (const grid of grids) await cycle(grid, CLIENTS, 1);
  }
  // Else the rate would depend on when autovacuum comes by: 1.0.0 slows down until its units are analysed.
  for (const { site } of grids) await site.sql`vacuum analyze`;
}

/** Leases and reports for a while, with this many hosts at a time. Gives the milliseconds of each lease. */
async function cycle({ hosts }: Grid, clients: number, forSeconds: number): Promise<number[]> {
  const until = performance.now() + 1000 * forSeconds;
  const leases: number[] = [];
  // The hosts take turns, since one alone would soon be too far ahead of its replicas.
  const idle = [...hosts];
  async function run(): Promise<void> {
    while (performance.now() < until) {
      const host = idle.shift() as SimulatedHost;
      leases.push((await host.work(1)).lease);
      idle.push(host);
    }
  }
  await Promise.all(Array.from({ length: clients }, run));
  return leases;
}

const row = (name: string, ...cells: (string | number)[]): void =>
  console.log(
    name.padEnd(48) + cells.map((cell) => (typeof cell === 'number' ? cell.toFixed(1) : cell).padStart(10)).join(''),
  );

async function rateOf(grid: Grid): Promise<number> {
  const began = performance.now();
  const { length } = await cycle(grid, CLIENTS, TURN_SECONDS);
  return (1000 * length) / (performance.now() - began);
}

/** The first call of each has to scan. */
async function timeRoutes({ site }: Grid): Promise<void> {
  row('\nOne caller on an idle server, ms'.padEnd(49), 'first', 'median');
  for (const path of [USER_PAGE, ...UNSHARED, ...SCANNED]) {
    const times: number[] = [];
    while (times.length < 20) {
      const began = performance.now();
      await site.read(path);
      times.push(performance.now() - began);
    }
    row(path, times[0] as number, quantile(times, 0.5));
  }
}

async function compareLeases(grid: Grid, judge = verdict): Promise<void> {
  const measure = async (forSeconds: number) => ({
    1: await cycle(grid, 1, forSeconds),
    [CLIENTS]: await cycle(grid, CLIENTS, forSeconds),
  });
  const before = await measure(seconds / 2);
  const workerData: Crowd = { url: grid.site.url, callers: Number(values.readers), paths: HEAVIEST };
  const crowd = new Worker(new URL('./readers-crowd.js', import.meta.url), { workerData });
  const beside = await measure(seconds);
  crowd.postMessage('stop');
  const [times] = (await once(crowd, 'message')) as [CrowdTimes];
  const after = await measure(seconds / 2);

  row(`\n${values.readers} readers meanwhile`.padEnd(49), 'served', 'median ms', 'refused');
  for (const [path, { served, refused }] of Object.entries(times)) {
    row(path, String(served.length), quantile(served, 0.5), String(refused));
  }
  row('\nA lease, ms'.padEnd(49), 'leases', 'p50', 'p99', 'longest');
  for (const clients of [1, CLIENTS] as const) {
    const sides = { alone: [...before[clients], ...after[clients]], 'beside the readers': beside[clients] };
    const [alone = 0, crowded = 0] = Object.entries(sides).map(([name, leases]) => {
      row(`${clients} at a time, ${name}`, String(leases.length), ...[0.5, 0.99, 1].map((at) => quantile(leases, at)));
      return quantile(leases, 0.99);
    });
    const slowdown = crowded / alone;
    console.log(`  p99 ${slowdown.toFixed(2)} times, target ${SLOWDOWN_TARGET}: ${judge(slowdown <= SLOWDOWN_TARGET)}`);
  }
}

await runBenchmark(values.database, async (server) => {
  const grid = await openGrid(server);
  const baseline = values.baseline && (await openGrid(server, values.baseline));
  await warmUp(baseline ? [grid, baseline] : [grid]);
  if (baseline) await compareRates(`${CLIENTS} hosts at a time`, [grid, baseline], Number(values.rounds), rateOf);
  await timeRoutes(grid);
  await compareLeases(grid);
  if (!baseline) return;
  console.log('\nThe baseline');
  await timeRoutes(baseline);
  await compareLeases(baseline, () => 'not judged');
});
