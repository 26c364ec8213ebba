// The search at a glance: what the dashboard draws.
import { z } from 'zod';
import { bigOutput } from '../number-schemas.js';
import { named } from './names.js';
import { shownFault } from './tallies.js';
import { id, time } from './values.js';
import { campaignKind, taskState, unitSize } from './work.js';

export const mapQuery = z.object({ limit: z.coerce.number().int().min(1).max(1000).default(240) });
export const mapReply = z.object({
  rows: z.array(
    z.object({
      id,
      start: bigOutput,
      kind: campaignKind,
      size: unitSize,
      stage: z
        .enum(['validated', 'pending', 'leased', 'open', 'disputed', 'stuck'])
        .describe('An open unit is `pending` if it has a result, else `leased` if a host holds it, else `open`.'),
    }),
  ),
});

export const speedQuery = z.object({ period: z.enum(['10m', '24h', '30d']).default('24h') });
export const speedReply = z.object({
  intervalSeconds: z.int(),
  rows: z
    .array(
      z.object({
        start: time,
        numbers: bigOutput.describe('Of full campaigns.'),
        numbersPerSecond: z.number(),
        sievedNumbers: bigOutput.describe('Of sieved campaigns.'),
        sievedNumbersPerSecond: z.number(),
      }),
    )
    .describe('Whole intervals, oldest first. A number counts once, however many replicas it had.'),
});

export const activeHostsQuery = z.object({ limit: z.coerce.number().int().min(1).max(100).default(10) });
export const activeHostsReply = z.object({
  hosts: z.int(),
  users: z.int(),
  rows: z.array(
    named.extend({
      user: named,
      deviceName: z.string(),
      numbersPerSecond: z.number().describe('As the host itself measured.'),
      sievedNumbersPerSecond: z.number().nullable().describe('The same for sieved tasks. Null if it takes none.'),
    }),
  ),
});

export const devicesReply = z.object({
  tasks: z.int().describe('At most this many of the latest tasks are counted.'),
  rows: z.array(
    z.object({
      vendor: z.string(),
      name: z.string(),
      hosts: z.int(),
      numbersPerSecond: z
        .number()
        .nullable()
        .describe(
          "The median host's valid numbers a second, by the server's clock, with 16 sieved numbers counted as one. Null until one is timed.",
        ),
      fullNumbersPerSecond: z.number().nullable().describe('The same, of full tasks alone.'),
      sievedNumbersPerSecond: z.number().nullable().describe('The same, of sieved tasks alone, in their own numbers.'),
      valid: z.int(),
      invalid: z.int(),
      invalidRate: z.number().describe('invalid / (valid + invalid)'),
    }),
  ),
});

export const unitTasksReply = z.object({
  kind: campaignKind,
  waiting: z.string().nullable().describe('What the unit waits for.'),
  rows: z.array(
    z.object({
      user: named,
      host: named,
      deviceName: z.string(),
      state: taskState,
      check: z.boolean(),
      segments: z.array(z.int()),
      leasedAt: time,
      reportedAt: time.nullable(),
      voided: z.boolean(),
      ...shownFault.shape,
    }),
  ),
});

export type UnitMap = z.infer<typeof mapReply>;
export type Stage = UnitMap['rows'][number]['stage'];
export type Period = z.infer<typeof speedQuery>['period'];
export type Speed = z.infer<typeof speedReply>;
export type ActiveHosts = z.infer<typeof activeHostsReply>;
export type Devices = z.infer<typeof devicesReply>;
export type UnitTasks = z.infer<typeof unitTasksReply>;
