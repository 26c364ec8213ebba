// Which segments of a validated unit a check must repeat.

import { segmentsOf } from '../units/layout.js';
import type { Task } from '../units/unit.js';
import { sameVoter } from '../units/voters.js';
import type { Verdict } from './judge.js';
import { agree } from './settle.js';

export interface AuditDraw {
  auditSegments: number[];
  /** The tasks whose voters have now had the audit that every first unit gets. */
  newcomers: Task[];
}

/** The segments that settled over a dissent, and that no check has seen. */
export const outvotedIn = ({ unit, counts }: Verdict): number[] =>
  unit.auditRate > 0 ? counts.flatMap(({ split, checked }, segment) => (split && !checked ? segment : [])) : [];

/** For a unit that has just been validated. */
export function drawAudits({ unit, counts }: Verdict, random: () => number): AuditDraw {
  const drawn = new Set(unit.auditSegments);
  const drawFrom = (segments: readonly number[]): unknown =>
    drawn.add(segments[Math.floor(random() * segments.length)] as number);
  if (random() < unit.auditRate) drawFrom(segmentsOf(unit));
  const newcomers: Task[] = [];
  for (const voter of unit.tasks) {
    if (unit.auditRate === 0 || !voter.newcomer || voter.isCheck) continue;
    if (newcomers.some((other) => sameVoter(other, voter))) continue;
    // A voter may have done little of the unit, or lost most of it: its audit is of a segment that rests on it.
    const carried = counts.flatMap(({ votes, tally }, segment) =>
      votes.some((vote) => sameVoter(vote.task, voter) && tally && agree(unit.kind, vote.tally, tally)) ? segment : [],
    );
    if (carried.length === 0) continue;
    newcomers.push(voter);
    if (!carried.some((segment) => drawn.has(segment))) drawFrom(carried);
  }
  return { auditSegments: [...drawn], newcomers };
}
