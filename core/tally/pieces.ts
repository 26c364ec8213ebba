import { byStart, endOf, type Range } from '../range.js';
import type { Tally } from './full.js';
import type { TallyKind } from './kind.js';

/** A range that has been counted. */
export interface Piece<T = Tally> extends Range {
  tally: T;
}

/** Adds up the pieces that touch, except across `borders`, and returns them in order. It throws if two overlap. */
export function joinPieces<T>(
  kind: TallyKind<T>,
  pieces: readonly Piece<T>[],
  borders?: ReadonlySet<bigint>,
): Piece<T>[] {
  const joined: Piece<T>[] = [];
  for (const piece of pieces.toSorted(byStart)) {
    const last = joined.at(-1);
    if (last && endOf(last) > piece.start) throw new Error(`The start ${piece.start} was counted twice.`);
    if (last && endOf(last) === piece.start && !borders?.has(piece.start)) {
      last.count += piece.count;
      last.tally = kind.add(last.tally, piece.tally);
    } else joined.push({ ...piece });
  }
  return joined;
}
