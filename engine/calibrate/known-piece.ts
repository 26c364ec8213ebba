import type { Piece } from '../../core/tally/pieces.js';

/** The distance between the segments of a default sieved mini unit. */
export const COPY_DISTANCE = 1n << 40n;

export interface KnownPiece<T> extends Piece<T> {
  /** With this, the tally is that of so many ranges of this size, each `COPY_DISTANCE` above the one before. */
  copies?: number;
}

export interface KnownAnswers<T> {
  /** Quick on any path. */
  small: readonly KnownPiece<T>[];
  /** Ever larger powers of two of numbers from 2^71, for checking a measurement. */
  runs: readonly Piece<T>[];
  /** The least that makes the fast path work as it does on a real task. */
  likeATask: KnownPiece<T>;
}
