// Which of the machine's devices the BOINC client has given to this job.
import type { Device } from '../engine/engine.js';
import { ranked } from '../engine/ranking.js';
import type { SlotTerms } from './slot.js';

/** BOINC's names for the makers. For any other card it gives the vendor as OpenCL does. */
const VENDORS = new Map([
  ['NVIDIA', /nvidia/i],
  ['ATI', /AMD|Advanced Micro Devices/],
  ['intel_gpu', /intel/i],
  ['apple_gpu', /apple/i],
]);

/** BOINC's client/gpu_opencl.cpp numbers the cards. */
export function assignedCard(devices: readonly Device[], card: NonNullable<SlotTerms['card']>): Device | undefined {
  const cards = devices.filter(({ kind }) => kind === 'gpu' || kind === 'accelerator');
  const isMakers = ({ vendor }: Device): boolean => VENDORS.get(card.type)?.test(vendor) ?? vendor === card.type;
  // A maker can have two platforms, even of one name, so the place in a platform would not tell its cards apart.
  if (card.type !== 'NVIDIA') return cards.filter(isMakers)[VENDORS.has(card.type) ? card.number : card.index];
  // Its number is CUDA's, so here the place must do. A second driver may list the card too.
  const placed = [...new Set(cards.map(({ platform }) => platform))]
    .flatMap((name) => cards.filter(({ platform }) => platform === name)[card.index] ?? [])
    .filter(isMakers);
  return ranked(placed)[0] ?? placed[0];
}

export const threadsFor = ({ cpus }: Pick<SlotTerms, 'cpus'>): number => Math.max(Math.floor(cpus), 1);

/** What holds PoCL to so many threads, before its version 4 and from it on. Set them before the devices are listed. */
export const threadVariables = (threads: number): NodeJS.ProcessEnv => ({
  POCL_MAX_PTHREAD_COUNT: String(threads),
  POCL_CPU_MAX_CU_COUNT: String(threads),
});

/** An OpenCL driver for the CPU is many times faster than the CPU engine, but not every one can be held to `threads`. */
export function assignedCpus(devices: readonly Device[], threads: number): Device | undefined {
  return ranked(devices)
    .map((device) => (device.kind === 'threads' ? { ...device, computeUnits: threads } : device))
    .find(({ kind, computeUnits }) => (kind === 'cpu' || kind === 'threads') && computeUnits <= threads);
}
