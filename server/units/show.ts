// A unit's tally, and a task's fault and votes, in the fields that replies have for their kind.
import type { ShownFault, ShownTally, ShownVotes } from '../../core/protocol/tallies.js';
import { fullCount, type Tally } from '../../core/tally/full.js';
import type { Kind } from '../../core/tally/kinds.js';
import { type SievedTally, sievedCount } from '../../core/tally/sieved.js';
import { type SummaryColumns, tallyFrom } from './tally-columns.js';
import type { Task } from './unit.js';
import type { Votes } from './votes.js';

export function showTally(kind: Kind, row: SummaryColumns): ShownTally {
  const columns = { ...row, finds: [] };
  switch (kind) {
    case 'full': {
      const tally = tallyFrom(kind, columns);
      return { tally: tally && fullCount.toJson(tally), sievedTally: null };
    }
    case 'sieved': {
      const tally = tallyFrom(kind, columns);
      return { tally: null, sievedTally: tally && sievedCount.toJson(tally) };
    }
  }
}

export function showFault(kind: Kind, { fault }: Task): ShownFault {
  if (!fault) return {};
  switch (kind) {
    case 'full':
      return { segment: fault.segment, field: fault.field as keyof Tally };
    case 'sieved':
      return { segment: fault.segment, sievedField: fault.field };
  }
}

export function showVotes(kind: Kind, votes: Votes | null): ShownVotes {
  const cast = [...(votes ?? [])];
  switch (kind) {
    case 'full':
      return { votes: cast.map(([index, tally]) => ({ index, ...fullCount.toJson(tally as Tally) })), sievedVotes: [] };
    case 'sieved': {
      const sievedVotes = cast.map(([index, tally]) => ({ index, ...sievedCount.toJson(tally as SievedTally) }));
      return { votes: [], sievedVotes };
    }
  }
}
