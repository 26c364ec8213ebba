// The owner of one device: it keeps a tested engine alive, and feeds it one task after another.
import { Failure } from '../../core/failure.js';
import { countOf } from '../../core/range.js';
import { StepLimitError } from '../../core/reference.js';
import { selfTest } from '../../engine/calibrate/known-answers.js';
import { deviceLabel } from '../../engine/devices.js';
import type { Device, Engine, EngineOptions } from '../../engine/engine.js';
import { openEngine } from '../../engine/process/device-process.js';
import { Bell, elapsed } from '../bell.js';
import { type Log, messageOf } from '../log.js';
import { backOff, type Timing } from '../pacing.js';
import { remainingRanges, type Task } from '../tasks/task.js';
import type { Queue } from '../tasks/task-queue.js';
import { Speedometer } from './speedometer.js';
import { measureSpeeds, revised, type Speeds } from './speeds.js';
import { checkClaim, checkSample } from './spot-check.js';
import { DeviceFault, watched } from './watchdog.js';

/** So many hangs or crashes with no progress between them fail a task. */
const FAULTS_PER_TASK = 3;
/** Building the programs on a cold cache takes far longer than any batch. */
const OPENING_PATIENCE = 5;
const LEAST_OPENING_SECONDS = 120;
const MAX_MESSAGE_LENGTH = 1000;

export interface RunnerOptions {
  device: Device;
  engine: EngineOptions;
  watchdogSeconds: number;
  timing: Timing;
  log: Log;
  /** The speeds are measured only after this, for a caller that keeps the thread busy at first. */
  calm?: Promise<unknown>;
  open?: typeof openEngine;
}

interface Job {
  queue: Queue;
  task: Task;
  interrupt: AbortController;
}

export class Runner {
  readonly bell = new Bell();
  readonly speedometer = new Speedometer();
  /** Known once the device has first passed its self-test. */
  speeds: Speeds | undefined;
  job: Job | undefined;
  tasksFinished = 0;
  /** It gave a wrong answer, so its hosts are to hand back what they hold. */
  distrusted = false;
  /** Set it to have the speeds measured again when there is nothing to do. */
  speedsInDoubt = false;
  engine: Engine | undefined;
  private readonly queues: Queue[] = [];
  private tested = false;
  private opening: AbortController | undefined;
  /** Whether a pause or a stop has closed the engine, so that what then breaks is no fault. */
  private interrupted = false;
  private paused = false;
  private stopped = false;
  private faults = 0;
  private notBefore = 0;
  private nextSample = 0;

  constructor(readonly options: RunnerOptions) {}

  get state(): 'stopped' | 'paused' | 'ready' | 'recovering' | 'testing' {
    if (this.stopped) return 'stopped';
    if (this.paused) return 'paused';
    if (this.tested) return 'ready';
    return this.faults > 0 ? 'recovering' : 'testing';
  }

  private get hasMergedPath(): boolean {
    return this.options.device.paths.full.includes('merged');
  }

  serve(queue: Queue): void {
    this.queues.push(queue);
  }

  /** A pause ends the child, which gives the device's memory back. */
  setPaused(paused: boolean): void {
    if (paused === this.paused) return;
    this.paused = paused;
    this.interrupt();
  }

  stop(): void {
    this.stopped = true;
    this.interrupt();
  }

  /** Call it when tasks have left a queue: the device is not to go on with one of those. */
  review(): void {
    if (this.job && !this.job.queue.isUnfinished(this.job.task)) this.job.interrupt.abort();
  }

  /** Runs until `stop`. It throws if the device cannot be used. */
  async run(): Promise<void> {
    try {
      while (!this.stopped) await this.step();
    } catch (error) {
      throw this.giveUp(error);
    } finally {
      this.job = undefined;
      this.stop();
      await this.closeEngine();
    }
  }

  private interrupt(): void {
    if (this.paused || this.stopped) {
      this.tested = false;
      this.interrupted = true;
      this.opening?.abort();
      // Closing, unlike a signal, also ends the scan of a frozen child.
      void this.engine?.close();
    }
    this.bell.ring();
  }

  private async closeEngine(): Promise<void> {
    const { engine } = this;
    this.engine = undefined;
    await engine?.close();
  }

  private async step(): Promise<void> {
    if (!this.tested) await this.closeEngine();
    if (this.stopped) return;
    if (this.paused || elapsed() < this.notBefore) return this.bell.wait(this.options.timing.firstPause);
    try {
      if (!this.engine) return await this.prepare();
      this.job = this.nextJob();
      if (this.job) await this.compute(this.engine, this.job);
      else if (this.speedsInDoubt) {
        this.speedsInDoubt = false;
        this.speeds = await measureSpeeds(this.engine, this.hasMergedPath);
      } else {
        this.speedometer.restart();
        await this.bell.wait();
      }
    } catch (error) {
      if (this.interrupted) this.tested = false;
      else if (error instanceof DeviceFault) this.recover(error);
      else if (error instanceof StepLimitError && this.job) this.reportStart(this.job, error);
      else if (!this.job?.interrupt.signal.aborted) throw error;
    }
    this.job = undefined;
  }

