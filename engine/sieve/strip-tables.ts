// The sieve's tables that depend on the size of a strip. The lanes share them, and a plan has only one size.

import type { CommandQueue } from '../opencl/command-queue.js';
import type { DeviceBuffer } from '../opencl/context.js';
import type { Kernel } from '../opencl/kernel.js';
import type { OpenDevice } from '../opencl/open-device.js';
import type { Job } from '../opencl/pipeline.js';
import type { Program } from '../opencl/program.js';
import { cellTable, LEVEL_CELLS } from './cells.js';
import { JUMP_BITS, scoringJumps } from './jumps.js';
import { SEED_BITS } from './seeds.js';

export interface StripShape {
  stripBits: number;
  /** The halvings past the strip's that the masks look at. */
  maskBits: number;
}

/** Each bit stands in two entries: see kernels/sieve/masks.cl. */
export const maskBytes = (maskBits: number): number => (LEVEL_CELLS * 2 ** maskBits) / 4;

export class StripTables {
  readonly #makeMasks: Kernel;
  #buffers: Record<'cells' | 'oddJumps' | 'masks', DeviceBuffer> | undefined;
  /** Set once the masks are known to be complete. */
  #shape: StripShape | undefined;

  constructor(
    private readonly open: OpenDevice,
    program: Program,
  ) {
    this.#makeMasks = program.kernel('make_masks');
  }

  /** The kernels' arguments, if the tables are ready for such strips. Deeper masks than were asked for will do. */
  readyFor({ stripBits, maskBits }: StripShape): (StripShape & Record<string, DeviceBuffer | number>) | undefined {
    const shape = this.#shape;
    return shape?.stripBits === stripBits && shape.maskBits >= maskBits ? { ...shape, ...this.#buffers } : undefined;
  }

  /** A job that makes the tables anew, and counts nothing. No other lane may be at work. */
  make(queue: CommandQueue, shape: StripShape): Job<never> {
    const { context, settings } = this.open;
    this.release();
    this.#buffers = {
      cells: context.buffer(cellTable(shape.stripBits, settings.sieveLevels)),
      oddJumps: context.buffer(scoringJumps((shape.stripBits - SEED_BITS) % JUMP_BITS)),
      masks: context.buffer(maskBytes(shape.maskBits)),
    };
    const groups = Math.ceil(2 ** shape.maskBits / 64 / this.#makeMasks.groupSize);
    // A launch for each row keeps them short on a slow card.
    for (let row = 0; row < LEVEL_CELLS; row++) {
      queue.launch(this.#makeMasks, groups, { ...this.#buffers, ...shape, row }, row === LEVEL_CELLS - 1);
    }
    return {
      forecast: { ms: 0, sure: false },
      collect: () => {
        this.#shape = shape;
        return [];
      },
    };
  }

  release(): void {
    this.open.context.release(Object.values(this.#buffers ?? {}));
    this.#buffers = undefined;
    this.#shape = undefined;
  }
}
