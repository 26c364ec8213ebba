// The owner of one device's engine. It opens, tests and measures it, restarts it after a hang or a crash, and closes
// it for a pause. It knows nothing of queues or servers.
import { Failure } from '../../core/failure.js';
import { selfTest } from '../../engine/calibrate/known-answers.js';
import { deviceLabel } from '../../engine/devices.js';
import type { Device, Engine, EngineOptions, Usage } from '../../engine/engine.js';
import { type ChildEngine, openEngine } from '../../engine/process/child-engine.js';
import type { DeviceContext } from '../device-context.js';
import { backOff } from '../intervals.js';
import { messageOf } from '../log.js';
import { type Assignment, kindIn } from '../tasks/task.js';
import { measureSpeeds, revised, type Speeds } from './speeds.js';
import { buildingSeconds, DeviceFault, watched } from './watchdog.js';

/** A device that has never worked is given up after so many hangs or crashes. */
const FAULTS_AT_START = 3;
/** A slow device may only look hung, so each fault doubles the watchdog's patience, up to so many times. */
const MOST_DOUBLINGS = 3;

export interface SupervisorOptions {
  device: Device;
  engine: EngineOptions;
  watchdogSeconds: number;
  /** The speeds are measured only after this, for a caller that keeps the thread busy at first. */
  measureAfter?: Promise<unknown>;
  /** Spares a device that will only get full tasks the building and testing of the sieve. */
  fullOnly?: boolean;
  open?: typeof openEngine;
}

export type DeviceState = 'stopped' | 'paused' | 'ready' | 'recovering' | 'testing';

/** A hang or a crash, and how many there have been with no progress between them. */
export interface Setback {
  message: string;
  inARow: number;
}

export class DeviceSupervisor {
  private engine: Engine | undefined;
  private child: Pick<ChildEngine, 'slowTo'> | undefined;
  private pacePercent = 100;
  private opening: AbortController | undefined;
  private measured: Speeds | undefined;
  private speedsInDoubt = false;
  private tested = false;
  private takesSieved = false;
  private answeredWrongly = false;
  /** Whether a pause or a stop has closed the engine, so that what then breaks is no fault. */
  private interrupted = false;
  private paused = false;
  private stopped = false;
  private faults = 0;
  private notBefore = 0;

  constructor(
    private readonly options: SupervisorOptions,
    private readonly context: DeviceContext,
  ) {}

  get device(): Device {
    return this.options.device;
  }

  get state(): DeviceState {
    if (this.stopped) return 'stopped';
    if (this.paused) return 'paused';
    if (this.tested) return 'ready';
    return this.faults > 0 ? 'recovering' : 'testing';
  }

  /** Known once the device has first passed its self-test. */
  get speeds(): Speeds | undefined {
    return this.measured;
  }

  /** Whether it gave a wrong answer, so that nothing more of it is believed. */
  get distrusted(): boolean {
    return this.answeredWrongly;
  }

  /** A pause ends the child, which gives the device's memory back. */
  setPaused(paused: boolean): void {
    if (paused === this.paused) return;
    this.paused = paused;
    this.interrupt();
  }

  slowTo(percent: number): void {
    if (percent !== this.pacePercent) this.child?.slowTo(percent);
    this.pacePercent = percent;
  }

  stop(): void {
    this.stopped = true;
    this.interrupt();
  }

  /** Has the speeds measured again when there is nothing to do. */
  doubtSpeeds(): void {
    this.speedsInDoubt = true;
  }

  noteProgress(): void {
    this.faults = 0;
  }

  /** Revises the speeds by how long `numbers` of a task took. */
  noteSpeed(assignment: Assignment, numbers: number, seconds: number): void {
    const kind = kindIn(assignment);
    const known = this.measured?.[kind];
    if (known) this.measured &&= { ...this.measured, [kind]: revised(known, assignment.check, numbers, seconds) };
  }

  /** Ask only between scans: an engine takes one request at a time. */
  async usage(): Promise<Usage | undefined> {
    return this.engine?.usage().catch(() => undefined);
  }

  /**
   * Runs `work` if there is a tested engine, and else takes one step towards having one. It throws if the device
   * cannot be used: an error of `work` that is no hang or crash counts as a wrong answer.
   */
  async attempt(work: (engine: Engine) => Promise<void>): Promise<Setback | undefined> {
    const { clock, changes, intervals } = this.context;
    if (!this.tested) await this.closeEngine();
    try {
      if (this.stopped) return undefined;
      if (this.paused || clock.now() < this.notBefore) await changes.wait(intervals.firstPause);
      else await (this.engine ? work(this.engine) : this.prepare());
    } catch (error) {
      if (!this.interrupted) return this.recover(error);
    }
    return undefined;
  }

