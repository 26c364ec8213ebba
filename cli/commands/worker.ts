import type { Command } from 'commander';
import { Client } from '../../client/client.js';
import { type Failure, InputError } from '../../core/failure.js';
import { quoted } from '../../core/numbers.js';
import { chooseDevices, listDevices } from '../../engine/devices.js';
import type { Device } from '../../engine/engine.js';
import type { Log } from '../../worker/log.js';
import { DataDirectory } from '../../worker/storage/data-directory.js';
import { type DevicePlan, Worker } from '../../worker/worker.js';
import { dataOption } from '../options.js';
import { onStopSignal } from '../stop-signals.js';
import { configOption, configPath, nearMisses, readConfig } from '../worker/config-file.js';
import { type Display, openDisplay } from '../worker/display.js';
import { addSettingFlags, type Config, givenSettings, plansFor, type Settings, selects } from '../worker/settings.js';

/** A connection that is still being made cannot be aborted, and would hold the process for seconds. */
const EXIT_MS = 200;

type Flags = {
  data: string;
  config?: string;
  maxRuntime?: number;
  exitWhenIdle?: boolean;
  verbose?: boolean;
};

function readSeconds(text: string): number {
  if (/^\d+(\.\d+)?$/.test(text) && Number(text) > 0) return Number(text);
  throw new InputError(`--max-runtime is ${quoted(text)}, but must be a number of seconds above 0.`);
}

async function loadConfig(flags: Flags, log: Log): Promise<Config | undefined> {
  const path = configPath(flags);
  const config = await readConfig(path);
  for (const miss of await nearMisses(path))
    log.warn({ path: miss }, `${miss} is not read: the config file is ${path}.`);
  if (config) log.info({ path }, `Read the config file ${path}.`);
  else if (flags.config) throw new InputError(`The config file ${path} does not exist.`);
  return config;
}

function accountOf(file: Settings, given: Settings): Client {
  const { server, key } = { ...file, ...given };
  if (!server) throw new InputError('No server is set: run "collatz join URL" once, or give --server and --key.');
  // A key is never sent to another server than the one that it is remembered for.
  if (!key || (!given.key && file.server && file.server !== server)) {
    throw new InputError(`No key is set for ${server}: run "collatz join ${server}" once, or give --key.`);
  }
  return new Client(server, key);
}

function choosePlans(all: Device[], config: Config, given: Settings, flags: Flags, log: Log): DevicePlan[] {
  const { devices, notice } = chooseDevices(all, given.device ?? config.settings.device ?? 'auto');
  if (notice) log.warn({}, notice);
  for (const { selector } of config.devices) {
    if (devices.some((device) => selects(selector, device))) continue;
    log.warn({}, `[devices.${quoted(selector)}] in the config file is about none of the devices in use.`);
  }
  const { data, maxRuntime = Number.POSITIVE_INFINITY } = flags;
  const plans = plansFor(devices, config, given, data);
  return plans.map((plan) => ({ ...plan, bufferSeconds: Math.min(plan.bufferSeconds, maxRuntime) }));
}

async function work(flags: Flags, { log, follow }: Display): Promise<void> {
  const given = givenSettings(flags, process.env);
  const found = await loadConfig(flags, log);
  const config = found ?? { settings: {}, devices: [] };
  const account = accountOf(config.settings, given);
  const directory = new DataDirectory(flags.data);
  const { exitWhenIdle, maxRuntime } = flags;
  const handBack = given['hand-back'] ?? config.settings['hand-back'];
  const worker = new Worker({ account, directory, log, exitWhenIdle, handBack });
  await worker.checkAccount();
  const allDevices = await listDevices();
  const plans = choosePlans(allDevices, config, given, flags, log);

  let lost: Failure | undefined;
  const unlock = await directory.lock((failure) => {
    lost = failure;
    worker.stop();
  });
  const stop = (cause: string): void => {
    log.info({}, `Stopping (${cause}).`);
    worker.stop();
  };
  onStopSignal(stop);
  // One long timer would overflow after 25 days.
  const clock = setInterval(() => {
    if (maxRuntime === undefined || process.uptime() < maxRuntime) return;
    clearInterval(clock);
    stop('--max-runtime');
  }, 250);
  if (!found) log.info({}, `No config file was read: there is none at ${configPath(flags)}.`);
  log.info({ server: account.server }, `Working for ${account.server}.`);
  follow(() => worker.status);
  try {
    await worker.run(plans, allDevices);
  } finally {
    clearInterval(clock);
    await unlock();
  }
  if (lost) throw lost;
  const kept = worker.status.devices.reduce((sum, { queued, unreported }) => sum + queued + unreported, 0);
  log.info({ kept }, kept > 0 ? `Stopped. Tasks kept for the next start: ${kept}.` : 'Stopped, with no task held.');
}

export function define(command: Command): void {
  command.description(
    'Computes for a server, on every GPU. Each option down to --hand-back is also a key of the config file, and a variable such as COLLATZ_SERVER.',
  );
  addSettingFlags(command);
  command
    .addOption(configOption())
    .addOption(dataOption())
    .option('--max-runtime <seconds>', 'stop after so long', readSeconds)
    .option('--exit-when-idle', 'stop when nothing is held and the server has no work')
    .option('--verbose', 'also log each task, and the status each second')
    .action(async (flags: Flags) => {
      const display = openDisplay(flags.verbose ?? false);
      try {
        await work(flags, display);
      } finally {
        display.close();
        setTimeout(() => process.exit(), EXIT_MS).unref();
      }
    });
}