  /** A slow device may only look hung, so each fault doubles the watchdog's patience, up to a point. */
  private patience(): number {
    const { watchdogSeconds, engine } = this.options;
    return (watchdogSeconds * 2 ** Math.min(this.faults, FAULTS_PER_TASK) * 100) / (engine.throttle ?? 100);
  }

  private async prepare(): Promise<void> {
    const { device, engine: engineOptions, log, open = openEngine } = this.options;
    const opening = new AbortController();
    this.opening = opening;
    this.interrupted = false;
    const limit = Math.max(OPENING_PATIENCE * this.patience(), LEAST_OPENING_SECONDS);
    const timer = setTimeout(
      () => opening.abort(new Failure(`It did not start in ${Math.round(limit)} s.`)),
      limit * 1000,
    );
    const child = await open(device, engineOptions, opening.signal)
      .catch((error: unknown) => Promise.reject(new DeviceFault(messageOf(error))))
      .finally(() => clearTimeout(timer));
    this.engine = watched(child, () => this.patience());
    log.debug({ child: child.pid }, `Its child is process ${child.pid}.`);
    opening.signal.throwIfAborted();
    await selfTest(this.engine, this.hasMergedPath);
    if (!this.speeds) {
      await this.options.calm;
      this.speeds = await measureSpeeds(this.engine, this.hasMergedPath);
      this.faults = 0;
    }
    opening.signal.throwIfAborted();
    this.tested = true;
    this.speedometer.restart();
    log.info({ driver: device.driver, speeds: this.speeds }, 'Passed the self-test.');
    this.bell.ring();
  }

  /** Hosts that share the device take turns. */
  private nextJob(): Job | undefined {
    for (const [place, queue] of this.queues.entries()) {
      const [task] = queue.confirmed ? queue.unfinished : [];
      if (!task) continue;
      this.queues.push(...this.queues.splice(place, 1));
      return { queue, task, interrupt: new AbortController() };
    }
    return undefined;
  }

  private async compute(engine: Engine, { queue, task, interrupt }: Job): Promise<void> {
    const ranges = remainingRanges(task);
    const { check } = task.assignment;
    const { signal } = interrupt;
    const began = elapsed();
    this.speedometer.record(0, began);
    if (ranges[0]) {
      for await (const pieces of engine.scan(ranges, { path: check ? 'direct' : undefined, signal })) {
        checkClaim(pieces);
        queue.advance(task, pieces);
        this.speedometer.record(Number(countOf(pieces)), elapsed());
        this.faults = 0;
      }
      this.speeds &&= revised(this.speeds, check, Number(countOf(ranges)), elapsed() - began);
      if (elapsed() >= this.nextSample) {
        await checkSample(engine, ranges[0], { path: check ? 'direct' : 'merged', signal });
        this.nextSample = elapsed() + this.options.timing.sample;
      }
    }
    queue.finish(task);
    this.tasksFinished++;
  }

  private giveUp(error: unknown): Failure {
    const device = `${deviceLabel(this.options.device)} (driver ${this.options.device.driver})`;
    // A setting or a driver can be mended, so a device that only fails to start keeps its tasks.
    if (error instanceof DeviceFault) return new Failure(`Cannot start ${device}. ${error.message}`);
    const what = this.tested ? 'A wrong answer came from' : 'The self-test failed on';
    const message = `${what} ${device}, so it takes no work: update the driver, and undo any overclocking. ${messageOf(error)}`;
    this.job?.queue.disown(this.job.task, { message: message.slice(0, MAX_MESSAGE_LENGTH) });
    this.distrusted = true;
    return new Failure(message);
  }

  private reportStart({ queue, task }: Job, { message, start }: StepLimitError): void {
    this.options.log.error({ task: task.assignment.id, start: String(start) }, `${message} The server is told.`);
    queue.finish(task, { message, start });
  }

  private recover(fault: DeviceFault): void {
    const { log, timing } = this.options;
    this.tested = false;
    this.faults++;
    if (!this.speeds && this.faults >= FAULTS_PER_TASK) throw fault;
    this.notBefore = elapsed() + backOff(this.faults, Math.random(), timing);
    log.warn({ faults: this.faults }, `${fault.message} It is restarted, and goes on from where it was.`);
    if (this.faults % FAULTS_PER_TASK !== 0) return;
    const job = this.job ?? this.nextJob();
    if (!job) return;
    const { id } = job.task.assignment;
    log.error({ task: id }, `Task ${id} is reported as an error, after ${FAULTS_PER_TASK} failures in a row.`);
    job.queue.finish(job.task, { message: fault.message.slice(0, MAX_MESSAGE_LENGTH) });
    // Two failed tasks in a row point to the device. Others can do the rest while it keeps trying.
    if (this.faults > FAULTS_PER_TASK) for (const queue of this.queues) queue.handBack();
  }
}
