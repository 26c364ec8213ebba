// What a result makes of its task, before the validator compares it with others.
import { hash } from 'node:crypto';
import { InputError } from '../../core/failure.js';
import type { Result } from '../../core/protocol/work.js';
import { contains, segmentOf } from '../../core/range.js';
import { type AnyTally, type Kind, kindOf, type Tallies } from '../../core/tally/kinds.js';
import { cancelled } from '../units/cancel.js';
import { type UnitLayout, weightOf } from '../units/layout.js';
import type { Task, TaskFault, Unit } from '../units/unit.js';
import type { Votes } from '../units/votes.js';
import { countSegments } from '../validation/judge.js';

type Reported = Result['segments'][number];

/** The segment's tally, if it has the fields of this kind. */
const TALLY_IN: { [K in Kind]: (segment: Reported) => Tallies[K] | undefined } = {
  full: ({ maxSteps, maxStart, totalSteps, climbers }) =>
    maxStart === null || climbers !== undefined ? undefined : { maxSteps, maxStart, totalSteps },
  sieved: ({ climbers, finds, maxSteps, maxStart, totalSteps }) =>
    climbers === undefined || finds === undefined ? undefined : { climbers, maxSteps, maxStart, totalSteps, finds },
};

/** In the order of the segments. */
export function votesOf(kind: Kind, { segments }: Result): Votes {
  const votes = new Map<number, AnyTally>();
  for (const segment of segments.toSorted((a, b) => a.index - b.index)) {
    const tally = TALLY_IN[kind](segment);
    if (!tally) {
      const fields = kindOf(kind).fields.join(', ');
      throw new InputError(`segments: This is a ${kind} task, so each segment must give exactly these: ${fields}.`);
    }
    if (votes.has(segment.index)) throw new InputError('segments: An index appears twice.');
    votes.set(segment.index, tally);
  }
  return votes;
}

/** Tells a repeat of a result from a different one, also after retention has dropped its votes. */
export function digestOf(kind: Kind, votes: Votes): string {
  let text = '';
  for (const [index, tally] of votes) text += `${index} ${kindOf(kind).digestLine(tally)}\n`;
  return String(hash('sha256', text, 'buffer').readBigInt64BE());
}

export function requireOwnSegments(unit: UnitLayout, task: Pick<Task, 'segments'>, { segments, error }: Result): void {
  const foreign = segments.find(({ index }) => !task.segments.includes(index));
  if (foreign) throw new InputError(`segments: Segment ${foreign.index} is not part of this task.`);
  const start = error?.start;
  if (start !== undefined && !task.segments.some((i) => contains(segmentOf(unit, unit.segmentSize, i), start))) {
    throw new InputError(`error.start: ${start} is not part of this task.`);
  }
}

function onOpenSegments(unit: Unit, task: Task, votes: Votes): Votes {
  if (unit.pruned) return new Map();
  const counts = countSegments(unit);
  const audits = (segment: number): boolean =>
    task.isCheck && unit.auditSegments.includes(segment) && !counts[segment]?.checked;
  return new Map([...votes].filter(([segment]) => !counts[segment]?.tally || audits(segment)));
}

export interface Arrival {
  votes: Votes;
  error: Result['error'];
  /** What screening found. */
  fault: TaskFault | undefined;
  shutOut: boolean;
}

/** `task` already bears the time and the digest of the report. */
export function withResult(unit: Unit, task: Task, { votes, error, fault, shutOut }: Arrival): Task {
  if (task.voided || task.state === 'cancelled' || shutOut) return cancelled(task);
  const failure = error && {
    errorMessage: error.message.replace(/[\p{Cc}\p{Cs}]+/gu, ' ').trim(),
    errorStart: error.start ?? null,
  };
  if (fault) return { ...task, ...failure, state: 'invalid', fault };
  const late = task.state === 'expired' || task.deadline < (task.reportedAt as Date);
  const counted = late ? onOpenSegments(unit, task, votes) : votes;
  // Only what is handed back in time is refunded.
  const charged = late || failure ? task.charged : weightOf(unit, [...votes.keys()]);
  if (counted.size === 0) {
    return { ...task, ...failure, charged, state: failure ? 'error' : late ? 'expired' : 'cancelled' };
  }
  const turn = Math.max(0, ...unit.tasks.map((other) => other.turn ?? 0)) + 1;
  return { ...task, ...failure, charged, state: failure ? 'error' : 'pending', votes: counted, turn };
}
