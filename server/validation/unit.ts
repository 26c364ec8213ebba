// A unit with its tasks: all that the validator reads, and all that it decides.
import type { UnitState } from '../../core/protocol/results.js';
import type { TaskState, UnitSize } from '../../core/protocol/work.js';
import { type Range, SEGMENTS_PER_UNIT, segmentOf } from '../../core/range.js';
import type { Tally } from '../../core/tally/full.js';
import type { Voter } from './voters.js';
import type { Votes } from './votes.js';

export interface Fault {
  segment: number;
  field: keyof Tally;
  message: string;
}

export interface Task extends Voter {
  id: string;
  nonce: string;
  state: TaskState;
  segments: readonly number[];
  leasedAt: Date;
  deadline: Date;
  charged: bigint;
  reportedAt: Date | null;
  reportSetupId: number | null;
  teamId: string | null;
  digest: string | null;
  /** Null if it casts no vote: not reported, refused, voided, or pruned. */
  votes: Votes | null;
  /** Its place among the unit's reports that voted. */
  turn: number | null;
  errorMessage: string | null;
  errorStart: bigint | null;
  voided: boolean;
  fault: Fault | null;
  pending: bigint;
  earned: bigint;
  /** Whether its voter has yet to have an audit drawn. */
  newcomer: boolean;
  /** Its host's strikes, when it was read. */
  strikes: number;
}

export type Want = 'audit' | 'dispute' | 'replica';

/** What a unit has to hand out, as its row shows it to leases. */
export interface Offer {
  wants: Want | null;
  barred: string | null;
}

export interface Unit extends Range, Offer {
  id: string;
  campaignId: number;
  size: UnitSize;
  segmentSize: bigint;
  quorum: number;
  auditRate: number;
  state: UnitState;
  tally: Tally | null;
  auditSegments: readonly number[];
  audit: 'waiting' | 'passed' | 'failed' | null;
  pruned: boolean;
  tasks: readonly Task[];
}

export type Shape = Pick<Unit, 'start' | 'count' | 'segmentSize'>;

const SEGMENTS = BigInt(SEGMENTS_PER_UNIT);
const ALL: readonly number[] = Array.from({ length: SEGMENTS_PER_UNIT }, (_, index) => index);

export const largeSizeOf = (miniSize: bigint): bigint => miniSize * SEGMENTS;
export const segmentSizeOf = (size: UnitSize, miniSize: bigint): bigint =>
  size === 'large' ? miniSize : miniSize / SEGMENTS;

export const segmentsOf = ({ count, segmentSize }: Shape): number[] =>
  ALL.slice(0, Number((count + segmentSize - 1n) / segmentSize));

export function numbersIn(unit: Shape, segments: readonly number[]): bigint {
  const short = Number(unit.count / unit.segmentSize);
  const full = BigInt(segments.length) * unit.segmentSize;
  return segments.includes(short) ? full - unit.segmentSize + segmentOf(unit, unit.segmentSize, short).count : full;
}

export const withTasks = (unit: Unit, change: (task: Task) => Task): Unit => ({
  ...unit,
  tasks: unit.tasks.map(change),
});

/** A set of segments as its bigint column holds it. */
export function toMask(segments: readonly number[]): string {
  if (segments.length === SEGMENTS_PER_UNIT) return '-1';
  const bits = segments.reduce((mask, index) => mask | (1n << BigInt(index)), 0n);
  return String(BigInt.asIntN(SEGMENTS_PER_UNIT, bits));
}

export function fromMask(mask: string): number[] {
  if (mask === '-1') return [...ALL];
  const bits = BigInt.asUintN(SEGMENTS_PER_UNIT, BigInt(mask)).toString(2);
  return ALL.filter((index) => bits[bits.length - 1 - index] === '1');
}
