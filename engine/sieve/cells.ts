// The cells that restore a walker's value from its low 16 bits: see kernels/sieve/cells.h.
//
// A value lies above `start * 3^c / 2^j` by its excess, which one halving takes from e to e / 2, or to (3e + 1) / 2.
// An undecided start has never fallen, and is not high now, so it cannot have grown for long: `greatestExcesses`
// follows the worst case through every score. The kernel's estimate of the product is too low by less than
// ESTIMATE_ERROR, from the rounding of the slope, the step and the base. Together they must stay below 2^16.
import { limbsOf } from '../opencl/limbs.js';
import { JUMP_BITS, ROUND_JUMPS } from './jumps.js';
import type { SieveRules } from './rules.js';
import { MOST_SIEVE_STRIPS } from './sweeps.js';

/** A start that has a cell has grown by less than 2^13, so a slope fits 32 bits. */
export const SLOPE_BITS = 19;

const CELL_WORDS = 10;
const SCORE_WORD = 8;
const ESTIMATE_ERROR = 2 ** (32 - SLOPE_BITS) + MOST_SIEVE_STRIPS + 4;

/** Of the starts that are undecided after that many halvings, by their count of odd steps. */
export function greatestExcesses<T>(rules: SieveRules<T>, halvings: number): Float64Array {
  const byOdd = new Float64Array(halvings + 1).fill(-Infinity);
  byOdd[0] = 0;
  for (let done = 1; done <= halvings; done++) {
    // Downwards, so that the two entries that it reads are those of the halving before. With no odd step, a start has fallen.
    for (let odd = done; odd >= 0; odd--) {
      const score = rules.oddGain * odd - rules.halvingLoss * done;
      const isDecided = score <= 0 || (rules.isExact && score >= rules.climb);
      byOdd[odd] = isDecided
        ? -Infinity
        : Math.max((3 * (byOdd[odd - 1] as number) + 1) / 2, (byOdd[odd] as number) / 2);
    }
  }
  return byOdd;
}

/** The odd numbers modulo 2^32 are a group in which each element's order divides 2^30. */
function inverseOf(odd: bigint): number {
  let [inverse, square] = [1, Number(BigInt.asUintN(32, odd))];
  for (let i = 0; i < 30; i++) [inverse, square] = [Math.imul(inverse, square), Math.imul(square, square)];
  return inverse;
}

/** The `Cell`s for strips of 2^stripBits starts. A start that its cell cannot restore counts as having climbed. */
export function cellTable<T>(rules: SieveRules<T>, stripBits: number, levels: number): Uint32Array {
  const { oddGain, halvingLoss, rows } = rules;
  const words = new Uint32Array(CELL_WORDS * levels * (rows + 1));
  for (let level = 0; level < levels; level++) {
    const halvings = stripBits + level * ROUND_JUMPS * JUMP_BITS;
    const excesses = greatestExcesses(rules, halvings);
    for (let row = 0; row <= rows; row++) {
      const at = CELL_WORDS * (level * (rows + 1) + row);
      const odd = row + Math.ceil((halvingLoss * halvings) / oddGain);
      const restores = (excesses[odd] ?? 0) + ESTIMATE_ERROR < 2 ** 16;
      if (!restores && rules.isExact) throw new Error('16 bits restore no value.');
      words[at + SCORE_WORD] = rules.climbed;
      if (row === rows || !restores) continue;
      const power = 3n ** BigInt(odd);
      const scale = (bits: number, limbs: number): number[] =>
        limbsOf((power << BigInt(bits)) >> BigInt(halvings), limbs);
      const score = oddGain * odd - halvingLoss * halvings;
      words.set([...scale(128, 5), ...scale(stripBits, 2), ...scale(SLOPE_BITS, 1), score, inverseOf(power)], at);
    }
  }
  return words;
}
