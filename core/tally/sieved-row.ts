// A sieved tally as one row of a table has it, where a list of finds has no room.
import type { SievedTally } from './sieved.js';

export interface SievedRow extends Omit<SievedTally, 'finds'> {
  findCount: number;
  /** Of each find less the range's start. */
  findOffsetSum: bigint;
}

export const summariseFinds = (
  start: bigint,
  finds: readonly bigint[],
): Pick<SievedRow, 'findCount' | 'findOffsetSum'> => ({
  findCount: finds.length,
  findOffsetSum: finds.reduce((sum, find) => sum + find - start, 0n),
});

export const sievedRowOf = (start: bigint, { finds, ...rest }: SievedTally): SievedRow => ({
  ...rest,
  ...summariseFinds(start, finds),
});
