import { z } from 'zod';
import { bigInput } from '../number-schemas.js';
import { RECORD_KINDS, type RecordTable } from './table.js';

/** Reads a table back from the JSON that `jsonText` made of it. */
export const storedTable: z.ZodType<RecordTable> = z.object({
  kind: z.enum(RECORD_KINDS),
  provedBelow: bigInput,
  rows: z.array(z.object({ start: bigInput, steps: z.int(), peak: bigInput })),
});
