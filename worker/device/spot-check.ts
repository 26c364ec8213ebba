// While a device works, a little of what it says is compared with the reference.
import { randomInt } from 'node:crypto';
import { Failure } from '../../core/failure.js';
import { lesser } from '../../core/numbers.js';
import { contains, type Range } from '../../core/range.js';
import { stepsOf } from '../../core/reference.js';
import { type Kind, kindOf, type Tallies } from '../../core/tally/kinds.js';
import type { Piece } from '../../core/tally/pieces.js';
import { countRange } from '../../engine/count.js';
import type { Engine, ScanOptions } from '../../engine/engine.js';

interface SpotCheck<Tally> {
  /** How many numbers the reference can count in a moment. */
  sampleSize: bigint;
  /** Throws if what is said of a piece can quickly be shown to be wrong. */
  checkPiece(piece: Piece<Tally>): void;
}

const randomBelow = (limit: bigint): bigint => (limit * BigInt(randomInt(2 ** 47))) >> 47n;

const SPOT_CHECKS: { [K in Kind]: SpotCheck<Tallies[K]> } = {
  full: {
    sampleSize: 1024n,
    // The longest start must have the steps claimed, and a random start no more.
    checkPiece(piece) {
      const { maxStart, maxSteps } = piece.tally;
      const other = piece.start + randomBelow(piece.count);
      if (contains(piece, maxStart) && stepsOf(maxStart) === maxSteps && stepsOf(other) <= maxSteps) return;
      throw new Failure(
        `It said that the most steps among ${piece.count} numbers from ${piece.start} are ${maxSteps}, at ${maxStart}.`,
      );
    },
  },
  sieved: {
    // About 14 climbers.
    sampleSize: 1n << 17n,
    // As the server will: the longest climber and each find are followed.
    checkPiece({ tally, ...range }) {
      const fault = kindOf('sieved').screen([{ segment: 0, range, tally }]);
      if (fault) throw new Failure(`Its ${fault.field} for ${range.count} numbers from ${range.start} is wrong.`);
    },
  },
};

export function checkOnePiece<K extends Kind>(kind: K, pieces: readonly Piece<Tallies[K]>[]): void {
  const piece = pieces[Math.floor(Math.random() * pieces.length)];
  if (piece) SPOT_CHECKS[kind].checkPiece(piece);
}

/** Counts a small random part of `range` on the device and with the reference. Every field must agree. */
export async function checkSample<K extends Kind>(
  engine: Engine,
  range: Range,
  options: ScanOptions<K> & { kind: K },
): Promise<void> {
  const definition = kindOf(options.kind);
  const count = lesser(SPOT_CHECKS[options.kind].sampleSize, range.count);
  const sample = { start: range.start + randomBelow(range.count / count) * count, count };
  const wrong = definition.differingFields(await countRange(engine, sample, options), definition.reference(sample));
  if (wrong.length > 0)
    throw new Failure(`Its ${wrong.join(' and ')} for ${count} numbers from ${sample.start} is wrong.`);
}
