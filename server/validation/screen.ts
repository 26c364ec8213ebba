// What can be said of a result alone, on arrival.
import { segmentOf } from '../../core/range.js';
import { kindOf } from '../../core/tally/kinds.js';
import type { UnitLayout } from '../units/layout.js';
import type { TaskFault } from '../units/unit.js';
import type { Votes } from '../units/votes.js';

/** Why these values cannot be true, if that shows without a replica. */
export const screen = (unit: UnitLayout, votes: Votes): TaskFault | undefined =>
  kindOf(unit.kind).screen(
    [...votes].map(([segment, tally]) => ({ segment, range: segmentOf(unit, unit.segmentSize, segment), tally })),
  );
