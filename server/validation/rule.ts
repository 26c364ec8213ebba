// All that follows from a change to a unit: the verdict, then what an overturned answer or a validation sets off.

import { withVoided } from '../units/cancel.js';
import type { Task, Unit } from '../units/unit.js';
import { sameVoter } from '../units/voters.js';
import { drawAudits } from './audits.js';
import { judge } from './judge.js';

export interface Ruling {
  unit: Unit;
  /** A task of each voter that is to be suspended and redone. */
  losers: Task[];
  /** A task of each voter whose first audit has just been drawn. */
  newcomers: Task[];
}

export function rule(changed: Unit, random: () => number): Ruling {
  if (changed.pruned) return { unit: changed, losers: [], newcomers: [] };
  const verdict = judge(changed);
  const losers = verdict.overturned.filter((task, i, all) => all.findIndex((other) => sameVoter(task, other)) === i);
  if (losers.length > 0) {
    // Not left to the redo: this unit must never show as validated on the losers' other segments.
    const lost = (task: Task): boolean => losers.some((loser) => sameVoter(task, loser));
    const next = rule({ ...withVoided(verdict.unit, lost), state: 'open' }, random);
    return { ...next, losers: [...losers, ...next.losers] };
  }
  const { unit } = verdict;
  if (unit.state !== 'validated' || changed.state === 'validated') return { unit, losers, newcomers: [] };
  const { auditSegments, newcomers } = drawAudits(verdict, random);
  const drew = auditSegments.length > unit.auditSegments.length;
  return { unit: drew ? judge({ ...unit, auditSegments }).unit : unit, losers, newcomers };
}
