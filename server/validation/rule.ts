// All that follows from a change to a unit: the verdict, then what an overturned answer or a validation sets off.

import { withVoided } from '../units/cancel.js';
import type { Task, Unit } from '../units/unit.js';
import { oneOfEachVoter, sameVoter } from '../units/voters.js';
import { drawAudits, outvotedIn } from './audits.js';
import { judge } from './judge.js';

export interface Ruling {
  unit: Unit;
  /** A task of each voter that is to be suspended and redone. */
  losers: Task[];
  /** A task of each voter whose first audit has just been drawn. */
  newcomers: Task[];
}

export function rule(changed: Unit, now: Date, random: () => number): Ruling {
  if (changed.pruned) return { unit: changed, losers: [], newcomers: [] };
  const verdict = judge(changed, now);
  const losers = oneOfEachVoter(verdict.overturned);
  if (losers.length > 0) {
    // Not left to the redo: this unit must never show as validated on the losers' other segments.
    const lost = (task: Task): boolean => losers.some((loser) => sameVoter(task, loser));
    const next = rule({ ...withVoided(verdict.unit, lost), state: 'open' }, now, random);
    return { ...next, losers: [...losers, ...next.losers] };
  }
  const { unit } = verdict;
  if (unit.state !== 'validated') return { unit, losers, newcomers: [] };
  const drawn = changed.state === 'validated' ? { ...unit, newcomers: [] } : drawAudits(verdict, random);
  // A dissent can also arrive after its unit is validated.
  const auditSegments = [...new Set([...drawn.auditSegments, ...outvotedIn(verdict)])].sort((a, b) => a - b);
  const added = auditSegments.length > unit.auditSegments.length;
  return { unit: added ? judge({ ...unit, auditSegments }, now).unit : unit, losers, newcomers: drawn.newcomers };
}
