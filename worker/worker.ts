// A volunteer's worker: each chosen device as a host of one server, on one data directory.
import { setMaxListeners } from 'node:events';
import { z } from 'zod';
import type { Client } from '../client/client.js';
import { RequestError } from '../client/request-error.js';
import { Failure } from '../core/failure.js';
import { printable } from '../core/printable.js';
import type { Device, EngineOptions } from '../engine/engine.js';
import { deviceIdOf } from './device/device-id.js';
import { Runner, type RunnerOptions } from './device/runner.js';
import { type Log, messageOf, withFields } from './log.js';
import { Host, type Post } from './network/host.js';
import { TIMING, type Timing } from './pacing.js';
import { runDevice } from './run-device.js';
import { type DeviceStatus, statusOf } from './status.js';
import type { DataDirectory } from './storage/data-directory.js';
import { HostFolder } from './storage/host-folder.js';

const LOOK_MS = 500;
const CREDIT_MS = 60_000;
const KNOWN_SERVER_SECONDS = 5;

const creditReply = z.object({ credit: z.number(), pendingCredit: z.number() });

export interface DevicePlan extends Omit<Post, 'deviceId'> {
  device: Device;
  engine: EngineOptions;
  watchdogSeconds: number;
}

export interface WorkerOptions {
  /** Carries the user's key. */
  account: Client;
  directory: DataDirectory;
  log: Log;
  exitWhenIdle?: boolean;
  handBack?: boolean;
  timing?: Partial<Timing>;
  open?: RunnerOptions['open'];
}

export interface WorkerStatus {
  devices: DeviceStatus[];
  /** The user's, over all their machines. */
  credit?: z.infer<typeof creditReply>;
}

interface Seat {
  label: string;
  runner: Runner;
  hosts: Host[];
}

export class Worker {
  private readonly seats: Seat[] = [];
  private readonly stopping = new AbortController();
  private credit: WorkerStatus['credit'];

  constructor(private readonly options: WorkerOptions) {
    setMaxListeners(0, this.stopping.signal);
  }

  get status(): WorkerStatus {
    return { devices: this.seats.map((seat) => statusOf(seat.label, seat.runner, seat.hosts)), credit: this.credit };
  }

  stop(): void {
    this.stopping.abort();
  }

  /**
   * Runs until `stop`, or until idle if so told. One device that fails is logged; if all do, it throws. The caller
   * holds the directory's lock. A device with no id of its own is known by its place among `allDevices`.
   */
  async run(plans: readonly DevicePlan[], allDevices: readonly Device[]): Promise<void> {
    await this.seatDevices(plans, allDevices);
    this.look();
    const timers = [setInterval(() => this.look(), LOOK_MS), setInterval(() => this.readCredit(), CREDIT_MS)];
    const ending = { signal: this.stopping.signal, handBack: this.options.handBack ?? false };
    let working = this.seats.length;
    try {
      await Promise.all(
        this.seats.map(({ runner, hosts }) =>
          runDevice(runner, runner.run(), hosts, ending).catch((error: unknown) => {
            if (--working === 0) throw error;
            runner.options.log.error(error instanceof Failure ? {} : { err: error }, messageOf(error));
          }),
        ),
      );
    } finally {
      for (const timer of timers) clearInterval(timer);
      this.stop();
    }
  }

  /** A server that has never answered is more likely mistyped than away. For a known one the worker waits. */
  async checkAccount(): Promise<void> {
    const { account, directory } = this.options;
    const known = (await directory.hostFolders(account.server)).length > 0;
    try {
      const options = { timeoutSeconds: known ? KNOWN_SERVER_SECONDS : undefined };
      this.credit = await account.request('GET', '/v1/me', creditReply, options);
    } catch (error) {
      const away = error instanceof RequestError && error.transient && (known || error.status !== undefined);
      if (!away) throw error;
    }
  }

  private async seatDevices(plans: readonly DevicePlan[], allDevices: readonly Device[]): Promise<void> {
    const { account, directory, open } = this.options;
    const timing = { ...TIMING, ...this.options.timing };
    const directoryId = await directory.id(this.options.log);
    const unused = new Set(await directory.hostFolders(account.server));
    for (const { device, engine, watchdogSeconds, ...post } of plans) {
      const label = printable(`[${device.index}] ${device.kind === 'threads' ? 'CPU engine' : device.name}`);
      const log = withFields(this.options.log, { device: label });
      const runner = new Runner({ device, engine, watchdogSeconds, timing, log, open });
      const deviceId = deviceIdOf(device, allDevices, directoryId);
      const folder = new HostFolder(directory.hostFolder(account.server, deviceId), log);
      unused.delete(folder.path);
      const host = new Host(account, runner, folder, { ...post, deviceId });
      await host.load();
      this.seats.push({ label, runner, hosts: [host] });
    }
    // A change of device throws no work away: the best one finishes what the others left, in their name.
    const [best] = this.seats;
    if (!best) return;
    for (const path of unused) {
      const { log } = best.runner.options;
      const host = new Host(account, best.runner, new HostFolder(path, log));
      await host.load();
      if (host.idle || !host.connection.introduced) continue;
      log.info({ tasks: host.queue.ids }, 'It takes over the tasks of a device that is no longer used.');
      best.hosts.push(host);
    }
  }

  private look(): void {
    const { paused } = this.options.directory;
    for (const { runner } of this.seats) runner.setPaused(paused);
    const idle = ({ runner, hosts }: Seat): boolean => runner.state === 'stopped' || hosts.every((host) => host.idle);
    if (this.options.exitWhenIdle && this.seats.every(idle)) this.stop();
  }

  private async readCredit(): Promise<void> {
    // The hosts report a network's faults, and keep the pauses that the server asks for.
    if (this.seats.some(({ hosts }) => hosts[0]?.connection.trouble)) return;
    const { signal } = this.stopping;
    this.credit = await this.options.account.request('GET', '/v1/me', creditReply, { signal }).catch(() => this.credit);
  }
}
