import { countOf, type Range } from '../../core/range.js';
import type { TallyKind } from '../../core/tally/kind.js';
import { joinPieces, type Piece } from '../../core/tally/pieces.js';

const YIELD_MS = 1000;

/**
 * Adds up a stream of small pieces, and passes them on about once a second. What was finished is passed on also
 * when the stream fails. It throws unless the pieces hold as many starts as the ranges.
 */
export async function* gather<T>(
  kind: TallyKind<T>,
  ranges: readonly Range[],
  stream: AsyncIterable<Piece<T>[]>,
): AsyncGenerator<Piece<T>[]> {
  const borders = new Set(ranges.map((range) => range.start));
  let held: Piece<T>[] = [];
  let counted = 0n;
  let due = performance.now() + YIELD_MS;
  try {
    for await (const pieces of stream) {
      counted += countOf(pieces);
      held.push(...pieces);
      if (performance.now() < due || held.length === 0) continue;
      const ready = joinPieces(kind, held, borders);
      held = [];
      due = performance.now() + YIELD_MS;
      yield ready;
    }
  } catch (error) {
    if (held.length > 0) yield joinPieces(kind, held, borders);
    throw error;
  }
  if (counted !== countOf(ranges)) throw new Error(`${counted} starts were counted, of ${countOf(ranges)}.`);
  if (held.length > 0) yield joinPieces(kind, held, borders);
}
