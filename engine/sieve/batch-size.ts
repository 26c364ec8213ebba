// Sizes the sieve's batches: as large as the time for one launch, and the memory, allow.
import type { Sweep } from '../schedule/strips.js';
import type { EngineSettings } from '../settings.js';
import { costOf } from './sweeps.js';

/** A walker holds its offset in the batch in 32 bits. */
const MOST_BATCH_BITS = 32;
const LEAST_BATCH_BITS = 12;
/** A group has at least this many offsets, some 1,100 seeds, unless it is the only one. */
const LEAST_GROUP_OFFSETS = 2 ** 16;
const CLIMBERS_PER_START = 1.04e-4;
/** A class that has climbed gives a climber in 36 of the 64 strips, so climbers come in bunches. */
const BUNCH = 36;

export interface Room {
  /** The cost, in numbers, that one launch may have. */
  numbers: number;
  bytes: number;
  /** Enough groups to fill the device. */
  groups: number;
}

export interface Batching {
  /** A batch ends at each multiple of 2^batchBits offsets. */
  batchBits: number;
  groups: number;
  /** The climbers that one group can list. It is an estimate: a list that overflows is noticed. */
  capacity: number;
}

export function fitBatch(sweep: Sweep, room: Room, settings: EngineSettings): Batching {
  for (let batchBits = MOST_BATCH_BITS; ; batchBits--) {
    const offsets = Math.min(2 ** batchBits, sweep.to - sweep.from);
    const groups = Math.min(Math.ceil(offsets / LEAST_GROUP_OFFSETS), room.groups);
    const expected = (CLIMBERS_PER_START * sweep.strips.length * offsets) / groups;
    const capacity = Math.ceil(settings.listRoom * (1.1 * expected + 10 * Math.sqrt(BUNCH * expected) + 8 * BUNCH));
    const fits =
      costOf({ ...sweep, from: 0, to: offsets }) <= room.numbers &&
      8 * capacity * groups <= room.bytes &&
      // A group adds up a batch's steps in 32 bits.
      capacity * settings.deviceStepLimit < 2 ** 32;
    if (fits || batchBits === LEAST_BATCH_BITS) return { batchBits, groups, capacity };
  }
}
