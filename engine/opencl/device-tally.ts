// The host's side of kernels/tally.h.
import { Failure } from '../../core/failure.js';
import { contains, type Range } from '../../core/range.js';
import type { Tally } from '../../core/tally/full.js';
import type { Piece } from '../../core/tally/pieces.js';

export const OFFSET_BITS = 48;
export const TALLY_BYTES = 16;
/** The most strips that one launch counts. */
export const MAX_STRIPS = 64;

const OFFSET_MASK = (1n << BigInt(OFFSET_BITS)) - 1n;

/** Tally `index` of what the device wrote, for a strip that begins at `first`; nothing if it counted no start. */
export function readTally(words: BigUint64Array, index: number, first: bigint): Tally | undefined {
  const [totalSteps = 0n, rank = 0n] = words.subarray(2 * index);
  if (rank === 0n) return undefined;
  return { maxSteps: Number(rank >> BigInt(OFFSET_BITS)), maxStart: first + (~rank & OFFSET_MASK), totalSteps };
}

/** A finished range. It throws if the device's tally cannot be that range's. */
export function pieceOf(range: Range, tally: Tally | undefined): Piece {
  if (tally && contains(range, tally.maxStart)) return { start: range.start, count: range.count, tally };
  throw new Failure(`The device gave an impossible tally for ${range.count} numbers from ${range.start}.`);
}
