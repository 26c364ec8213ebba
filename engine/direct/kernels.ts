// What the direct path runs for each kind of tally.
import type { Tally } from '../../core/tally/full.js';
import type { SievedTally } from '../../core/tally/sieved.js';
import { type DeviceTally, FULL_ON_DEVICE, SIEVED_ON_DEVICE } from '../opencl/device-tally.js';
import type { KernelArguments } from '../opencl/kernel.js';
import type { OpenDevice } from '../opencl/open-device.js';
import { directJumps } from './jump-table.js';

export interface DirectKernel<T> {
  tally: DeviceTally<T>;
  file: string;
  name: string;
  defines: Record<string, number>;
  tables: KernelArguments;
  /** The starts that a group is given, where there are enough groups. */
  groupNumbers: number;
  /** Numbers in a millisecond, before any is measured. */
  firstThroughput: number;
}

export const fullKernel = ({ context, settings, tail }: OpenDevice): DirectKernel<Tally> => ({
  tally: FULL_ON_DEVICE,
  file: 'direct.cl',
  name: 'count_direct',
  defines: { DIRECT_BITS: settings.directJumpBits },
  tables: { jumps: context.buffer(directJumps(settings.directJumpBits)), tail },
  groupNumbers: 16 * settings.groupSize,
  firstThroughput: 2000,
});

const CHUNK = 2 ** 21;

export const sievedKernel = ({ settings }: OpenDevice): DirectKernel<SievedTally> => {
  // Both lists have a quarter more room than they need.
  const room = (share: number): number => Math.ceil(settings.listRoom * CHUNK * share);
  return {
    tally: SIEVED_ON_DEVICE,
    file: 'direct_sieved.cl',
    name: 'count_direct_sieved',
    defines: { CHUNK, MOST_LASTING: room(1 / 400), MOST_CLIMBERS: room(1 / 4096) },
    tables: {},
    groupNumbers: CHUNK,
    firstThroughput: 20_000,
  };
};
