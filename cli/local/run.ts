// The whole system in one process: a server, and two hosts that take turns on one engine. Sharing it halves the
// set-up time and the memory, and leaves each scan the whole device.
import { join } from 'node:path';
import { Client } from '../../client/client.js';
import { Failure } from '../../core/failure.js';
import { plural } from '../../core/plural.js';
import type { Range } from '../../core/range.js';
import { recordKindsOf } from '../../core/records/search.js';
import type { Kind, TallyOfKind } from '../../core/tally/kinds.js';
import { isLocalRunDoubted } from '../../engine/doubt-device.js';
import type { Device, Path } from '../../engine/engine.js';
import { mainPath } from '../../engine/usage.js';
import { sleep, systemClock } from '../../worker/clock.js';
import type { Log } from '../../worker/log.js';
import type { RunningDevice } from '../../worker/running-device.js';
import { HostFolder } from '../../worker/storage/host-folder.js';
import { IN_COMMANDS } from '../kinds.js';
import { showProgress } from '../terminal/progress.js';
import {
  isFinished,
  type LocalCampaign,
  openCampaign,
  operatorKey,
  readLocalCampaign,
  readTally,
  whyItWaits,
} from './campaign.js';
import { defaultCount, miniSizeFor, taskSizeFor } from './plan.js';
import { type Tables, TableWatch } from './tables.js';

const HOSTS = ['local-1', 'local-2'];
const BUFFER_SECONDS = 600;
const TABLE_POLL_SECONDS = 0.5;
/** When both hosts are refused for one of these, nobody is left to finish the range. */
const HOPELESS = ['probation', 'too-slow', 'blocked', 'suspended'];

export interface LocalRun {
  admin: Client;
  device: Device;
  running: RunningDevice;
  log: Log;
  kind: Kind;
  start: bigint;
  count: bigint | undefined;
  /** Where the hosts keep their tasks. */
  directory: string | undefined;
}

export interface LocalResult extends Range, TallyOfKind {
  /** Only a range from 1 can have them. */
  records?: Tables;
  units: number;
  validatedUnits: number;
  /** These four are about this run alone, and leave out the set-up. No path means that nothing was left to count. */
  path: Path | null;
  seconds: number;
  numbersPerSecond: number;
  countedPerSecond: number;
}

async function addHosts({ admin, running, directory, log, kind }: LocalRun, count: bigint): Promise<void> {
  const account = new Client(admin.server, await operatorKey(admin));
  for (const name of HOSTS) {
    const folder = directory === undefined ? undefined : new HostFolder(join(directory, name), log);
    const plan = { deviceId: name, name, size: taskSizeFor(kind, count), bufferSeconds: BUFFER_SECONDS };
    await running.addHost({ account, folder, plan });
  }
}

/** Gives the campaign once it is finished, and nothing if the device stops before. */
async function watch(
  { admin, running }: LocalRun,
  before: LocalCampaign,
  tables?: TableWatch,
): Promise<LocalCampaign | undefined> {
  const progress = showProgress('Validated', before.end - before.start, before.validatedNumbers);
  try {
    while (!running.stopped) {
      const campaign = await readLocalCampaign(admin);
      progress.update(campaign.validatedNumbers);
      if (isFinished(campaign)) return campaign;
      await tables?.note(progress.note);
      if (campaign.stuckUnits > 0) throw new Failure(`The range cannot be validated. ${await whyItWaits(admin)}`);
      const [first, second] = running.refusals.map(
        (refusal) => HOPELESS.includes(refusal?.reason ?? '') && refusal?.message,
      );
      if (first && second) throw new Failure(`The range cannot be validated. ${first}`);
      // The database shares this thread with the task loop, so it is asked often only when the device has nothing to do.
      await sleep(systemClock, 0.05);
      await running.whenFree(1);
    }
    return undefined;
  } finally {
    progress.stop();
  }
}

/** Gives the tables once they are whole, and nothing if the device stops before, or working them out reopens a unit. */
async function awaitTables({ admin, running }: LocalRun, tables: TableWatch): Promise<Tables | undefined> {
  while (!running.stopped) {
    const campaign = await readLocalCampaign(admin);
    if (!isFinished(campaign)) break;
    const finished = await tables.finished(campaign.end);
    if (finished) return finished;
    await tables.note(console.error);
    await sleep(systemClock, TABLE_POLL_SECONDS);
  }
  return undefined;
}

/** Nothing if the device is stopped first. */
export async function validateRange(run: LocalRun): Promise<LocalResult | undefined> {
  const { admin, running, kind, start } = run;
  const speeds = await running.measure();
  if (!speeds) return undefined;
  if (run.directory && isLocalRunDoubted(run.directory)) {
    throw new Failure(
      'The device has given a wrong answer, so its earlier run is in doubt. The same command begins anew.',
    );
  }
  const speed = speeds[kind]?.usual;
  if (!speed) throw new Failure(`This device cannot do a ${kind} count. Choose another with --device, such as cpu.`);
  const asked = { start, count: run.count ?? defaultCount(kind, start, speed) };
  const cpuSpeed = run.device.kind === 'gpu' ? undefined : speed;
  const before = await openCampaign(admin, kind, asked, miniSizeFor(kind, asked.count, cpuSpeed));
  const count = before.end - before.start;
  const resumed = before.units > 0 ? ', from where an earlier run was' : '';
  console.error(`${IN_COMMANDS[kind].doing} ${plural(count, 'number')} from ${start} on each of two hosts${resumed}.`);

  await addHosts(run, count);
  const usedBefore = await running.usage();
  const began = systemClock.now();
  const working = running.run();
  working.catch(() => {});
  try {
    const recordKinds = recordKindsOf({ count: kind, start });
    const tables = recordKinds.length > 0 ? new TableWatch(admin, recordKinds) : undefined;
    for (;;) {
      const campaign = await watch(run, before, tables);
      if (!campaign) return undefined;
      const seconds = systemClock.now() - began;
      const counted = running.activity.numbersCounted;
      const used = await running.usage();
      const records = tables && (await awaitTables(run, tables));
      if (tables && !records) continue;
      const tally = await readTally(admin, campaign);
      if (!tally) return undefined;
      return {
        ...tally,
        records,
        start,
        count,
        units: campaign.units,
        validatedUnits: campaign.validatedUnits,
        path: counted === 0 || !used ? null : mainPath(used, usedBefore),
        seconds,
        numbersPerSecond: Number(count - before.validatedNumbers) / seconds,
        countedPerSecond: counted / seconds,
      };
    }
  } finally {
    await running.stop();
    await working;
  }
}
