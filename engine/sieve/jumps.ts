// The sieve's jump tables. kernels/sieve/jumps.h and follow.h say how an entry is used.
import { CLIMB } from '../../core/sieve.js';

export const JUMP_BITS = 12;
export const ROUND_JUMPS = 4;

/** Some halvings take h * 2^halvings + residue to h * 3^odd + value. */
export interface Jump {
  odd: number;
  value: number;
  /** The least and the most that the score has gained after any of them. */
  lowest: number;
  highest: number;
}

export function jumpFrom(residue: number, halvings: number): Jump {
  const jump = { odd: 0, value: residue, lowest: 0, highest: 0 };
  for (let done = 1; done <= halvings; done++) {
    if (jump.value % 2 === 1) [jump.value, jump.odd] = [3 * jump.value + 1, jump.odd + 1];
    jump.value /= 2;
    const gain = 5 * jump.odd - 3 * done;
    [jump.lowest, jump.highest] = [Math.min(jump.lowest, gain), Math.max(jump.highest, gain)];
  }
  return jump;
}

/** Entries whose low 24 bits are `rest`, under the carry that makes the jump exact although it adds those too. */
function tableOf(halvings: number, rest: (jump: Jump) => number): Uint32Array {
  return Uint32Array.from({ length: 2 ** halvings }, (_, residue) => {
    const jump = jumpFrom(residue, halvings);
    const low = rest(jump);
    const carry = jump.value - Math.floor((residue * 3 ** jump.odd + (low >> (24 - halvings))) / 2 ** halvings);
    return (carry << 24) | low;
  });
}

/** A score's bytes are the score and 64 less it, and an event is a sum of 128 or more. */
export const scoringJumps = (halvings: number): Uint32Array =>
  tableOf(halvings, ({ odd, lowest, highest }) => ((128 - CLIMB + highest) << 16) | ((64 - lowest) << 8) | (4 * odd));

export const followingJumps = (halvings: number): Uint32Array => tableOf(halvings, ({ odd }) => 3 ** odd);
