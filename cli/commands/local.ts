import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import type { Command } from 'commander';
import { Client } from '../../client/client.js';
import { Failure } from '../../core/failure.js';
import { parseNumber } from '../../core/numbers.js';
import { plural } from '../../core/plural.js';
import { checkedRange } from '../../core/range.js';
import { kindOf } from '../../core/tally/kinds.js';
import type { KindSwitches } from '../../core/tally/per-kind.js';
import { chooseDevices, deviceLabel, listDevices } from '../../engine/devices.js';
import { markLocalRun, openLocalRun } from '../../engine/doubt-device.js';
import type { Device } from '../../engine/engine.js';
import { RunningDevice } from '../../worker/running-device.js';
import { describeTally } from '../describe-tally.js';
import { addKindFlags, chosenKind, flaggedKind, IN_COMMANDS, USUAL_STARTS } from '../kinds.js';
import { type LocalResult, validateRange } from '../local/run.js';
import { printExtents, printFirstTable } from '../local/tables.js';
import { deviceOption, jsonOption } from '../options.js';
import { onStopSignal } from '../stop-signals.js';
import { sentenceLog } from '../terminal/logs.js';
import { duration, printJson, roughly } from '../terminal/output.js';
import { print } from '../terminal/stdout.js';
import { wholeNumber } from '../whole-number.js';
import { planFor } from '../worker/settings.js';

/** Its hosts are the only ones, so a refusal is over as soon as the other has reported. */
const INTERVALS_HERE = { longestSilence: 1 };

interface Flags extends KindSwitches {
  start?: string;
  count?: string;
  device: string;
  port: number;
  data?: string;
  keepOpen?: boolean;
  json?: boolean;
}

function printResult(result: LocalResult, device: Device): void {
  const { start, count, kind, records, validatedUnits, path, seconds, numbersPerSecond, countedPerSecond } = result;
  if (records) printFirstTable(records);
  print(`Range:       ${plural(count, 'number')} from ${start}`);
  print(`Validated:   ${plural(validatedUnits, 'unit')}, by two hosts and an audit`);
  print(describeTally(result).join('\n'));
  if (records) printExtents(records, start + count);
  else if (kindOf(kind).hasFinds) print('Proved:      only that these numbers reach 1, if all smaller ones do');
  if (path === null) {
    print('An earlier run counted all of it.');
    return;
  }
  const speeds = `${roughly(countedPerSecond)} numbers/s counted, ${roughly(numbersPerSecond)} validated`;
  print(`Speed:       ${speeds} (${duration(seconds)})`);
  print(`Device:      ${deviceLabel(device)}, ${path} path`);
}

async function local(flags: Flags): Promise<void> {
  const kind = chosenKind(flags);
  const start = parseNumber(flags.start ?? IN_COMMANDS[kind].usualStart);
  const count = flags.count === undefined ? undefined : parseNumber(flags.count);
  checkedRange(start, count ?? 1n);
  const { devices, notice } = chooseDevices(await listDevices(), flags.device);
  const [device] = devices as [Device];
  if (notice) console.error(notice);
  console.error(`Starting the database, and testing ${deviceLabel(device)}.`);

  // Each range has a folder of its own, so that one --data can hold several.
  const folder = `${flaggedKind(flags) ? `${kind}-` : ''}${start}+${count ?? 'default'}`;
  const { path: directory, setAside } = flags.data ? openLocalRun(flags.data, folder) : {};
  if (setAside) console.error(`A device of the earlier run has failed a check, so that run is moved to ${setAside}.`);
  const adminToken = randomBytes(32).toString('base64url');
  // Loaded only now, while the device's child is already at work.
  const starting = import('../../server/start.js').then(({ startServer }) =>
    startServer({
      database: directory ? { directory: join(directory, 'database') } : 'memory',
      port: flags.port,
      adminToken,
    }),
  );
  const { engine, watchdogSeconds } = planFor(device, {}, flags.data);
  const log = sentenceLog('warn', console.error);
  const measureAfter = Promise.allSettled([starting]);
  const running = new RunningDevice({
    device,
    engine,
    watchdogSeconds,
    intervals: INTERVALS_HERE,
    log,
    measureAfter,
    kinds: [kind],
  });
  // It is tested while the server starts. `validateRange` reports a failure.
  running.measure().catch(() => {});
  const stopping = new AbortController();
  const { signal } = stopping;
  onStopSignal(() => {
    stopping.abort();
    void running.stop();
  });
  const server = await starting.catch(async (error: unknown) => {
    await running.stop();
    throw error;
  });
  try {
    if (directory) markLocalRun(directory, device);
    console.error(`Dashboard: ${server.url}/`);
    const admin = new Client(server.url, adminToken, 'admin token');
    const result = await validateRange({ admin, device, running, log, kind, start, count, directory });
    if (!result) {
      const next = directory ? 'The same command goes on from here.' : 'With --data DIR, a run can be resumed.';
      throw new Failure(`Stopped before the range was validated. ${next}`);
    }
    const { tally, ...figures } = result;
    if (flags.json) printJson({ ...tally, ...figures, device: device.name });
    else printResult(result, device);
    if (!flags.keepOpen || signal.aborted) return;
    console.error(`The dashboard stays at ${server.url}/ until Ctrl-C. Its admin token is ${adminToken}`);
    await once(signal, 'abort');
  } finally {
    await running.stop();
    await server.close();
  }
}

export function define(command: Command): void {
  addKindFlags(command, (kind) => `run a ${kind} campaign`)
    .description('Runs a database, a server and two hosts on this machine, until a range is validated and audited.')
    .option('--start <n>', `the first number (default: ${USUAL_STARTS})`)
    .option('--count <n>', "how many numbers (default: about 20 seconds' worth)")
    .addOption(deviceOption())
    .option('--port <port>', "the server's port (default: any free one)", wholeNumber(0, 65_535), 0)
    .option('--data <dir>', 'keep the run here, and resume it (default: keep nothing)')
    .option('--keep-open', 'leave the dashboard up afterwards')
    .addOption(jsonOption())
    .action(local);
}
