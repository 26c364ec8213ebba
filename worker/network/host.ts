// One host as the server sees it: it keeps its queue filled and its results sent, while the runner computes.

import type { Client } from '../../client/client.js';
import { RequestError } from '../../client/request-error.js';
import { printable } from '../../core/printable.js';
import type { HostRequest, SizeChoice } from '../../core/protocol/work.js';
import { VERSION } from '../../core/version.js';
import { elapsed } from '../bell.js';
import type { Runner } from '../device/runner.js';
import { differMuch, type Speeds } from '../device/speeds.js';
import { type Log, messageOf } from '../log.js';
import { askedPause, type Stock, tasksWanted } from '../pacing.js';
import type { HostFolder } from '../storage/host-folder.js';
import type { Task } from '../tasks/task.js';
import { Queue } from '../tasks/task-queue.js';
import { Connection, type Lease } from './connection.js';

const REPORTS_AT_ONCE = 8;
const DEFAULT_RETRY_SECONDS = 60;

/** What a host is to do. */
export interface Post {
  deviceId: string;
  name: string;
  size: SizeChoice;
  bufferSeconds: number;
}

const oneLine = (text: string): string => [...printable(text)].slice(0, 100).join('');

export class Host {
  readonly queue: Queue;
  readonly connection: Connection;
  /** The last lease, if it was empty: why, how many tasks were held then, and when to ask again. */
  refusal: { reason?: string; message: string; holding: number; until: number } | undefined;
  private readonly log: Log;
  private lastLease: Stock['lastLease'];
  private nextHeartbeat = 0;
  /** The server's clock less `elapsed`, in seconds. */
  private clockOffset: number | undefined;
  private announced: { speeds: Speeds; at: number } | undefined;
  private advice: string | undefined;
  private stopping = false;

  /** Without a `post`, it is the host of a device that is no longer used: it only sees its tasks to their end. */
  constructor(
    account: Client,
    private readonly runner: Runner,
    private readonly folder: HostFolder | undefined,
    readonly post?: Post,
  ) {
    this.log = runner.options.log;
    this.queue = new Queue(folder, runner.bell, this.log);
    this.connection = new Connection(account, runner.options.timing, this.log);
  }

  /** Nothing held, nothing unreported, and an empty lease since. */
  get idle(): boolean {
    return this.queue.ids.length === 0 && (!this.post || this.refusal?.holding === 0);
  }

  async load(): Promise<void> {
    await this.queue.load();
    const registration = await this.folder?.readRegistration();
    if (registration) this.connection.introduce(registration);
    if (registration || this.post) this.runner.serve(this.queue);
  }

  /** Runs until `stop`, and throws if the server will have no more of this host. */
  async run(handBack: boolean): Promise<void> {
    const leasing = this.keepLeasing().finally(() => {
      // Only now has the last lease arrived.
      if (handBack || this.runner.distrusted) this.queue.handBack();
    });
    const ends = [leasing, this.keepReporting()].map((loop) => loop.finally(() => this.stop()));
    for (const end of await Promise.allSettled(ends)) if (end.status === 'rejected') throw end.reason;
    while (await this.reportSome());
  }

  /** Results are still sent, until the connection is closed. */
  stop(): void {
    this.stopping = true;
    this.runner.bell.ring();
  }

  private async keepLeasing(): Promise<void> {
    while (!this.stopping) {
      this.dropExpired();
      const { speeds } = this.runner;
      if (speeds && this.post && this.isNews(speeds)) await this.announce(this.post, speeds);
      const more = this.connection.pauseSeconds > 0 ? undefined : this.nextRequest();
      if (more === undefined) await this.wait();
      else await this.lease(more);
      if (more !== undefined || this.connection.trouble) this.queue.confirmed = true;
      if (more !== undefined) this.runner.bell.ring();
    }
  }

  private wait(): Promise<void> {
    const { firstPause } = this.runner.options.timing;
    return this.runner.bell.wait(Math.min(this.connection.pauseSeconds || firstPause, firstPause));
  }

  /** The server sets sizes and deadlines by the speeds that it was told. */
  private isNews(speeds: Speeds): boolean {
    const { announced } = this;
    return (
      !announced ||
      (elapsed() > announced.at + this.runner.options.timing.announce && differMuch(speeds, announced.speeds))
    );
  }

  private async announce({ deviceId, name }: Post, speeds: Speeds): Promise<void> {
    const { device } = this.runner.options;
    const registration: HostRequest = {
      deviceId,
      name: oneLine(name),
      appVersion: VERSION,
      device: { vendor: oneLine(device.vendor), name: oneLine(device.name), driver: oneLine(device.driver) },
      numbersPerSecond: speeds.usual,
      directNumbersPerSecond: speeds.direct,
    };
    this.announced = { speeds, at: elapsed() };
    this.connection.introduce(registration);
    await this.folder?.writeRegistration(registration).catch((error: unknown) => {
      this.log.warn({}, `Cannot save the host's registration (${messageOf(error)}).`);
    });
  }

