// The segments that want another task, and who may take them.
import type { Offer, Task, Want } from '../units/unit.js';
import { failureMark, marksOf, sameVoter, type Voter } from '../units/voters.js';

export interface Need {
  segment: number;
  want: Want;
  /** How many more it wants than are under way. */
  tasks: number;
  /** Those who have voted on it or hold it. */
  voters: readonly Voter[];
}

const URGENCY: readonly Want[] = ['audit', 'dispute', 'replica'];

export const byUrgency = (a: Need, b: Need): number => URGENCY.indexOf(a.want) - URGENCY.indexOf(b.want);

export const isOpenTo = (need: Need, voter: Voter): boolean =>
  (voter.isCheck || need.want !== 'audit') && !need.voters.some((other) => sameVoter(other, voter));

/** The needs that are left once `voter` holds `segments`. */
export const afterLease = (needs: readonly Need[], voter: Voter, segments: readonly number[]): Need[] =>
  needs
    .map((need) =>
      segments.includes(need.segment) ? { ...need, tasks: need.tasks - 1, voters: [...need.voters, voter] } : need,
    )
    .filter((need) => need.tasks > 0);

/** It said that it failed, or its result was refused on arrival. */
export const hasFailed = (task: Task): boolean =>
  !task.voided && (task.state === 'error' || (task.state === 'invalid' && task.turn === null));

/** A voter is barred when it has a part in every segment that is offered. */
export function offerOf(needs: readonly Need[], tasks: readonly Task[]): Offer {
  const wants = URGENCY.find((want) => needs.some((need) => need.want === want));
  if (!wants) return { wants: null, barred: null };
  const offered = needs.filter((need) => need.want === wants);
  const barred = (offered[0]?.voters ?? []).filter((voter) => offered.every((need) => !isOpenTo(need, voter)));
  const marks = [...barred.flatMap(marksOf), ...tasks.filter(hasFailed).map((task) => failureMark(task.hostId))];
  return { wants, barred: [...new Set(marks)].sort().join(' ') };
}