  /** What to do in place of a task, when there is none. */
  async idle(engine: Engine): Promise<void> {
    if (!this.speedsInDoubt) return this.context.changes.wait();
    this.speedsInDoubt = false;
    this.measured = await measureSpeeds(engine, this.takesSieved);
  }

  async close(): Promise<void> {
    this.stop();
    await this.closeEngine();
  }

  private interrupt(): void {
    if (this.paused || this.stopped) {
      this.tested = false;
      this.interrupted = true;
      this.opening?.abort();
      // Closing, unlike a signal, also ends the scan of a frozen child.
      void this.engine?.close();
    }
    this.context.changes.notify();
  }

  private async closeEngine(): Promise<void> {
    const { engine } = this;
    this.engine = undefined;
    await engine?.close();
  }

  /** How long the device may be silent. */
  private patience(): number {
    const { watchdogSeconds, engine } = this.options;
    const share = ((engine.throttle ?? 100) / 100) * (this.pacePercent / 100);
    return (watchdogSeconds * 2 ** Math.min(this.faults, MOST_DOUBLINGS)) / share;
  }

  private async open(opening: AbortController): Promise<Engine> {
    const { device, engine: engineOptions, open = openEngine } = this.options;
    const { clock, log } = this.context;
    const limit = buildingSeconds(this.patience());
    const cancel = clock.after(limit, () => opening.abort(new Failure(`It did not start in ${Math.round(limit)} s.`)));
    const child = await open(
      device,
      { ...engineOptions, onPathLost: (message) => log.warn({}, message) },
      opening.signal,
    )
      .catch((error: unknown) => Promise.reject(new DeviceFault(messageOf(error))))
      .finally(cancel);
    log.debug({ child: child.pid }, `Its child is process ${child.pid}.`);
    this.child = child;
    if (this.pacePercent < 100) child.slowTo(this.pacePercent);
    return watched(child, () => this.patience(), clock);
  }

  /** A driver that cannot build the sieved count still does the full one. */
  private async testSieved(engine: Engine): Promise<boolean> {
    try {
      await selfTest(engine, 'sieved');
      return true;
    } catch (error) {
      if (engine.paths.sieved.length > 0) throw error;
      this.context.log.warn({}, `It takes no sieved task. ${messageOf(error)}`);
      return false;
    }
  }

  private async prepare(): Promise<void> {
    const opening = new AbortController();
    this.opening = opening;
    this.interrupted = false;
    this.engine = await this.open(opening);
    opening.signal.throwIfAborted();
    await selfTest(this.engine, 'full');
    this.takesSieved = !this.options.fullOnly && (await this.testSieved(this.engine));
    if (!this.measured || this.takesSieved !== Boolean(this.measured.sieved)) {
      await this.options.measureAfter;
      this.measured = await measureSpeeds(this.engine, this.takesSieved);
      this.faults = 0;
    }
    opening.signal.throwIfAborted();
    this.tested = true;
    this.context.log.info({ driver: this.device.driver, speeds: this.measured }, 'Passed the self-test.');
    this.context.changes.notify();
  }

  private recover(error: unknown): Setback {
    const { clock, intervals, log } = this.context;
    const device = `${deviceLabel(this.device)} (driver ${this.device.driver})`;
    if (!(error instanceof DeviceFault)) {
      this.answeredWrongly = true;
      const what = this.tested ? 'A wrong answer came from' : 'The self-test failed on';
      throw new Failure(
        `${what} ${device}, so it takes no work: update the driver, and undo any overclocking. ${messageOf(error)}`,
      );
    }
    this.tested = false;
    this.faults++;
    // A setting or a driver can be mended, so a device that only fails to start is not distrusted, and keeps its tasks.
    if (!this.measured && this.faults >= FAULTS_AT_START) throw new Failure(`Cannot start ${device}. ${error.message}`);
    this.notBefore = clock.now() + backOff(this.faults, Math.random(), intervals);
    log.warn({ faults: this.faults }, `${error.message} It is restarted, and goes on from where it was.`);
    return { message: error.message, inARow: this.faults };
  }
}
