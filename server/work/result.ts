// What a result makes of its task, before the validator compares it with others.
import { hash } from 'node:crypto';
import { InputError } from '../../core/failure.js';
import type { Result } from '../../core/protocol/work.js';
import { contains, segmentOf } from '../../core/range.js';
import { type Kind, kindOf } from '../../core/tally/kinds.js';
import { cancelled } from '../units/cancel.js';
import { numbersIn } from '../units/layout.js';
import type { Task, Unit } from '../units/unit.js';
import type { Votes } from '../units/votes.js';
import { judge } from '../validation/judge.js';
import { screen } from '../validation/screen.js';

/** In the order of the segments. */
export function votesOf({ segments }: Result): Votes {
  const votes = new Map(segments.toSorted((a, b) => a.index - b.index).map((tally) => [tally.index, tally]));
  if (votes.size < segments.length) throw new InputError('segments: An index appears twice.');
  return votes;
}

/** Tells a repeat of a result from a different one, also after retention has dropped its votes. */
export function digestOf(kind: Kind, votes: Votes): string {
  let text = '';
  for (const [index, tally] of votes) text += `${index} ${kindOf(kind).digestLine(tally)}\n`;
  return String(hash('sha256', text, 'buffer').readBigInt64BE());
}

export function requireOwnSegments(unit: Unit, task: Task, { segments, error }: Result): void {
  const foreign = segments.find(({ index }) => !task.segments.includes(index));
  if (foreign) throw new InputError(`segments: Segment ${foreign.index} is not part of this task.`);
  const start = error?.start;
  if (start !== undefined && !task.segments.some((i) => contains(segmentOf(unit, unit.segmentSize, i), start))) {
    throw new InputError(`error.start: ${start} is not part of this task.`);
  }
}

function onOpenSegments(unit: Unit, task: Task, votes: Votes): Votes {
  if (unit.pruned) return new Map();
  const { counts } = judge(unit);
  const audits = (segment: number): boolean =>
    task.isCheck && unit.auditSegments.includes(segment) && !counts[segment]?.checked;
  return new Map([...votes].filter(([segment]) => !counts[segment]?.tally || audits(segment)));
}

/** `task` already bears the time and the digest of the report. */
export function withResult(unit: Unit, task: Task, votes: Votes, error: Result['error'], shutOut: boolean): Task {
  if (task.voided || task.state === 'cancelled' || shutOut) return cancelled(task);
  const failure = error && {
    errorMessage: error.message.replace(/[\p{Cc}\p{Cs}]+/gu, ' ').trim(),
    errorStart: error.start ?? null,
  };
  const fault = screen(unit, votes);
  if (fault) return { ...task, ...failure, state: 'invalid', fault };
  const late = task.state === 'expired' || task.deadline < (task.reportedAt as Date);
  const counted = late ? onOpenSegments(unit, task, votes) : votes;
  // Only what is handed back in time is refunded.
  const charged = late || failure ? task.charged : numbersIn(unit, [...votes.keys()]);
  if (counted.size === 0) {
    return { ...task, ...failure, charged, state: failure ? 'error' : late ? 'expired' : 'cancelled' };
  }
  const turn = Math.max(0, ...unit.tasks.map((other) => other.turn ?? 0)) + 1;
  return { ...task, ...failure, charged, state: failure ? 'error' : 'pending', votes: counted, turn };
}
