import { Failure } from '../core/failure.js';

export const MIB = 2 ** 20;

export interface DeviceLimits {
  localBytes: number;
  groupSize: number;
  allocationBytes: number;
}

/** The least that the kernels run in. OpenCL 1.2 promises as much, except for the group size. */
export const LEAST_LIMITS: DeviceLimits = { localBytes: 32 << 10, groupSize: 64, allocationBytes: 16 * MIB };
const LEAST_MEMORY_BYTES = 48 * MIB;
/** Of the memory budget, this much is for tables, and the rest for the batches in flight. */
export const TABLE_BYTES = 32 * MIB;

export interface Limits extends DeviceLimits {
  memoryBytes: number;
}

/** The tighter of the device's own limits and those that are imposed on it. */
export function limitsFor(
  device: { name: string; limits: DeviceLimits; memoryBytes: number },
  { limits: imposed = {}, memoryBytes }: { limits?: Partial<DeviceLimits>; memoryBytes?: number },
): Limits {
  const tighter = (name: keyof DeviceLimits): number => Math.min(device.limits[name], imposed[name] ?? Infinity);
  const limits = {
    localBytes: tighter('localBytes'),
    groupSize: tighter('groupSize'),
    allocationBytes: tighter('allocationBytes'),
    memoryBytes: Math.min(memoryBytes ?? Math.min(1024 * MIB, device.memoryBytes / 4), device.memoryBytes),
  };
  const lack = lacks(limits);
  if (lack) throw new Failure(`${device.name} cannot run within these limits: ${lack}.`);
  return limits;
}

/** Which limit is too tight for the kernels, if one is. */
export function lacks(limits: Limits): string | undefined {
  const needs: [have: number, least: number, words: string][] = [
    [limits.localBytes, LEAST_LIMITS.localBytes, `${LEAST_LIMITS.localBytes >> 10} KiB of local memory`],
    [limits.groupSize, LEAST_LIMITS.groupSize, `groups of ${LEAST_LIMITS.groupSize} threads`],
    [limits.allocationBytes, LEAST_LIMITS.allocationBytes, `allocations of ${LEAST_LIMITS.allocationBytes / MIB} MiB`],
    [limits.memoryBytes, LEAST_MEMORY_BYTES, `${LEAST_MEMORY_BYTES / MIB} MiB of memory`],
  ];
  const words = needs.find(([have, least]) => have < least)?.[2];
  return words && `the kernels need ${words}`;
}
