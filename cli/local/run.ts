// The whole system in one process: a server, and two hosts that take turns on one engine. Sharing it halves the
// set-up time and the memory, and leaves each scan the whole device.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '../../client/client.js';
import { Failure } from '../../core/failure.js';
import type { Range } from '../../core/range.js';
import type { Tally } from '../../core/tally/full.js';
import type { Path } from '../../engine/engine.js';
import { elapsed } from '../../worker/bell.js';
import type { Runner } from '../../worker/device/runner.js';
import { Host } from '../../worker/network/host.js';
import { runDevice } from '../../worker/run-device.js';
import { HostFolder } from '../../worker/storage/host-folder.js';
import { showProgress } from '../terminal/progress.js';
import { type Campaign, isFinished, openCampaign, operatorKey, readCampaign, whyItWaits } from './campaign.js';
import { defaultCount, miniSizeFor, taskSizeFor } from './plan.js';

const HOSTS = ['local-1', 'local-2'];
const BUFFER_SECONDS = 600;
/** When both hosts are refused for one of these, nobody is left to finish the range. */
const HOPELESS = ['probation', 'too-slow', 'blocked', 'suspended'];

export interface LocalRun {
  admin: Client;
  runner: Runner;
  /** The runner's `run`. */
  running: Promise<void>;
  start: bigint;
  count: bigint | undefined;
  /** Where the hosts keep their tasks. */
  directory: string | undefined;
  signal: AbortSignal;
}

export interface LocalResult extends Range, Tally {
  units: number;
  validatedUnits: number;
  /** These four are about this run alone, and leave out the set-up. No path means that nothing was left to count. */
  path: Path | null;
  seconds: number;
  numbersPerSecond: number;
  countedPerSecond: number;
}

async function seatHosts({ admin, runner, directory }: LocalRun, count: bigint): Promise<Host[]> {
  const account = new Client(admin.server, await operatorKey(admin));
  const hosts = HOSTS.map((name) => {
    const folder = directory === undefined ? undefined : new HostFolder(join(directory, name), runner.options.log);
    return new Host(account, runner, folder, {
      deviceId: name,
      name,
      size: taskSizeFor(count),
      bufferSeconds: BUFFER_SECONDS,
    });
  });
  for (const host of hosts) await host.load();
  return hosts;
}

/** Gives the campaign once it is finished, and nothing if the runner stops before. */
async function watch({ admin, runner }: LocalRun, hosts: Host[], before: Campaign): Promise<Campaign | undefined> {
  const progress = showProgress('Validated', before.end - before.start, before.validatedNumbers);
  try {
    while (runner.state !== 'stopped') {
      const campaign = await readCampaign(admin);
      progress.update(campaign.validatedNumbers);
      if (isFinished(campaign)) return campaign;
      if (campaign.stuckUnits > 0) throw new Failure(`The range cannot be validated. ${await whyItWaits(admin)}`);
      const [first, second] = hosts.map(({ refusal }) => HOPELESS.includes(refusal?.reason ?? '') && refusal?.message);
      if (first && second) throw new Failure(`The range cannot be validated. ${first}`);
      // The database shares this thread with the runner, so it is asked often only when the device has nothing to do.
      const until = elapsed() + 1;
      do await sleep(50);
      while (runner.job && elapsed() < until);
    }
    return undefined;
  } finally {
    progress.stop();
  }
}

/** Nothing if the signal came first. */
export async function validateRange(run: LocalRun): Promise<LocalResult | undefined> {
  const { admin, runner, running, start, signal } = run;
  while (!runner.speeds && runner.state !== 'stopped') await runner.bell.wait();
  if (!runner.speeds) return running.then(() => undefined);
  const asked = { start, count: run.count ?? defaultCount(start, runner.speeds.usual) };
  const cpuSpeed = runner.options.device.kind === 'gpu' ? undefined : runner.speeds.usual;
  const before = await openCampaign(admin, asked, miniSizeFor(asked.count, cpuSpeed));
  const count = before.end - before.start;
  const resumed = before.units > 0 ? ', from where an earlier run was' : '';
  console.error(`Counting ${count} numbers from ${start} on each of two hosts${resumed}.`);

  const hosts = await seatHosts(run, count);
  const usedBefore = await runner.engine?.usage().catch(() => undefined);
  const began = elapsed();
  const working = runDevice(runner, running, hosts, { signal, handBack: false });
  working.catch(() => {});
  try {
    const campaign = await watch(run, hosts, before);
    if (!campaign?.tally) return undefined;
    const seconds = elapsed() - began;
    const counted = runner.speedometer.total;
    // An engine takes one request at a time.
    while (runner.job) await sleep(50);
    const used = await runner.engine?.usage().catch(() => undefined);
    const share = (path: Path): bigint => (used?.numbers[path] ?? 0n) - (usedBefore?.numbers[path] ?? 0n);
    return {
      ...campaign.tally,
      start,
      count,
      units: campaign.units,
      validatedUnits: campaign.validatedUnits,
      path: counted === 0 ? null : share('merged') > share('direct') ? 'merged' : 'direct',
      seconds,
      numbersPerSecond: Number(count - before.validatedNumbers) / seconds,
      countedPerSecond: counted / seconds,
    };
  } finally {
    runner.stop();
    await working;
  }
}
