import { z } from 'zod';
import { InputError } from '../failure.js';
import { bigOutput } from '../number-schemas.js';
import { parseNumber } from '../numbers.js';
import { line, time } from './values.js';

/** So many numbers, minis or large units. */
export interface Amount {
  count: bigint;
  of: 'numbers' | 'mini' | 'large';
}

const SIZE_WORD = /(mini|large)(?:s| units?)?$/i;

function parseAmount(value: string | number | null): Amount | null {
  if (typeof value === 'number') return { count: parseNumber(value), of: 'numbers' };
  if (value === null || value.trim().toLowerCase() === 'unlimited') return null;
  const size = SIZE_WORD.exec(value.trim());
  if (!size) return { count: parseNumber(value), of: 'numbers' };
  return {
    count: parseNumber(size.input.slice(0, size.index)),
    of: size[1]?.toLowerCase() === 'mini' ? 'mini' : 'large',
  };
}

const AMOUNTS = 'A quota is a count of numbers, or "134 mini", "10 large" or "unlimited" (null).';

export const quotaRequest = z
  .strictObject({
    dailyNumbers: z
      .union([z.string(), z.number(), z.null()], { error: AMOUNTS })
      .transform((value, context) => {
        try {
          return parseAmount(value);
        } catch (error) {
          if (!(error instanceof InputError)) throw error;
          context.addIssue({ code: 'custom', message: `${error.message} ${AMOUNTS}` });
          return z.NEVER;
        }
      })
      .describe(AMOUNTS),
    campaign: line(400)
      .optional()
      .describe('Whose minis and large units are meant. The default is the oldest that cuts units.'),
  })
  .meta({ examples: [{ dailyNumbers: '2^50' }, { dailyNumbers: '134 mini' }, { dailyNumbers: null }] });

export const quotaReply = z.object({
  dailyNumbers: bigOutput.nullable().describe('Null is no limit.'),
  dailyMinis: z.number().nullable(),
  dailyLargeUnits: z.number().nullable(),
  miniSize: bigOutput.describe("What a mini is charged: the running campaign's, or the default."),
  campaign: z.string().nullable().describe('Whose mini that is.'),
});

export const quotaPreviewReply = quotaReply.extend({
  campaigns: z
    .array(z.object({ name: z.string(), minis: z.number() }))
    .describe('The quota in each unfinished campaign.'),
  warning: z.string().optional().describe('Given if it is too small for a mini.'),
});

export const accountQuotaReply = quotaReply.extend({
  inherited: z.boolean().describe('True if it has no override: a host then has the default, and a user no limit.'),
  usedToday: bigOutput,
  spent: z.boolean().describe('Whether less than a mini is left for today.'),
  usedMinis: z.number(),
  usedLargeUnits: z.number(),
  resetsAt: time,
});

export type QuotaRequest = z.infer<typeof quotaRequest>;
export type QuotaPreview = z.infer<typeof quotaPreviewReply>;
export type Quota = z.infer<typeof quotaReply>;
export type AccountQuota = z.infer<typeof accountQuotaReply>;
