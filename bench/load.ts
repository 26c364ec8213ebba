// The server under load on real PostgreSQL, beside pgbench, and its latency as history grows tenfold.
//
//   node dist/bench/load.js --database postgres://user:password@127.0.0.1:5432/postgres
//     [--only throughput|history] [--clients 8] [--batches 1,8] [--seconds 5] [--rounds 3] [--units 100000] [--samples 300]
//     [--baseline FOLDER] [--turns 60]
//
// FOLDER is a built copy of an earlier release. With it, only the two builds' throughput is compared.
// The user must be allowed to create databases: it makes three, and drops them. pgbench must be on the PATH.
// A batch is the tasks in one lease: a worker takes long tasks one at a time, and short ones up to 16 at a time.
// What is compared takes turns, so that noise from other programs falls on both sides.
import { execFile } from 'node:child_process';
import { parseArgs, promisify } from 'node:util';
import { compareRates, mean, quantile, runBenchmark, TURN_SECONDS, verdict } from './load-figures.js';
import { raiseLead, writeBacklog, writeHistory } from './load-history.js';
import { pagePaths } from './load-pages.js';
import { addHost, createDatabase, type SimulatedHost, type Site, startSite, type Times } from './load-rig.js';

const RATIO_TARGET = 0.15;
const GROWTH_TARGET = 1.25;
const HISTORY_HOSTS = 20;
/** Until then, V8 is still compiling the server. */
const WARM_UP_CYCLES = 2500;

const { values } = parseArgs({
  options: {
    database: { type: 'string', default: process.env.TEST_DATABASE_URL },
    only: { type: 'string' },
    baseline: { type: 'string' },
    turns: { type: 'string', default: '60' },
    clients: { type: 'string', default: '8' },
    batches: { type: 'string', default: '1,8' },
    seconds: { type: 'string', default: '5' },
    rounds: { type: 'string', default: '3' },
    units: { type: 'string', default: '100000' },
    samples: { type: 'string', default: '300' },
  },
});
const [clients, seconds, rounds] = [Number(values.clients), Number(values.seconds), Number(values.rounds)];
const batches = values.batches.split(',').map(Number);
const [units, samples] = [Number(values.units), Number(values.samples)];

interface Grid {
  site: Site;
  hosts: SimulatedHost[];
}

async function openGrid(server: string, history: number, build?: string): Promise<Grid> {
  console.error(`Writing a history of ${history} units...`);
  const site = await startSite(await createDatabase(server), build);
  await site.call('POST', '/v1/admin/campaigns', site.adminToken, { name: 'main', start: '2^71' });
  const hosts: SimulatedHost[] = [];
  while (hosts.length < Math.max(clients, HISTORY_HOSTS)) hosts.push(await addHost(site, `user ${hosts.length}`));
  await writeHistory(site.sql, history, hosts.slice(0, HISTORY_HOSTS));
  return { site, hosts };
}

/** The database's valid tasks, units and bytes. */
async function sizeOf({ sql }: Site): Promise<Record<'tasks' | 'units' | 'bytes', number>> {
  const [size] = await sql<[Record<'tasks' | 'units' | 'bytes', number>]>`
    select (select sum(valid_numbers / mini_size) from balances, campaigns)::float8 as tasks,
      (select units from campaigns)::float8 as units,
      (select sum(pg_total_relation_size(relid)) from pg_stat_user_tables)::float8 as bytes`;
  return size;
}

/** Gives the valid tasks a second. */
async function runHosts({ site, hosts }: Grid, batch: number, times: Times[], forSeconds = seconds): Promise<number> {
  const before = await sizeOf(site);
  const began = performance.now();
  const run = async (host: SimulatedHost): Promise<void> => {
    while (performance.now() - began < forSeconds * 1000) times.push(await host.work(batch));
  };
  await Promise.all(hosts.slice(0, clients).map(run));
  const elapsed = (performance.now() - began) / 1000;
  return ((await sizeOf(site)).tasks - before.tasks) / elapsed;
}

/** In turns, since a server that has been idle is slow again. */
async function warmUp(grids: Grid[]): Promise<void> {
  console.error('Warming up...');
  for (const cycles: Times[] = []; cycles.length < WARM_UP_CYCLES * grids.length; ) {
    for (const grid of grids) await runHosts(grid, 1, cycles, TURN_SECONDS);
  }
}

async function compareBuilds(grids: [Grid, Grid]): Promise<void> {
  await warmUp(grids);
  for (const batch of batches) {
    const rateOf = (grid: Grid): Promise<number> => runHosts(grid, batch, [], TURN_SECONDS);
    await compareRates(`Leases of ${batch}`, grids, Number(values.turns), rateOf);
  }
}

