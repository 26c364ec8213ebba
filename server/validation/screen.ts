// What can be said of a result alone, on arrival.
import { segmentOf } from '../../core/range.js';
import { fullCount } from '../../core/tally/full.js';
import type { Fault, Shape } from './unit.js';
import type { Votes } from './votes.js';

/** Why these values cannot be true, if that shows without a replica. */
export const screen = (unit: Shape, votes: Votes): Fault | undefined =>
  fullCount.screen(
    [...votes].map(([segment, tally]) => ({ segment, range: segmentOf(unit, unit.segmentSize, segment), tally })),
  );
