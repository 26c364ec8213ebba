// Cuts ranges into sweeps for the sieve, which takes any offsets, but only strips that lie within 64 of each other.
import { bitLength } from '../../core/numbers.js';
import { byStart, countOf, endOf, type Range } from '../../core/range.js';
import { MAX_STRIPS, type Sweep, sweepsOver } from '../schedule/strips.js';
import { SEED_BITS } from './seeds.js';

/** Two jumps carry a seed on to the strip's halvings. */
export const MOST_STRIP_BITS = 46;
/** The most that is planned at once: 64 of the longest strips. A backlog holds the remainder. */
export const MOST_PLANNED = MAX_STRIPS * 2 ** MOST_STRIP_BITS;

/** Making the classes of some offsets costs as much as walking them in this many strips. */
const CLASS_COST_IN_STRIPS = 5;
/** One more halving in a strip leaves this share of the classes. */
const LEFT_BY_A_HALVING = 0.96;

/** A sweep's cost, in numbers: so one of few strips is known to be slow for its size. */
export const costOf = ({ stripBits, strips, from, to }: Sweep): number =>
  (to - from) * (CLASS_COST_IN_STRIPS + strips.length * LEFT_BY_A_HALVING ** (stripBits - 40));

/** A strip's place among the 64 that begin with the sweep's first. */
export const placeOf = ({ stripBits, strips }: Sweep, strip: bigint): number =>
  Number((strip - (strips[0] as bigint)) >> BigInt(stripBits));

function inReach(sweep: Sweep): Sweep[] {
  const beyond = sweep.strips.findIndex((strip) => placeOf(sweep, strip) >= MAX_STRIPS);
  if (beyond < 0) return [sweep];
  return [
    { ...sweep, strips: sweep.strips.slice(0, beyond) },
    ...inReach({ ...sweep, strips: sweep.strips.slice(beyond) }),
  ];
}

/** Tries each size of strip that could suit, and takes the cheapest. All sweeps of a plan have the same. */
export function planSweeps(ranges: readonly Range[]): Sweep[] {
  const sorted = ranges.toSorted(byStart);
  const extent = endOf(sorted.at(-1) as Range) - (sorted[0] as Range).start;
  const countBits = bitLength(countOf(ranges) - 1n);
  const within = (bits: number): number => Math.min(Math.max(bits, SEED_BITS), MOST_STRIP_BITS);
  let best = { sweeps: [] as Sweep[], cost: Infinity };
  // From 128 strips for their numbers, to 32 from the first range to the last.
  for (let stripBits = within(countBits - 7); stripBits <= within(bitLength(extent - 1n) - 5); stripBits++) {
    const sweeps = sweepsOver(ranges, stripBits).flatMap(inReach);
    const cost = sweeps.reduce((sum, sweep) => sum + costOf(sweep), 0);
    if (cost < best.cost) best = { sweeps, cost };
  }
  return best.sweeps;
}
