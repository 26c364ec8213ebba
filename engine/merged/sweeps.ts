// Cuts ranges into what the merged path can take, and leaves the rest to the direct one.
import { bitLength, greater, lesser } from '../../core/numbers.js';
import { countOf, endOf, type Range } from '../../core/range.js';
import { MAX_STRIPS } from '../opencl/device-tally.js';
import { MOST_STRIP_BITS } from './lists.js';
import { MOST_BITS_PAST_SEED, MOST_SEED_BITS } from './seeds.js';

/** The same offsets, from `from` to `to`, in several strips. Each strip's part lies within one range. */
export interface Sweep {
  stripBits: number;
  /** Both offsets are multiples of 2^grainBits. */
  grainBits: number;
  /** The strips' first starts, ascending: multiples of 2^stripBits, and not 0. */
  strips: bigint[];
  from: number;
  to: number;
}

export interface SweepRules {
  /** The largest grain that is of any use. */
  blockBits: number;
  /** Fewer numbers than this, or lower starts, are not worth a sweep. */
  leastNumbers: number;
  leastStart: bigint;
}

const LEAST_STRIP_BITS = 4;
/** A ragged edge is at most this many bits shorter than a strip. */
const EDGE_BITS = 4;

export const rangesOf = ({ strips, from, to }: Sweep): Range[] =>
  strips.map((strip) => ({ start: strip + BigInt(from), count: BigInt(to - from) }));

const between = (start: bigint, end: bigint): Range[] => (start < end ? [{ start, count: end - start }] : []);

/** Sweeps for one size of strip, and the edges that they leave. */
function cut(ranges: readonly Range[], stripBits: number, rules: SweepRules): { sweeps: Sweep[]; rest: Range[] } {
  const size = 1n << BigInt(stripBits);
  const fullGrain = Math.max(Math.min(stripBits, rules.blockBits), stripBits - MOST_BITS_PAST_SEED);
  const ragged = ranges.some(({ start, count }) => (start | count) % (1n << BigInt(fullGrain)) !== 0n);
  const grainBits = ragged ? Math.min(fullGrain, Math.max(stripBits - EDGE_BITS, LEAST_STRIP_BITS)) : fullGrain;
  const grain = 1n << BigInt(grainBits);

  const rest: Range[] = [];
  const parts: { strip: bigint; from: number; to: number }[] = [];
  for (const range of ranges) {
    const start = lesser(
      ((greater(range.start, greater(size, rules.leastStart)) + grain - 1n) / grain) * grain,
      endOf(range),
    );
    const end = greater((endOf(range) / grain) * grain, start);
    rest.push(...between(range.start, start), ...between(end, endOf(range)));
    for (let strip = start - (start % size); strip < end && start < end; strip += size) {
      parts.push({ strip, from: Number(greater(start - strip, 0n)), to: Number(lesser(end - strip, size)) });
    }
  }
  parts.sort((a, b) => Number(a.strip - b.strip));

  const sweeps: Sweep[] = [];
  const borders = [...new Set(parts.flatMap(({ from, to }) => [from, to]))].sort((a, b) => a - b);
  borders.slice(1).forEach((to, index) => {
    const from = borders[index] as number;
    const strips = parts.filter((part) => part.from <= from && to <= part.to).map((part) => part.strip);
    const each = Math.ceil(strips.length / Math.ceil(strips.length / MAX_STRIPS));
    for (let first = 0; first < strips.length; first += each) {
      sweeps.push({ stripBits, grainBits, strips: strips.slice(first, first + each), from, to });
    }
  });
  return { sweeps, rest };
}

/** The most that is planned at once: four times 64 of the longest strips. A backlog holds the remainder. */
export const MOST_PLANNED = 4 * MAX_STRIPS * 2 ** MOST_STRIP_BITS;

/** Longer strips merge more starts, and more strips share the cost of merging: so up to 64, as long as can be. */
export function planSweeps(ranges: readonly Range[], rules: SweepRules): { sweeps: Sweep[]; rest: Range[] } {
  const sweeps: Sweep[] = [];
  let rest = [...ranges];
  let most = Math.min(MOST_STRIP_BITS, Math.min(rules.blockBits, MOST_SEED_BITS) + MOST_BITS_PAST_SEED);
  while (most >= LEAST_STRIP_BITS && countOf(rest) >= rules.leastNumbers) {
    const longest = rest.reduce((length, range) => greater(length, range.count), 1n);
    const fitting = Math.min(bitLength((countOf(rest) - 1n) / BigInt(MAX_STRIPS)), bitLength(longest - 1n));
    const stripBits = Math.min(most, Math.max(fitting, LEAST_STRIP_BITS));
    const planned = cut(rest, stripBits, rules);
    sweeps.push(...planned.sweeps);
    rest = planned.rest;
    most = stripBits - EDGE_BITS;
  }
  const isWorthIt = ({ strips, from, to }: Sweep): boolean => strips.length * (to - from) >= rules.leastNumbers;
  return {
    sweeps: sweeps.filter(isWorthIt),
    rest: [...rest, ...sweeps.filter((sweep) => !isWorthIt(sweep)).flatMap(rangesOf)],
  };
}
