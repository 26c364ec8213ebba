// The tables that let completion search backwards many links at a time, and skip what leads nowhere.
//
// Backwards, a value x is reached from 2x, which is 3 weaker, and if x is 2 modulo 3 also from (2x - 1) / 3, which is
// 2 stronger. A value's *height* is its strength above the search's floor. The search never goes below height 1, and
// looks for the values of height CLIMB or more. Each odd link uses up one ternary digit, so the last k digits of x
// decide all its ways back through k odd links.
import { CLIMB } from '../../core/sieve.js';

const JUMP_ODD_LINKS = 6;
/** A value is held in limbs of this base, and a jump uses up the lowest. */
export const LIMB = 3 ** JUMP_ODD_LINKS;
/** No jump from this height or below can pass a value of height CLIMB on its way. Higher values take single links. */
export const HIGHEST_JUMP = CLIMB - 1 - 2 * (JUMP_ODD_LINKS - 1);

/** A way back from every value `q * LIMB + r` of one residue r, to `q * factor + offset`. */
interface Branch {
  /** How far the height falls at most on the way. */
  dip: number;
  /** At most 2^19, and above `offset`, so that a limb times this, with its carry, fits in 29 bits. */
  factor: number;
  offset: number;
  /** The change in height. */
  gain: number;
  steps: number;
}

const evenLink = ({ dip, factor, offset, gain, steps }: Branch): Branch => ({
  dip: Math.max(dip, 3 - gain),
  factor: 2 * factor,
  offset: 2 * offset,
  gain: gain - 3,
  steps: steps + 1,
});

const oddLink = ({ dip, factor, offset, gain, steps }: Branch): Branch => ({
  dip,
  factor: (2 * factor) / 3,
  offset: (2 * offset - 1) / 3,
  gain: gain + 2,
  steps: steps + 2,
});

const linksFrom = (from: Branch): Branch[] =>
  from.offset % 3 === 2 ? [oddLink(from), evenLink(from)] : [evenLink(from)];

/** The ways on from `from` that end with the odd link that uses up the limb's last digit. */
function jumpsFrom(from: Branch): Branch[] {
  if (from.dip >= HIGHEST_JUMP) return [];
  if (from.factor % 3 !== 0) return [from];
  return from.offset % 3 === 0 ? [] : linksFrom(from).flatMap(jumpsFrom);
}

/**
 * For each residue modulo 3^digits, a height below which no value of that residue has a way back to height CLIMB.
 * From a lower one, every way falls to the floor within `digits` odd links.
 */
function leastHeights(digits: number): Uint8Array {
  if (digits === 0) return Uint8Array.of(1);
  const shorter = leastHeights(digits - 1);
  const heights = new Uint8Array(3 * shorter.length).fill(CLIMB);
  for (let residue = 0; residue < heights.length; residue++) {
    // No odd link leads to a multiple of 3, nor to any of its doubles.
    if (residue % 3 === 0) continue;
    let least = CLIMB;
    for (let x = residue, dip = 0; dip + 1 < least; x = (2 * x) % heights.length, dip += 3) {
      if (x % 3 !== 2) continue;
      const afterOddLink = shorter[((2 * x - 1) / 3) % shorter.length] as number;
      least = Math.min(least, dip + Math.max(1, afterOddLink - 2));
    }
    heights[residue] = least;
  }
  return heights;
}

/** The places of a branch's fields in `BranchTables.branches`. */
export const [DIP, FACTOR, OFFSET, GAIN, STEPS, BRANCH_SIZE] = [0, 1, 2, 3, 4, 5];

export interface BranchTables {
  /** Lists of branches, each by rising dip, and each ended by one whose dip no height can pay. */
  branches: Int32Array;
  /** Where a list starts: at r for the jumps of residue r, and at LIMB + r for its single links. */
  firsts: Int32Array;
  longestList: number;
  /** By a value's two lowest limbs. */
  leastHeight: Uint8Array;
}

export function branchTables(): BranchTables {
  const origins = Array.from({ length: LIMB }, (_, offset) => ({ dip: 0, factor: LIMB, offset, gain: 0, steps: 0 }));
  const lists = [...origins.map(jumpsFrom), ...origins.map(linksFrom)];
  const fields: number[] = [];
  const firsts = Int32Array.from(lists, (list) => {
    const first = fields.length;
    for (const { dip, factor, offset, gain, steps } of list.sort((a, b) => a.dip - b.dip)) {
      fields.push(dip, factor, offset, gain, steps);
    }
    fields.push(2 ** 30);
    return first;
  });
  return {
    branches: Int32Array.from(fields),
    firsts,
    longestList: Math.max(...lists.map((list) => list.length)),
    leastHeight: leastHeights(2 * JUMP_ODD_LINKS),
  };
}
