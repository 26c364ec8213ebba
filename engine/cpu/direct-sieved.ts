// The direct path of the sieved count in JavaScript. It is the definition in BigInt, after a quick look at each start's
// low 32 bits, and shares nothing with the sieve.
import type { Range } from '../../core/range.js';
import { CLIMB, DROPPED_NINTHS, TWIN_HALVINGS } from '../../core/sieve.js';
import { sumOf } from '../../core/tally/pieces.js';
import { NO_CLIMBERS, type SievedTally, sievedCount, sievedTallyOfOne } from '../../core/tally/sieved.js';
import type { Counted, CpuTables } from './count.js';

/** Whether the first 32 halvings leave it open. Each of them spoils one more of the high bits of `x`. */
function mayClimb(x: number): boolean {
  for (let halvings = 1, score = 0, run = 0, evens = 0; halvings <= 32 && score < CLIMB; halvings++) {
    const isOdd = (x & 1) === 1;
    if (isOdd && evens > 0) run = score;
    x = (isOdd ? Math.imul(x, 3) + 1 : x) >>> 1;
    score += isOdd ? 2 : -3;
    evens = isOdd ? 0 : evens + 1;
    if (score <= 0 || (evens === 2 && run <= 3 && halvings <= TWIN_HALVINGS)) return false;
  }
  return true;
}

export function sieveEachStart({ start, count }: Range, { stepLimit }: CpuTables): Counted<SievedTally> {
  const [low, ninth, end] = [Number(BigInt.asUintN(32, start)), Number(start % 9n), Number(count)];
  const climbers: SievedTally[] = [];
  for (let offset = 0; offset < end; offset++) {
    if (!mayClimb((low + offset) | 0) || DROPPED_NINTHS.includes((ninth + offset) % 9)) continue;
    const tally = sievedTallyOfOne(start + BigInt(offset), stepLimit);
    if (tally.climbers > 0n) climbers.push(tally);
  }
  return { tally: sumOf(sievedCount, climbers) ?? NO_CLIMBERS, left: climbers.length };
}
