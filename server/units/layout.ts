// Which numbers a unit holds, and how they divide into segments.
import type { UnitSize } from '../../core/protocol/work.js';
import { type Range, SEGMENTS_PER_UNIT, segmentOf } from '../../core/range.js';
import type { Kind } from '../../core/tally/kinds.js';

export interface UnitLayout extends Range {
  kind: Kind;
  size: UnitSize;
  segmentSize: bigint;
}

const SEGMENTS = BigInt(SEGMENTS_PER_UNIT);
const ALL: readonly number[] = Array.from({ length: SEGMENTS_PER_UNIT }, (_, index) => index);

export const largeSizeOf = (miniSize: bigint): bigint => miniSize * SEGMENTS;
export const segmentSizeOf = (size: UnitSize, miniSize: bigint): bigint =>
  size === 'large' ? miniSize : miniSize / SEGMENTS;

export const segmentsOf = ({ count, segmentSize }: UnitLayout): number[] =>
  ALL.slice(0, Number((count + segmentSize - 1n) / segmentSize));

export function numbersIn(unit: UnitLayout, segments: readonly number[]): bigint {
  const short = Number(unit.count / unit.segmentSize);
  const full = BigInt(segments.length) * unit.segmentSize;
  return segments.includes(short) ? full - unit.segmentSize + segmentOf(unit, unit.segmentSize, short).count : full;
}

/** A set of segments as its bigint column holds it: bit i stands for segment i, so all 64 are -1. */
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
