// A volunteer's worker: each chosen device as a host of one server, on one data directory.
import { z } from 'zod';
import type { Client } from '../client/client.js';
import { RequestError } from '../client/request-error.js';
import { Failure } from '../core/failure.js';
import { printable } from '../core/printable.js';
import type { Device } from '../engine/engine.js';
import { every, systemClock } from './clock.js';
import { deviceIdOf } from './device/device-id.js';
import type { SupervisorOptions } from './device/supervisor.js';
import { type Log, messageOf, withFields } from './log.js';
import type { HostPlan } from './network/host.js';
import { type Activity, RunningDevice, type RunningDeviceOptions } from './running-device.js';
import type { DataDirectory } from './storage/data-directory.js';
import { HostFolder } from './storage/host-folder.js';

const LOOK_SECONDS = 0.5;
const CREDIT_SECONDS = 60;
const KNOWN_SERVER_SECONDS = 5;

const creditReply = z.object({ credit: z.number(), pendingCredit: z.number() });

export type DevicePlan = Omit<HostPlan, 'deviceId'> & Pick<SupervisorOptions, 'device' | 'engine' | 'watchdogSeconds'>;

export interface WorkerOptions extends Pick<RunningDeviceOptions, 'log' | 'clock' | 'intervals' | 'open'> {
  /** Carries the user's key. */
  account: Client;
  directory: DataDirectory;
  exitWhenIdle?: boolean;
  handBack?: boolean;
}

export interface DeviceStatus extends Activity {
  device: string;
}

export interface WorkerStatus {
  devices: DeviceStatus[];
  /** The user's, over all their machines. */
  credit?: z.infer<typeof creditReply>;
}

export class Worker {
  private readonly devices: { label: string; log: Log; running: RunningDevice }[] = [];
  private readonly stopping = new AbortController();
  private credit: WorkerStatus['credit'];
  private readonly notices = new Set<string>();

  constructor(private readonly options: WorkerOptions) {}

  get status(): WorkerStatus {
    const devices = this.devices.map(({ label, running }) => ({ device: label, ...running.activity }));
    return { devices, credit: this.credit };
  }

  stop(): void {
    this.stopping.abort();
    for (const { running } of this.devices) void running.stop({ handBack: this.options.handBack });
  }

  /**
   * Runs until `stop`, or until idle if so told. One device that fails is logged; if all do, it throws. The caller
   * holds the directory's lock. A device with no id of its own is known by its place among `allDevices`.
   */
  async run(plans: readonly DevicePlan[], allDevices: readonly Device[]): Promise<void> {
    const { clock = systemClock } = this.options;
    await this.addDevices(plans, allDevices);
    this.look();
    const timers = [
      every(clock, LOOK_SECONDS, () => this.look()),
      every(clock, CREDIT_SECONDS, () => this.readCredit()),
    ];
    let working = this.devices.length;
    try {
      await Promise.all(
        this.devices.map(({ running, log }) =>
          running.run().catch((error: unknown) => {
            if (--working === 0) throw error;
            log.error(error instanceof Failure ? {} : { err: error }, messageOf(error));
          }),
        ),
      );
    } finally {
      for (const cancel of timers) cancel();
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

  private async addDevices(plans: readonly DevicePlan[], allDevices: readonly Device[]): Promise<void> {
    const { account, directory, clock, intervals, open } = this.options;
    const directoryId = await directory.id(this.options.log);
    const unused = new Set(await directory.hostFolders(account.server));
    for (const { device, engine, watchdogSeconds, ...plan } of plans) {
      const label = printable(`[${device.index}] ${device.kind === 'threads' ? 'CPU engine' : device.name}`);
      const log = withFields(this.options.log, { device: label });
      const running = new RunningDevice({ device, engine, watchdogSeconds, log, clock, intervals, open });
      const deviceId = deviceIdOf(device, allDevices, directoryId);
      const folder = new HostFolder(directory.hostFolder(account.server, deviceId), log);
      unused.delete(folder.path);
      await running.addHost({ account, folder, plan: { ...plan, deviceId }, onNotice: (text) => this.showOnce(text) });
      this.devices.push({ label, log, running });
    }
    // A change of device throws no work away: the best one finishes what the others left, in their name.
    const [best] = this.devices;
    for (const path of unused) await best?.running.addHost({ account, folder: new HostFolder(path, best.log) });
  }

  private showOnce(notice: string): void {
    if (!this.notices.has(notice)) this.options.log.info({}, `Notice from the project: ${printable(notice)}`);
    this.notices.add(notice);
  }

  private look(): void {
    const { directory, exitWhenIdle } = this.options;
    const { paused } = directory;
    for (const { running } of this.devices) running.setPaused(paused);
    if (this.stopping.signal.aborted || (exitWhenIdle && this.devices.every(({ running }) => running.idle)))
      this.stop();
  }

  private async readCredit(): Promise<void> {
    // The hosts report a network's faults, and keep the pauses that the server asks for.
    if (this.devices.some(({ running }) => running.offline)) return;
    const { signal } = this.stopping;
    this.credit = await this.options.account.request('GET', '/v1/me', creditReply, { signal }).catch(() => this.credit);
  }
}
