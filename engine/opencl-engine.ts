import type { Range } from '../core/range.js';
import { fullCount } from '../core/tally/full.js';
import type { Kind, Tallies } from '../core/tally/kinds.js';
import type { Piece } from '../core/tally/pieces.js';
import { MEASURE_START } from './calibrate/measure-speed.js';
import { DirectPath } from './direct/path.js';
import type { Engine, EngineOptions, ScanOptions, Usage } from './engine.js';
import { LEAST_LIMITS, type Limits, limitsFor } from './limits.js';
import { MergedPath } from './merged/path.js';
import { CL, OpenClError } from './opencl/api.js';
import { CommandQueue } from './opencl/command-queue.js';
import { Context } from './opencl/context.js';
import { type FoundDevice, hasNvidiaWarps } from './opencl/discover.js';
import type { OpenDevice } from './opencl/open-device.js';
import { LANES, runJobs } from './opencl/pipeline.js';
import { Backlog } from './schedule/backlog.js';
import { gather } from './schedule/gather.js';
import { Throttle } from './schedule/throttle.js';
import { fitSettings } from './settings.js';
import { TAIL_BITS, tailSteps } from './tail.js';
import { readTuned } from './tuned-settings.js';
import { noUsage } from './usage.js';

/** Windows resets a GPU whose launch takes 2 s. A CPU has no such limit, and needs long launches to be efficient. */
const LAUNCH_MS = { gpu: 50, cpu: 1000 };
/** Long jobs cost the host less. Short ones make a throttle's bursts even, and the warm-up quick. */
const JOB_MS = { long: 400, short: 60 };
const WARM_UP_JOBS = 3;

class OpenClEngine implements Engine {
  readonly #open: OpenDevice;
  readonly #direct: DirectPath;
  readonly #merged: MergedPath;
  readonly #throttle: Throttle;

  constructor(context: Context, options: EngineOptions, limits: Limits) {
    const { device } = context.found;
    const vendorCode = !options.portable && hasNvidiaWarps(context.found);
    const settings = fitSettings({ isCpu: device.kind === 'cpu', vendorCode }, limits, {
      ...readTuned(options.dataDirectory, device),
      ...options.settings,
    });
    const usage = { ...noUsage(), settings, vendorCode };
    // Kernels of two lanes overlap, so that a profile needs a single one.
    const profile = options.profile ? usage.profile : undefined;
    this.#open = {
      context,
      queues: Array.from({ length: profile ? 1 : LANES }, () => new CommandQueue(context, profile)),
      tail: context.buffer(tailSteps(TAIL_BITS)),
      options,
      limits,
      settings,
      // A launch takes longer while another lane's runs beside it.
      launchMs: (device.kind === 'cpu' ? LAUNCH_MS.cpu : (options.launchMs ?? LAUNCH_MS.gpu)) / LANES,
      usage,
    };
    this.#direct = new DirectPath(this.#open);
    this.#merged = new MergedPath(this.#open);
    this.#throttle = new Throttle(options.throttle);
  }

  /**
   * Launches each kernel, since some drivers compile or refuse one only then. A GPU also begins a mini, to learn its
   * pace and take its memory. Every tally is dropped, and so is what the merged path gives back.
   */
  async warmUp(): Promise<void> {
    const { usage, queues, context } = this.#open;
    const backlog = new Backlog();
    backlog.add([{ start: 1n, count: 1n }]);
    const count = context.found.device.kind === 'gpu' ? 1n << 40n : 64n;
    const merged = this.#merged.source([{ start: MEASURE_START, count }], new Backlog(), true, JOB_MS.short);
    let jobs = 0;
    for await (const _ of runJobs([this.#direct.source(backlog), merged], queues, new Throttle())) {
      if (++jobs === WARM_UP_JOBS) break;
    }
    Object.assign(usage, { numbers: noUsage().numbers, redone: 0 });
    usage.profile.kernelSeconds = {};
  }

  scan<K extends Kind>(
    ranges: readonly Range[],
    { kind, path, signal }: ScanOptions<K> = {},
  ): AsyncIterable<Piece<Tallies[K]>[]> {
    if (kind === 'sieved') throw new Error('This engine has no sieved path.');
    const backlog = new Backlog();
    const sources = [this.#direct.source(backlog)];
    const jobMs = this.#throttle.isOff ? JOB_MS.long : JOB_MS.short;
    if (path === 'direct') backlog.add(ranges);
    else sources.push(this.#merged.source(ranges, backlog, path === 'merged', jobMs));
    return gather(fullCount, ranges, runJobs(sources, this.#open.queues, this.#throttle, signal)) as AsyncIterable<
      Piece<Tallies[K]>[]
    >;
  }

  async usage(): Promise<Usage> {
    return structuredClone({ ...this.#open.usage, memoryBytes: this.#open.context.peakBytes });
  }

  async close(): Promise<void> {
    this.#direct.close();
    this.#merged.close();
    for (const queue of this.#open.queues) queue.close();
    this.#open.context.close();
  }
}

const TOO_LARGE: number[] = [CL.OUT_OF_RESOURCES, CL.INVALID_WORK_GROUP_SIZE];

/** A device may have too few registers for the groups that it claims to take: those are halved until they run. */
export async function openOpenCl(found: FoundDevice, options: EngineOptions): Promise<Engine> {
  const limits = limitsFor(found.device, options);
  for (let groupSize = Math.min(limits.groupSize, 1024); ; groupSize /= 2) {
    const context = new Context(found, limits.allocationBytes);
    try {
      const engine = new OpenClEngine(context, options, { ...limits, groupSize });
      await engine.warmUp();
      return engine;
    } catch (error) {
      context.close();
      const retry = error instanceof OpenClError && TOO_LARGE.includes(error.code);
      if (!retry || groupSize / 2 < LEAST_LIMITS.groupSize) throw error;
    }
  }
}