  /** How many more tasks to ask for now: 0 only asks what is cancelled, and nothing means not to ask. */
  private nextRequest(): number | undefined {
    const { queue, post, refusal } = this;
    const { speeds, state } = this.runner;
    if (!speeds || state !== 'ready' || !this.connection.introduced) return undefined;
    const holding = queue.ids.length;
    const { unfinished } = queue;
    // Reports can lift a refusal (a probation, a lead), so it stands only while most of what was held still is.
    const refused = refusal && elapsed() < refusal.until && holding >= refusal.holding / 2;
    const heldSeconds = unfinished.reduce((sum, task) => sum + this.secondsFor(task, speeds), 0);
    const stock = post && { holding, heldSeconds, bufferSeconds: post.bufferSeconds, lastLease: this.lastLease };
    const more = stock && !refused ? tasksWanted(stock) : 0;
    return more > 0 || (unfinished.length > 0 && elapsed() >= this.nextHeartbeat) ? more : undefined;
  }

  private secondsFor(task: Task, speeds: Speeds): number {
    return this.queue.numbersLeft(task) / (task.assignment.check ? speeds.direct : speeds.usual);
  }

  private async lease(more: number): Promise<void> {
    const holding = this.queue.ids;
    const max = more > 0 ? holding.length + more : 1;
    try {
      const reply = await this.connection.lease({ size: this.post?.size ?? 'mini', max, holding });
      this.accept(reply, more, holding.length);
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      this.connection.failed(error);
    }
  }

  private accept(reply: Lease, asked: number, holding: number): void {
    const { queue, runner } = this;
    const { timing } = runner.options;
    this.clockOffset = Date.parse(reply.now) / 1000 - elapsed();
    this.nextHeartbeat = elapsed() + timing.heartbeat;
    for (const id of reply.cancel) queue.abandon(id);
    const added = reply.tasks.flatMap((assignment) => queue.add(assignment) ?? []);
    const { speeds } = runner;
    if (!this.post) for (const task of added) queue.finish(task);
    else if (speeds && added.length > 0) {
      const longestSeconds = Math.max(...added.map((task) => this.secondsFor(task, speeds)));
      this.lastLease = { tasks: added.length, longestSeconds };
      this.refusal = undefined;
      if (reply.message && reply.message !== this.advice) this.log.info({}, printable(reply.message));
      this.advice = reply.message ?? this.advice;
    } else if (asked > 0) {
      const message = printable(reply.message ?? reply.reason ?? 'The server has no work.');
      const until = elapsed() + askedPause(reply.retryAfterSeconds ?? DEFAULT_RETRY_SECONDS, Math.random(), timing);
      if (holding === 0 && (this.refusal?.holding !== 0 || this.refusal.reason !== reply.reason)) {
        this.log.info({ reason: reply.reason }, message);
      }
      // The machine may have been busy when it was measured, and with no task nothing else would tell.
      if (reply.reason === 'too-slow') runner.speedsInDoubt = true;
      this.refusal = { reason: reply.reason, message, holding, until };
    }
    this.dropExpired();
  }

  private dropExpired(): void {
    if (this.clockOffset === undefined) return;
    const serverTime = (this.clockOffset + elapsed()) * 1000;
    for (const task of this.queue.unfinished) {
      if (this.queue.dueOf(task) < serverTime) this.queue.abandon(task.assignment.id);
    }
    this.runner.review();
  }

  private async keepReporting(): Promise<void> {
    while (!this.stopping) {
      const sent = this.connection.pauseSeconds === 0 && (await this.reportSome());
      if (!sent && !this.stopping) await this.wait();
    }
  }

  /** Says whether the server took any. */
  private async reportSome(): Promise<boolean> {
    const tasks = this.connection.introduced ? this.queue.unreported.slice(0, REPORTS_AT_ONCE) : [];
    return (await Promise.all(tasks.map((task) => this.report(task)))).includes(true);
  }

  private async report(task: Task): Promise<boolean> {
    const { id } = task.assignment;
    try {
      const state = await this.connection.report(id, task.result ?? { segments: [] });
      if (state !== 'invalid') this.log.debug({ task: id, state }, `Task ${id} is reported, and ${state}.`);
      else this.log.warn({ task: id, state }, `The server found task ${id} invalid: is the device overclocked or hot?`);
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      if (error.transient) {
        this.queue.postpone(task);
        this.connection.failed(error);
        return false;
      }
      this.log.warn({ task: id }, `The server will not take the result of task ${id}. ${error.message}`);
    }
    this.queue.remove(task);
    return true;
  }
}
