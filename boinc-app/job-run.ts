// One run of a job on its device. The worker's supervisor and task loop do the counting, with all their checks.
import { type BoincJob, type JobOutput, SLOT_FILES } from '../core/boinc/job.js';
import { jsonText } from '../core/json.js';
import { KINDS, type Kind } from '../core/tally/kinds.js';
import { VERSION } from '../core/version.js';
import { replaceFile } from '../disk/replace-file.js';
import type { Device } from '../engine/engine.js';
import { openEngine } from '../engine/process/child-engine.js';
import { ChangeSignal } from '../worker/change-signal.js';
import { registeredDevice } from '../worker/device/registered-device.js';
import { type Speeds, speedFor } from '../worker/device/speeds.js';
import { DeviceSupervisor } from '../worker/device/supervisor.js';
import { TaskLoop } from '../worker/device/task-loop.js';
import type { DeviceContext } from '../worker/device-context.js';
import { INTERVALS } from '../worker/intervals.js';
import { messageOf } from '../worker/log.js';
import type { HeldTask } from '../worker/tasks/task.js';
import { TaskQueue } from '../worker/tasks/task-queue.js';
import type { ClientLink } from './client-link.js';
import { JobCheckpoint } from './job-checkpoint.js';
import { postponed, type RunEnd, slotLog } from './slot.js';

/** A client runs its CPU jobs at the lowest priority, where other programs can hold them up for long. */
const WATCHDOG_SECONDS = { card: 120, cpus: 900 };

export interface JobSetting {
  device: Device;
  link: ClientLink;
  /** Holds compiled kernels, for all the project's jobs. */
  dataDirectory: string;
  checkpointSeconds: number;
}

export class JobRun {
  private readonly context: DeviceContext;
  private readonly supervisor: DeviceSupervisor;
  private readonly queue: TaskQueue;
  private readonly checkpoint: JobCheckpoint;
  private tasks: HeldTask[] = [];
  private engine: Awaited<ReturnType<typeof openEngine>> | undefined;
  /** When the device was first ready. */
  private startSeconds: number | undefined;

  constructor(
    private readonly job: BoincJob,
    private readonly setting: JobSetting,
  ) {
    const { device, link, dataDirectory } = setting;
    this.context = { clock: link, intervals: INTERVALS, log: slotLog, changes: new ChangeSignal(link) };
    const open: typeof openEngine = async (...args) => {
      this.engine = await openEngine(...args);
      this.keepPace();
      return this.engine;
    };
    // Every device is tested on the full count.
    const kinds = this.isTest ? KINDS : [...new Set<Kind>(['full', ...job.tasks.map((task) => task.kind)])];
    const watchdogSeconds = WATCHDOG_SECONDS[['cpu', 'threads'].includes(device.kind) ? 'cpus' : 'card'];
    const options = { device, engine: { dataDirectory }, watchdogSeconds, kinds, open };
    this.supervisor = new DeviceSupervisor(options, this.context);
    if (!this.isTest) {
      this.supervisor.speeds.assume(Object.fromEntries(kinds.map((kind) => [kind, job.speeds[kind]])) as Speeds);
    }
    this.queue = new TaskQueue(undefined, this.context);
    this.checkpoint = new JobCheckpoint(dataDirectory, device, slotLog);
  }

  private get isTest(): boolean {
    return this.job.tasks.length === 0;
  }

  private get isDone(): boolean {
    return this.isTest ? this.startSeconds !== undefined : this.queue.unfinished.length === 0;
  }

  /** The supervisor would go on restarting it, and keep it from other projects. It gives up a test by itself. */
  private get hasFailedToStart(): boolean {
    return !this.isTest && this.startSeconds === undefined && this.supervisor.state === 'recovering';
  }

