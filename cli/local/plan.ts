// How `collatz local` cuts its range.
import { bitLength, greater, lesser, START_LIMIT } from '../../core/numbers.js';
import type { SizeChoice } from '../../core/protocol/work.js';
import { SEGMENTS_PER_UNIT } from '../../core/range.js';

const SMALLEST_MINI = BigInt(SEGMENTS_PER_UNIT);
const USUAL_MINI = 1n << 40n;
/** With fewer units the audits would weigh too much, and with more the merged path has too little to merge. */
const LEAST_UNITS = 8n;
const LONGEST_MINI_SECONDS = 600;
/** For one replica. The two take twice as long. */
const DEFAULT_SECONDS = 8;

const powerOfTwoWithin = (n: bigint): bigint => 1n << BigInt(Math.max(bitLength(n) - 1, 0));
const numbersIn = (seconds: number, numbersPerSecond: number): bigint => BigInt(Math.ceil(seconds * numbersPerSecond));

/** Give a speed only for a CPU. Any GPU can do the usual mini, and one poor measurement must not cost it its speed. */
export function miniSizeFor(count: bigint, numbersPerSecond?: number): bigint {
  const most = numbersPerSecond ? lesser(USUAL_MINI, numbersIn(LONGEST_MINI_SECONDS, numbersPerSecond)) : USUAL_MINI;
  return greater(SMALLEST_MINI, powerOfTwoWithin(lesser(count / LEAST_UNITS, most)));
}

/** A whole number of minis. */
export function defaultCount(start: bigint, numbersPerSecond: number): bigint {
  const count = numbersIn(DEFAULT_SECONDS, numbersPerSecond);
  const mini = miniSizeFor(count);
  return lesser(greater(count / mini, 1n) * mini, START_LIMIT - start);
}

/** Large units are faster, but the audit of one is a whole mini on the direct path. Only a long range repays that. */
export const taskSizeFor = (count: bigint): SizeChoice =>
  count >= 4n * LEAST_UNITS * BigInt(SEGMENTS_PER_UNIT) * USUAL_MINI ? 'auto' : 'mini';
