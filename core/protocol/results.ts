// Units and tasks, as people look them up.

import { z } from 'zod';
import { bigOutput } from '../number-schemas.js';
import { fullCount } from '../tally/full.js';
import { TALLY_FIELDS } from '../tally/kinds.js';
import { sievedCount } from '../tally/sieved.js';
import { pageQuery } from './paging.js';
import { id, time } from './values.js';
import { taskState, unitSize } from './work.js';

export const unitState = z.enum(['open', 'disputed', 'stuck', 'validated']);

/** An app version on a kind of device. */
export const setup = z.object({
  appVersion: z.string(),
  device: z.object({ vendor: z.string(), name: z.string(), driver: z.string() }),
});

export const unitReply = z.object({
  id,
  start: bigOutput,
  count: bigOutput,
  size: unitSize,
  state: unitState,
  tally: fullCount.output.nullable().describe('Null until it is validated.'),
  quorum: z.int(),
  audit: z.enum(['none', 'waiting', 'passed', 'failed']),
  validatedAt: time.nullable(),
  setups: z.array(setup).describe('What its votes were computed on.'),
});

export const unitQuery = pageQuery.extend({
  state: unitState.optional(),
  audit: z.literal('waiting').optional().describe('Only the units that wait for a check.'),
});

export const longestQuery = z.object({ limit: z.coerce.number().int().min(1).max(100).default(10) });
export const longestReply = z.object({
  rows: z.array(z.object({ start: bigOutput, steps: z.int(), peak: bigOutput, unitId: id })),
});

export const taskReply = z.object({
  id,
  unitId: id,
  state: taskState,
  hostId: id,
  userId: id,
  check: z.boolean(),
  segments: z.array(z.int()),
  leasedAt: time,
  deadline: time,
  reportedAt: time.nullable(),
  validNumbers: bigOutput,
  pendingNumbers: bigOutput,
  voided: z.boolean().describe('Whether a redo took its votes and its credit.'),
  why: z.string().optional().describe('Why it is in this state, or what it waits for.'),
  segment: z.int().optional().describe('The first segment that was wrong.'),
  field: z.enum(TALLY_FIELDS).optional().describe('The first value in that segment that was wrong.'),
});

export const taskQuery = pageQuery.extend({ state: taskState.optional() });

const segment = { index: z.int() };

export const adminUnitReply = unitReply.extend({
  waiting: z.string().nullable().describe('What it waits for.'),
  auditSegments: z.array(z.int()),
  tasks: z.array(
    taskReply.extend({
      votes: z
        .array(z.union([sievedCount.output.extend(segment), fullCount.output.extend(segment)]))
        .describe('Empty if it casts none, or they were dropped.'),
    }),
  ),
});

export type UnitState = z.infer<typeof unitState>;
export type Setup = z.infer<typeof setup>;
export type UnitReply = z.infer<typeof unitReply>;
export type UnitQuery = z.infer<typeof unitQuery>;
export type TaskReply = z.infer<typeof taskReply>;
export type TaskQuery = z.infer<typeof taskQuery>;
