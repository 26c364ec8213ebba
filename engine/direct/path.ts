// Drives kernels/direct.cl.

import { countOf, type Range } from '../../core/range.js';
import { stepsOf } from '../../core/reference.js';
import { fullCount, tallyOfOne } from '../../core/tally/full.js';
import type { Piece } from '../../core/tally/pieces.js';
import type { CommandQueue } from '../opencl/command-queue.js';
import type { DeviceBuffer } from '../opencl/context.js';
import { MAX_STRIPS, pieceOf, readTally, TALLY_BYTES } from '../opencl/device-tally.js';
import type { Kernel } from '../opencl/kernel.js';
import { limbsOf } from '../opencl/limbs.js';
import type { OpenDevice } from '../opencl/open-device.js';
import type { Job, JobSource } from '../opencl/pipeline.js';
import { Program } from '../opencl/program.js';
import type { Backlog } from '../schedule/backlog.js';
import { ThroughputEstimate } from '../schedule/throughput-estimate.js';
import { directJumps } from './jump-table.js';

const STRETCH_WORDS = 8;
/** Offsets in a stretch, plus a stride, stay within 32 bits. */
const MOST_NUMBERS = 2 ** 31;
const MOST_GROUPS = 1 << 14;
const NUMBERS_PER_THREAD = 16;
const FIRST_NUMBERS_PER_MS = 2000;

interface Lane {
  queue: CommandQueue;
  count: Kernel;
  reduce: Kernel;
  stretches: DeviceBuffer;
  left: DeviceBuffer;
  partials: DeviceBuffer;
  tallies: DeviceBuffer;
}

export class DirectPath {
  readonly #program: Program;
  readonly #jumps: DeviceBuffer;
  readonly #lanes: Lane[];
  readonly #throughput = new ThroughputEstimate(FIRST_NUMBERS_PER_MS);

  constructor(private readonly open: OpenDevice) {
    const { context, settings } = open;
    const defines = { DIRECT_BITS: settings.directJumpBits, LEFT_CAPACITY: settings.leftCapacity };
    this.#program = new Program(open, ['direct.cl', 'reduce.cl'], defines);
    this.#jumps = context.buffer(directJumps(settings.directJumpBits));
    this.#lanes = open.queues.map((queue) => ({
      queue,
      count: this.#program.kernel('count_direct'),
      reduce: this.#program.kernel('reduce'),
      stretches: context.buffer(4 * STRETCH_WORDS * MAX_STRIPS),
      left: context.buffer(8 * (settings.leftCapacity + 1)),
      partials: context.buffer(TALLY_BYTES * MOST_GROUPS),
      tallies: context.buffer(TALLY_BYTES * MAX_STRIPS),
    }));
  }

  source(backlog: Backlog): JobSource {
    // Lowered, for the rest of the scan, whenever more starts were left to the host than their queue holds.
    let most = MOST_NUMBERS;
    return {
      submit: (index) => {
        const lane = this.#lanes[index];
        if (!lane || backlog.isEmpty) return undefined;
        const ranges = backlog.take(Math.min(most, this.#throughput.numbersIn(this.open.launchMs)), MAX_STRIPS);
        return this.#launch(lane, ranges, () => {
          most = Math.min(most, Number(countOf(ranges)) / 2);
          backlog.add(ranges);
        });
      },
    };
  }

  #launch(lane: Lane, ranges: Range[], giveBack: () => void): Job {
    const { settings, usage } = this.open;
    const work = { numbers: Number(countOf(ranges)) };
    const longest = Math.max(...ranges.map((range) => Number(range.count)));
    const each = Math.min(
      Math.ceil(longest / (settings.groupSize * NUMBERS_PER_THREAD)),
      Math.floor(MOST_GROUPS / ranges.length),
    );
    const { queue } = lane;
    const stretches = ranges.flatMap((range) => [...limbsOf(range.start, 4), ...limbsOf(range.count, 4)]);
    queue.write(lane.stretches, Uint32Array.from(stretches));
    queue.write(lane.left, new Uint32Array(1));
    const { left, partials, tallies } = lane;
    const values = {
      stretches: lane.stretches,
      each,
      jumps: this.#jumps,
      tail: this.open.tail,
      left,
      partials,
      tallies,
    };
    queue.launch(lane.count, ranges.length * each, values);
    queue.launch(lane.reduce, ranges.length, values, true);
    return {
      forecast: this.#throughput.forecast(work),
      collect: (ms) => {
        this.#throughput.observe(work, ms, this.open.launchMs);
        const [left = 0] = queue.read(lane.left, new Uint32Array(1));
        if (left <= settings.leftCapacity) return this.#read(lane, ranges, left);
        usage.redone++;
        giveBack();
        return [];
      },
    };
  }

  /** The device's tallies, with the starts that it left finished in BigInt. */
  #read(lane: Lane, ranges: Range[], leftCount: number): Piece[] {
    const { settings, usage } = this.open;
    const words = lane.queue.read(lane.tallies, new BigUint64Array(2 * ranges.length));
    const tallies = ranges.map((range, index) => readTally(words, index, range.start));
    const left = leftCount > 0 ? lane.queue.read(lane.left, new Uint32Array(2 * leftCount), 8) : [];
    for (let i = 0; i < leftCount; i++) {
      const [index = 0, offset = 0] = left.slice(2 * i, 2 * i + 2);
      const start = (ranges[index] as Range).start + BigInt(offset);
      const one = tallyOfOne(start, stepsOf(start, settings.stepLimit));
      tallies[index] = tallies[index] ? fullCount.add(tallies[index], one) : one;
    }
    usage.numbers.direct += countOf(ranges) - BigInt(leftCount);
    usage.numbers.bigint += BigInt(leftCount);
    return ranges.map((range, index) => pieceOf(range, tallies[index]));
  }

  close(): void {
    this.#program.close();
  }
}
