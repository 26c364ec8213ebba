// What `scan --out` is to count, and how a range is cut into shards. Every node works the cut out alike, by itself.
// Shards that different releases count must fit together, so this arithmetic is a stored format.
import { z } from 'zod';
import { InputError } from '../../core/failure.js';
import { bigInput } from '../../core/number-schemas.js';
import { bitLength, START_LIMIT } from '../../core/numbers.js';
import { plural } from '../../core/plural.js';
import { endOf, type Range } from '../../core/range.js';
import { KINDS, type Kind } from '../../core/tally/kinds.js';
import { flagFor } from '../kinds.js';
import { shellWord } from '../terminal/shell-word.js';
import { MOST_SHARDS } from './limits.js';

/** Shard `index`, from 0, of so many. */
export interface Shard {
  index: number;
  of: number;
}

export const WHOLE_RANGE: Shard = { index: 0, of: 1 };

/** The range is that of all the shards together. */
export interface ScanPlan extends Range {
  kind: Kind;
  shard: Shard;
}

export const storedPlan: z.ZodType<ScanPlan> = z
  .object({
    kind: z.enum(KINDS),
    start: bigInput,
    count: bigInput,
    shard: z.object({ index: z.int().min(0), of: z.int().max(MOST_SHARDS) }),
  })
  .refine((plan) => plan.start >= 1n && endOf(plan) <= START_LIMIT)
  .refine(({ count, shard }) => shard.index < shard.of && shard.of <= count);

/** Shards differ in size by at most one part in 2^this, and in return begin at multiples of a large power of two. */
const EVENNESS_BITS = 5;

function borderOf({ start, count }: Range, { index, of }: Shard): bigint {
  if (index === 0) return start;
  if (index === of) return start + count;
  const grain = 1n << BigInt(Math.max(bitLength(count / BigInt(of)) - EVENNESS_BITS - 2, 0));
  return ((start + (count * BigInt(index)) / BigInt(of) + grain / 2n) / grain) * grain;
}

export function rangeOfShard(plan: ScanPlan): Range {
  const { index, of } = plan.shard;
  if (plan.count < of) throw new InputError(`${plural(plan.count, 'number')} cannot be cut into ${of} shards.`);
  const start = borderOf(plan, plan.shard);
  return { start, count: borderOf(plan, { index: index + 1, of }) - start };
}

export const shardText = ({ index, of }: Shard): string => `${index}/${of}`;

/** The command that counts a plan into a folder. */
export function scanCommand({ kind, start, count, shard }: ScanPlan, folder = 'DIR'): string {
  const part = shard.of > 1 ? ` --shard ${shardText(shard)}` : '';
  return `collatz scan ${start} ${count}${flagFor(kind)} --out ${shellWord(folder)}${part}`;
}
