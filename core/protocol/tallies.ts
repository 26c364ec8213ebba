// How replies show tallies. A client from before there were kinds must neither fail on a sieved campaign nor take its
// totals for full counts, so whatever is sieved stands in a field of its own.
import { z } from 'zod';
import { fullCount } from '../tally/full.js';
import { sievedCount } from '../tally/sieved.js';

export const shownTally = z.object({
  tally: fullCount.output.nullable().describe('Of what is validated, if the kind is full.'),
  sievedTally: sievedCount.output.omit({ finds: true }).nullable().describe('The same, if the kind is sieved.'),
});

export const shownFault = z.object({
  segment: z.int().optional().describe('The first segment that was wrong.'),
  field: z.enum(fullCount.fields).optional().describe('The first value in that segment that was wrong.'),
  sievedField: z.enum(sievedCount.fields).optional().describe('The same, for a sieved task.'),
});

export const shownVotes = z.object({
  votes: z.array(fullCount.output.extend({ index: z.int() })).describe('Empty if it casts none, or they were dropped.'),
  sievedVotes: z.array(sievedCount.output.extend({ index: z.int() })).describe('The same, for a sieved task.'),
});

export type ShownTally = z.infer<typeof shownTally>;
export type ShownFault = z.infer<typeof shownFault>;
export type ShownVotes = z.infer<typeof shownVotes>;
