// The validator: a pure function from a unit and its tasks to what is settled, what each task is worth, and what
// wants another task.
import { MAX_VOTES } from '../../core/protocol/campaigns.js';
import type { UnitState } from '../../core/protocol/results.js';
import { type AnyTally, kindOf } from '../../core/tally/kinds.js';
import { segmentsOf, weightOf } from '../units/layout.js';
import type { Task, TaskFault, Unit } from '../units/unit.js';
import { sameVoter } from '../units/voters.js';
import { hasFailed, type Need, offerOf } from './needs.js';
import { countVotes, overturnedIn, type Vote, type VoteCount } from './settle.js';

const MAX_ERRORS = 3;

export interface Verdict {
  /** With its state, tally and offer, and each task's state and worth. A task that did not change is the same object. */
  unit: Unit;
  /** By segment. */
  counts: VoteCount[];
  needs: Need[];
  /** The tasks whose settled answer a check has overturned. */
  overturned: Task[];
}

function countSegments(unit: Unit, voting: readonly Task[]): VoteCount[] {
  const cast = segmentsOf(unit).map((): Vote[] => []);
  for (const task of voting) task.votes?.forEach((tally, segment) => void cast[segment]?.push({ task, tally }));
  return cast.map((votes) => countVotes(votes, unit));
}

function faultOf(unit: Unit, task: Task, counts: readonly VoteCount[]): TaskFault | null {
  for (const [segment, tally] of task.votes ?? []) {
    const [field] = kindOf(unit.kind).differingFields(tally, counts[segment]?.tally ?? tally);
    if (field) return { segment, field, message: `Its ${field} for segment ${segment} differs from the quorum's.` };
  }
  return null;
}

const reportedBy = (task: Task): readonly number[] => (task.votes ? [...task.votes.keys()] : task.segments);

/** `earners` are the tasks before it that earned. */
function judgeTask(unit: Unit, task: Task, counts: readonly VoteCount[], earners: readonly Task[]): Task {
  const reported = reportedBy(task);
  const settled = reported.every((segment) => counts[segment]?.tally);
  const fault = settled ? faultOf(unit, task, counts) : null;
  const paid = earners.filter((earner) => sameVoter(earner, task)).flatMap(reportedBy);
  const worth = weightOf(unit, paid.length > 0 ? reported.filter((segment) => !paid.includes(segment)) : reported);
  const pending = settled ? 0n : worth;
  const earned = settled && !fault ? worth : 0n;
  const outcome = fault ? 'invalid' : 'valid';
  const state = task.errorMessage !== null ? 'error' : settled ? outcome : 'pending';
  const same = state === task.state && pending === task.pending && earned === task.earned;
  return same && fault?.message === task.fault?.message ? task : { ...task, state, fault, pending, earned };
}

function judgeTasks(unit: Unit, voting: readonly Task[], counts: readonly VoteCount[]): Task[] {
  // A pruned task has no values left to judge, and keeps what it earned.
  const earners = unit.tasks.filter((task) => !task.votes && task.earned > 0n);
  const judged = new Map<Task, Task>();
  for (const task of voting) {
    const result = judgeTask(unit, task, counts, earners);
    if (result.earned > 0n) earners.push(result);
    judged.set(task, result);
  }
  return unit.tasks.map((task) => judged.get(task) ?? task);
}

/** The tasks that failed on a segment which is still not done. */
export function failuresOf(unit: Unit, counts: readonly VoteCount[]): Task[] {
  const unfinished = (task: Task, segment: number): boolean =>
    !task.votes?.has(segment) &&
    (!counts[segment]?.tally || (task.isCheck && unit.auditSegments.includes(segment) && !counts[segment].checked));
  return unit.tasks.filter((task) => hasFailed(task) && task.segments.some((segment) => unfinished(task, segment)));
}

/** A refused result says more about its host than about the unit, so more of those are allowed than of errors. */
export const areTooMany = (failures: readonly Task[]): boolean =>
  failures.length >= MAX_VOTES || failures.filter((task) => task.state === 'error').length >= MAX_ERRORS;

function stateOf(unit: Unit, counts: readonly VoteCount[]): UnitState {
  const unsettled = counts.filter((count) => !count.tally);
  if (unsettled.some((count) => count.votes.length >= MAX_VOTES)) return 'stuck';
  if (areTooMany(failuresOf(unit, counts))) return 'stuck';
  if (unsettled.length === 0) return 'validated';
  return unsettled.some((count) => count.split) ? 'disputed' : 'open';
}

function auditOf(unit: Unit, counts: readonly VoteCount[]): Unit['audit'] {
  const audited = unit.auditSegments.flatMap((segment) => counts[segment] ?? []);
  if (audited.length === 0) return null;
  if (audited.some((count) => !count.checked)) return 'waiting';
  return audited.some((count) => !count.tally && count.split) ? 'failed' : 'passed';
}

function needsOf(unit: Unit, state: UnitState, counts: readonly VoteCount[]): Need[] {
  if (state === 'stuck') return [];
  const holders = counts.map((): Task[] => []);
  for (const task of unit.tasks) {
    if (task.state === 'leased') for (const segment of task.segments) holders[segment]?.push(task);
  }
  const needs = counts.map((count, segment): Need => {
    const held = holders[segment] ?? [];
    if (count.tally) {
      const due = state === 'validated' && unit.auditSegments.includes(segment) && !count.checked;
      return { segment, want: 'audit', tasks: due && !held.some((task) => task.isCheck) ? 1 : 0, voters: [] };
    }
    const voted = count.votes.map((vote) => vote.task);
    // A holder whose late result has come in meanwhile will add no vote.
    const coming = held.filter((holder) => !voted.some((task) => sameVoter(task, holder)));
    const want = count.split ? 'dispute' : 'replica';
    return { segment, want, tasks: count.lacking - coming.length, voters: voted.concat(coming) };
  });
  return needs.filter((need) => need.tasks > 0);
}

/** The unit must not be pruned: that one has no values left. */
export function judge(unit: Unit): Verdict {
  const voting = unit.tasks.filter((task) => task.votes).sort((a, b) => (a.turn ?? 0) - (b.turn ?? 0));
  const counts = countSegments(unit, voting);
  const state = stateOf(unit, counts);
  const tally =
    state === 'validated' ? counts.map((count) => count.tally as AnyTally).reduce(kindOf(unit.kind).add) : null;
  const tasks = judgeTasks(unit, voting, counts);
  const needs = needsOf(unit, state, counts);
  return {
    unit: { ...unit, state, tally, tasks, audit: auditOf(unit, counts), ...offerOf(needs, tasks) },
    counts,
    needs,
    overturned: [...new Set(counts.filter((count) => count.split).flatMap((count) => overturnedIn(count, unit)))],
  };
}
