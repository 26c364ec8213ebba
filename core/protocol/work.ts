// All that a worker and a server say to each other. Fields may be added, and none removed: a reader ignores
// the fields, reasons and states that it does not know.
import { z } from 'zod';
import { bigInput, bigOutput } from '../number-schemas.js';
import { SEGMENTS_PER_UNIT } from '../range.js';
import { fullCount } from '../tally/full.js';
import { id, line, time } from './values.js';

export const MAX_HELD_TASKS = 64;

export const unitSize = z.enum(['mini', 'large']);
export const sizeChoice = z.enum([...unitSize.options, 'auto']);
export const taskState = z.enum(['leased', 'pending', 'valid', 'invalid', 'error', 'expired', 'cancelled']);
const leaseReason = z.enum([
  'no-campaign',
  'waiting-for-others',
  'quota',
  'probation',
  'too-slow',
  'blocked',
  'suspended',
  'holding-enough',
]);

const segmentIndex = z
  .int()
  .min(0)
  .max(SEGMENTS_PER_UNIT - 1);
const speed = z.number().positive().max(1e18);

export const hostRequest = z.object({
  deviceId: line(200).min(1),
  name: line(200).min(1),
  appVersion: line(50).min(1),
  device: z.object({ vendor: line(200), name: line(200), driver: line(200) }),
  numbersPerSecond: speed,
  directNumbersPerSecond: speed.optional(),
});
export const hostReply = z.object({ id, token: z.string(), userId: id });

export const leaseRequest = z.object({
  size: sizeChoice,
  max: z.int().min(1).max(MAX_HELD_TASKS).meta({ description: 'All that the host wants to hold, `holding` included.' }),
  holding: z.array(id).max(1024),
});
export const leasedTask = z.object({
  id,
  unitId: id,
  size: unitSize,
  start: bigOutput,
  count: bigOutput,
  segmentSize: bigOutput,
  segments: z.array(segmentIndex),
  check: z.boolean(),
  deadline: time,
});
export const leaseReply = z.object({
  tasks: z.array(leasedTask),
  cancel: z.array(id),
  reason: leaseReason.optional(),
  message: z.string().optional(),
  retryAfterSeconds: z.number().optional(),
  now: time.meta({ description: "The server's time, so that a host can keep deadlines with a wrong clock." }),
});

export const resultRequest = z.object({
  segments: z.array(z.object({ index: segmentIndex, ...fullCount.reads })).max(SEGMENTS_PER_UNIT),
  error: z.object({ message: z.string().max(2000), start: bigInput.optional() }).optional(),
});
export const resultReply = z.object({ id, state: taskState });

export type UnitSize = z.infer<typeof unitSize>;
export type SizeChoice = z.infer<typeof sizeChoice>;
export type TaskState = z.infer<typeof taskState>;
export type LeaseReason = z.infer<typeof leaseReason>;
export type HostRequest = z.infer<typeof hostRequest>;
export type LeaseRequest = z.infer<typeof leaseRequest>;
export type LeasedTask = z.infer<typeof leasedTask>;
export type LeaseReply = z.infer<typeof leaseReply>;
export type Result = z.infer<typeof resultRequest>;