async function measureThroughput(server: string, grid: Grid): Promise<void> {
  const database = await createDatabase(server);
  const pgbench = async (...args: string[]): Promise<string> =>
    (await promisify(execFile)('pgbench', [...args, database])).stdout;
  // With fewer branches than clients, pgbench would measure its own lock waits.
  await pgbench('--initialize', '--quiet', `--scale=${clients}`);
  const before = await sizeOf(grid.site);
  await warmUp([grid]);
  const theirs: number[] = [];
  const runs = batches.map((batch) => ({ batch, rates: [] as number[], times: [] as Times[] }));
  for (let round = 0; round < rounds; round++) {
    const output = await pgbench(`--client=${clients}`, '--jobs=2', `--time=${seconds}`);
    theirs.push(Number(/tps = ([\d.]+)/.exec(output)?.[1]));
    for (const { batch, rates, times } of runs) rates.push(await runHosts(grid, batch, times));
  }
  const each = (rates: number[]): string => `${Math.round(mean(rates))} (${rates.map(Math.round).join(', ')})`;
  const spread = (ms: number[]): string =>
    `p50 ${quantile(ms, 0.5).toFixed(1)} ms, p99 ${quantile(ms, 0.99).toFixed(1)} ms`;
  console.log(`\n${clients} clients, ${rounds} rounds of ${seconds} s`);
  console.log(`pgbench: ${each(theirs)} transactions a second`);
  for (const { batch, rates, times } of runs) {
    const ratio = mean(rates) / mean(theirs);
    console.log(`leases of ${batch}: ${each(rates)} validated task cycles a second`);
    console.log(`  ${ratio.toFixed(3)} of pgbench, target ${RATIO_TARGET}: ${verdict(ratio >= RATIO_TARGET)}`);
    console.log(
      `  lease ${spread(times.map((time) => time.lease))}; report ${spread(times.flatMap((time) => time.reports))}`,
    );
  }
  const after = await sizeOf(grid.site);
  const fresh = Math.round((after.bytes - before.bytes) / (after.units - before.units));
  console.log(
    `bytes a unit: ${fresh} as written, before any vacuum; ${Math.round(before.bytes / before.units)} pruned`,
  );
}

/** A probe gives milliseconds by name. */
type Probe = (grid: Grid) => Promise<Record<string, number>>;

async function compare(title: string, grids: [Grid, Grid], probe: Probe): Promise<void> {
  const times: [Record<string, number>[], Record<string, number>[]] = [[], []];
  // The first of them only warm both servers up.
  for (let sample = -samples; sample < samples; sample++) {
    for (const side of sample % 2 === 0 ? ([0, 1] as const) : ([1, 0] as const)) {
      const measured = await probe(grids[side]);
      if (sample >= 0) times[side].push(measured);
    }
  }
  console.log(`\n${title}: median ms`);
  for (const name of Object.keys(times[0][0] ?? {})) {
    const [small = 0, large = 0] = times.map((side) =>
      quantile(
        side.map((sample) => sample[name] ?? Number.NaN),
        0.5,
      ),
    );
    const figures = [small, large, large / small].map((figure) => figure.toFixed(2).padStart(7)).join('');
    console.log(`${name.slice(0, 44).padEnd(44)}${figures}x ${verdict(large / small <= GROWTH_TARGET)}`);
  }
}

async function measureGrowth(server: string, small: Grid): Promise<void> {
  const large = await openGrid(server, 10 * units);
  const grids: [Grid, Grid] = [small, large];
  const hostOf = ({ hosts }: Grid, index: number): SimulatedHost => hosts[index] as SimulatedHost;
  const cycle = async (host: SimulatedHost): Promise<{ lease: number; report: number }> => {
    const { lease, reports } = await host.work(1);
    return { lease, report: mean(reports) };
  };
  await compare(`${units} units against ${10 * units}`, grids, async (grid) => {
    const first = await cycle(hostOf(grid, 0));
    const second = await cycle(hostOf(grid, 1));
    return {
      'lease a new unit': first.lease,
      'report it': first.report,
      'lease its replica': second.lease,
      'report that, and validate': second.report,
    };
  });

  for (const grid of grids) await raiseLead(grid.site.sql, hostOf(grid, 0), 2 * (units + samples));
  await writeBacklog(large.site.sql, units, hostOf(large, 0));
  const title = `The same, and the larger has ${units} units that wait on the asking user`;
  await compare(title, grids, (grid) => cycle(hostOf(grid, 0)));

  const paths = pagePaths();
  await compare("The dashboard's queries, with that backlog", grids, async ({ site }) => {
    const times: Record<string, number> = {};
    for (const path of paths) {
      const began = performance.now();
      await site.call('GET', path, site.adminToken);
      times[path] = performance.now() - began;
    }
    return times;
  });
}

await runBenchmark(values.database, async (server) => {
  const grid = await openGrid(server, units);
  if (values.baseline) return compareBuilds([grid, await openGrid(server, units, values.baseline)]);
  if (values.only !== 'history') await measureThroughput(server, grid);
  if (values.only !== 'throughput') await measureGrowth(server, grid);
});