  /** When it returns, the device's process has gone. */
  async run(): Promise<RunEnd> {
    const { supervisor, checkpoint, context } = this;
    const { link, checkpointSeconds } = this.setting;
    await this.restore();
    link.onChange = () => {
      this.keepPace();
      context.changes.notify();
    };
    const loop = new TaskLoop(supervisor, context);
    loop.serve(this.queue);
    const counting = loop.run().then(() => undefined, messageOf);

    // A save is not waited for here, so that nothing delays the noting of a wrong answer.
    let saving: Promise<void> | undefined;
    for (let savedAt = link.now(); !supervisor.ended && !link.wantsEnd; await context.changes.wait()) {
      if (supervisor.state === 'ready' && this.startSeconds === undefined) this.begin();
      link.fractionDone = this.fractionDone();
      if (this.isDone || this.hasFailedToStart || checkpoint.inDoubt) break;
      if (link.now() < savedAt + checkpointSeconds) continue;
      savedAt = link.now();
      saving = saving?.then(() => this.save()) ?? this.save();
    }
    const { hasFailedToStart } = this;
    void supervisor.stop();
    // A pause excuses no wrong answer, so one may yet come to light while the loop ends.
    if (supervisor.state === 'distrusted') checkpoint.noteWrongAnswer();
    const [failure] = await Promise.all([counting, saving]);
    if (supervisor.state === 'distrusted') checkpoint.noteWrongAnswer();

    if (failure !== undefined) return { name: 'failed', reason: failure };
    if (checkpoint.inDoubt) return { name: 'postponed', seconds: 1, reason: 'Its device has failed a check.' };
    // A save would make the client forget how often the job has waited, so it would never give the job up.
    if (hasFailedToStart) return postponed('Its device does not start. Check its driver.');
    await this.save();
    // A client that has asked for an end runs the job again, whatever the app says.
    if (link.wantsEnd) return { name: 'interrupted' };
    await replaceFile(SLOT_FILES.output, jsonText(this.output()), 0o664);
    slotLog.info({}, `Finished after ${link.now().toFixed(2)} s.`);
    return { name: 'finished' };
  }

  /** A suspension may last only a second, so the device keeps its process and its memory. */
  private keepPace(): void {
    this.engine?.slowTo(this.setting.link.suspended ? 0 : 100);
  }

  private async restore(): Promise<void> {
    const saved = await this.checkpoint.load();
    this.tasks = this.job.tasks.flatMap((assignment) => this.queue.add(assignment) ?? []);
    for (const task of this.tasks) {
      const { pieces = [], result } = saved.find(({ assignment }) => assignment.id === task.assignment.id) ?? {};
      Object.assign(task, { pieces, result });
    }
  }

  private begin(): void {
    this.startSeconds = this.setting.link.now();
    slotLog.info(
      {},
      `Ready after ${this.startSeconds.toFixed(2)} s, with ${Math.floor(100 * this.fractionDone())}% done.`,
    );
    this.checkpoint.beginCounting();
    this.queue.release();
  }

  private async save(): Promise<void> {
    if (this.supervisor.state === 'distrusted') return;
    try {
      await this.checkpoint.save(this.tasks);
      this.setting.link.noteCheckpoint();
    } catch (error) {
      slotLog.warn({}, `Cannot save a checkpoint (${messageOf(error)}).`);
    }
  }

  /** By time, since the kinds differ in speed. */
  private fractionDone(): number {
    const secondsOf = (numbersOf: (task: HeldTask) => number): number =>
      this.tasks.reduce((sum, task) => sum + numbersOf(task) / speedFor(this.job.speeds as Speeds, task.assignment), 0);
    const left = secondsOf((task) => (task.result ? 0 : this.queue.numbersLeft(task)));
    return this.isTest ? 0 : 1 - left / secondsOf((task) => this.queue.sizeOf(task));
  }

  private output(): JobOutput {
    const speeds: JobOutput['speeds'] = {};
    for (const kind of KINDS) {
      const [given, known] = [this.job.speeds[kind], this.supervisor.speeds.known?.[kind]];
      // The server may have newer speeds than those that it gave with this job.
      const news = (way: 'usual' | 'direct') => (known?.[way] === given?.[way] ? undefined : known?.[way]);
      speeds[kind] = { usual: news('usual'), direct: news('direct') };
    }
    return {
      appVersion: VERSION,
      device: registeredDevice(this.setting.device),
      speeds,
      startSeconds: this.startSeconds ?? 0,
      results: this.tasks.map(({ assignment, result }) => ({ id: assignment.id, result })),
    };
  }
}
