// One lane of the sieve: its buffers, and the launches that make up a job.
import { bitLength } from '../../core/numbers.js';
import { DROPPED_NINTHS } from '../../core/sieve.js';
import type { Piece } from '../../core/tally/pieces.js';
import type { SievedTally } from '../../core/tally/sieved.js';
import type { CommandQueue } from '../opencl/command-queue.js';
import type { DeviceBuffer } from '../opencl/context.js';
import { SIEVED_ON_DEVICE } from '../opencl/device-tally.js';
import { JobOutput } from '../opencl/job-output.js';
import type { Kernel, KernelArguments } from '../opencl/kernel.js';
import { limbsOf } from '../opencl/limbs.js';
import type { OpenDevice } from '../opencl/open-device.js';
import type { Program } from '../opencl/program.js';
import { MAX_STRIPS, rangesOf, type Sweep } from '../schedule/strips.js';
import type { Batching } from './batch-size.js';
import { SEED_BITS, seedsBelow } from './seeds.js';
import { placeOf } from './sweeps.js';

const KERNELS = ['clear', 'find_climbers', 'count_climbers', 'reduce'] as const;

/** For each count of limbs from 2 on, the bits of the starts whose climbers nearly all stay within it. */
const START_BITS_BY_LIMBS = [41, 72, 104, 128];

/** For each offset modulo 9, a bit for each of the sweep's strips in which the rule of nine leaves it. */
function ninthsOf(sweep: Sweep): BigUint64Array {
  const strips = sweep.strips.map((strip) => ({ ninth: Number(strip % 9n), bit: 1n << BigInt(placeOf(sweep, strip)) }));
  return BigUint64Array.from({ length: 9 }, (_, offset) =>
    strips.reduce((bits, { ninth, bit }) => (DROPPED_NINTHS.includes((ninth + offset) % 9) ? bits : bits | bit), 0n),
  );
}

export class SieveLane {
  readonly #kernels: Record<(typeof KERNELS)[number], Kernel>;
  readonly #output: JobOutput<SievedTally>;
  readonly #fixed: Record<'origin' | 'ninths' | 'counts' | 'partials', DeviceBuffer>;
  #climbers: DeviceBuffer | undefined;

  /** `residues` are the seeds'. A launch has at most `mostGroups`. */
  constructor(
    private readonly open: OpenDevice,
    readonly queue: CommandQueue,
    program: Program,
    private readonly residues: Uint32Array,
    mostGroups: number,
  ) {
    const { context } = open;
    this.#kernels = program.kernels(KERNELS);
    this.#output = new JobOutput(open, queue, SIEVED_ON_DEVICE);
    this.#fixed = {
      origin: context.buffer(16),
      ninths: context.buffer(8 * 9),
      counts: context.buffer(4 * mostGroups),
      partials: context.buffer(SIEVED_ON_DEVICE.bytes * MAX_STRIPS * mostGroups),
    };
  }

  /** The list of climbers only grows, until it is released. */
  #reserve(bytes: number): DeviceBuffer {
    if (this.#climbers && this.#climbers.bytes < bytes) this.release();
    this.#climbers ??= this.open.context.buffer(bytes);
    return this.#climbers;
  }

  /** Sieves a sweep, one batch after another, and reduces it to a tally for each strip. */
  launch(sweep: Sweep, { batchBits, groups, capacity }: Batching, tables: KernelArguments): void {
    const { queue } = this;
    const kernels = this.#kernels;
    const startBits = bitLength((sweep.strips.at(-1) as bigint) + BigInt(sweep.to - 1));
    const values = {
      ...tables,
      ...this.#fixed,
      ...this.#output.reset(),
      climbers: this.#reserve(8 * capacity * groups),
      capacity,
      each: groups,
      limbs: 2 + START_BITS_BY_LIMBS.findIndex((bits) => startBits <= bits),
      ...{ batchOffset: 0, firstSeed: 0, endSeed: 0 },
    };
    queue.write(values.origin, Uint32Array.from(limbsOf(sweep.strips[0] as bigint, 4)));
    queue.write(values.ninths, ninthsOf(sweep));
    const words = (SIEVED_ON_DEVICE.bytes / 4) * MAX_STRIPS * groups;
    queue.launch(kernels.clear, Math.ceil(words / kernels.clear.groupSize), { buffer: values.partials, words });
    for (let from = sweep.from; from < sweep.to; ) {
      const to = Math.min(from - (from % 2 ** batchBits) + 2 ** batchBits, sweep.to);
      values.batchOffset = from - (from % 2 ** SEED_BITS);
      values.firstSeed = seedsBelow(this.residues, from - values.batchOffset);
      values.endSeed = seedsBelow(this.residues, to - values.batchOffset);
      queue.launch(kernels.find_climbers, groups, values);
      queue.launch(kernels.count_climbers, groups, values);
      queue.flush();
      from = to;
    }
    queue.launch(kernels.reduce, MAX_STRIPS, values, true);
  }

  /** The sweep's pieces; or nothing, if a list was full. */
  collect(sweep: Sweep): Piece<SievedTally>[] | undefined {
    const slots = rangesOf(sweep).map((range, at) => {
      const first = sweep.strips[at] as bigint;
      return { range, first, index: placeOf(sweep, first) };
    });
    return this.#output.collect(slots, 'sieve');
  }

  release(): void {
    if (this.#climbers) this.open.context.release([this.#climbers]);
    this.#climbers = undefined;
  }
}
