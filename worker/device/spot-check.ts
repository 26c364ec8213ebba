// While a device works, a little of what it says is compared with the reference.
import { randomInt } from 'node:crypto';
import { Failure } from '../../core/failure.js';
import { lesser } from '../../core/numbers.js';
import { contains, type Range } from '../../core/range.js';
import { stepsOf } from '../../core/reference.js';
import { fullCount } from '../../core/tally/full.js';
import type { Piece } from '../../core/tally/pieces.js';
import { countRange } from '../../engine/count.js';
import type { Engine, ScanOptions } from '../../engine/engine.js';

const SAMPLE_SIZE = 1024n;

const randomBelow = (limit: bigint): bigint => (limit * BigInt(randomInt(2 ** 47))) >> 47n;

/** Takes one piece at random: its longest start must have the steps claimed, and a random start no more. */
export function checkClaim(pieces: readonly Piece[]): void {
  const piece = pieces[Math.floor(Math.random() * pieces.length)];
  if (!piece) return;
  const { maxStart, maxSteps } = piece.tally;
  const other = piece.start + randomBelow(piece.count);
  if (contains(piece, maxStart) && stepsOf(maxStart) === maxSteps && stepsOf(other) <= maxSteps) return;
  throw new Failure(
    `It said that the most steps among ${piece.count} numbers from ${piece.start} are ${maxSteps}, at ${maxStart}.`,
  );
}

/** Counts a small random part of `range` on the device and with the reference. All three values must agree. */
export async function checkSample(engine: Engine, range: Range, options: ScanOptions<'full'>): Promise<void> {
  const count = lesser(SAMPLE_SIZE, range.count);
  const sample = { start: range.start + randomBelow(range.count / count) * count, count };
  const wrong = fullCount.differingFields(await countRange(engine, sample, options), fullCount.reference(sample));
  if (wrong.length > 0)
    throw new Failure(`Its ${wrong.join(' and ')} for ${count} numbers from ${sample.start} is wrong.`);
}
