// The cells that restore a walker's value from its low 16 bits: see kernels/sieve/cells.h.
//
// A value lies above `start * 3^c / 2^j` by its excess, which one halving takes from e to e / 2, or to (3e + 1) / 2.
// An undecided start has kept its score from 1 to 41, so it cannot have grown for long: `greatestExcess` follows the
// worst case through every score. The kernel's estimate of the product is too low by less than 2^12 + 2^7, from the
// rounding of the slope and the step. Together they must stay below 2^16.
import { CLIMB } from '../../core/sieve.js';
import { limbsOf } from '../opencl/limbs.js';
import { JUMP_BITS, ROUND_JUMPS } from './jumps.js';
import { CLIMBED } from './seeds.js';

/** A level's scores lie 5 apart. A start that has climbed looks up a few cells past its level's, and ignores them. */
export const LEVEL_CELLS = Math.floor((CLIMB - 1) / 5) + 1;
export const SPARE_CELLS = Math.floor(CLIMBED / 5) + 1 - LEVEL_CELLS;
/** From 24 halvings on, an undecided start has grown by less than 2^12, so a slope fits 32 bits. */
export const SLOPE_BITS = 20;

const CELL_WORDS = 10;
const ESTIMATE_ERROR = 2 ** (32 - SLOPE_BITS) + 2 ** 7;

/** Of any start that is undecided after that many halvings, or fewer. */
export function greatestExcess(halvings: number): number {
  let byScore = [0];
  let greatest = 0;
  for (let done = 0; done < halvings; done++) {
    const before = (score: number): number => byScore[score] ?? -Infinity;
    byScore = Array.from({ length: CLIMB }, (_, score) =>
      score === 0 ? -Infinity : Math.max((3 * before(score - 2) + 1) / 2, before(score + 3) / 2),
    );
    greatest = Math.max(greatest, ...byScore);
  }
  return greatest;
}

/** The odd numbers modulo 2^32 are a group in which each element's order divides 2^30. */
function inverseOf(odd: bigint): number {
  let [inverse, square] = [1, Number(BigInt.asUintN(32, odd))];
  for (let i = 0; i < 30; i++) [inverse, square] = [Math.imul(inverse, square), Math.imul(square, square)];
  return inverse;
}

/** The `Cell`s for strips of 2^stripBits starts. A cell that no score has is all zeros. */
export function cellTable(stripBits: number, levels: number): Uint32Array {
  const halvingsAt = (level: number): number => stripBits + level * ROUND_JUMPS * JUMP_BITS;
  if (greatestExcess(halvingsAt(levels)) + ESTIMATE_ERROR >= 2 ** 16) throw new Error('16 bits restore no value.');
  const words = new Uint32Array(CELL_WORDS * (levels * LEVEL_CELLS + SPARE_CELLS));
  for (let level = 0; level < levels; level++) {
    const halvings = halvingsAt(level);
    for (let score = 1; score < CLIMB; score++) {
      const odd = (score + 3 * halvings) / 5;
      if (!Number.isInteger(odd)) continue;
      const power = 3n ** BigInt(odd);
      const scale = (bits: number, limbs: number): number[] =>
        limbsOf((power << BigInt(bits)) >> BigInt(halvings), limbs);
      const cell = [...scale(128, 5), ...scale(stripBits, 2), ...scale(SLOPE_BITS, 1), score, inverseOf(power)];
      words.set(cell, CELL_WORDS * (level * LEVEL_CELLS + Math.floor(score / 5)));
    }
  }
  return words;
}
