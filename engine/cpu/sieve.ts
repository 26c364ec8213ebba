// The sieve in JavaScript: only the seeds are walked, by jumps that keep the score. A value is 12-bit limbs, so that a
// jump drops exactly one of them.
import { endOf, type Range } from '../../core/range.js';
import { CLIMB, DROPPED_NINTHS, LEAST_STRENGTH, PEAK_SHIFT, STRENGTH_LAG } from '../../core/sieve.js';
import { sumOf } from '../../core/tally/pieces.js';
import { NO_CLIMBERS, type SievedTally, sievedCount, sievedTallyOfOne } from '../../core/tally/sieved.js';
import { JUMP_BITS, type Jump, jumpFrom } from '../sieve/jumps.js';
import { listSeeds, SEED_BITS, seedsBelow } from '../sieve/seeds.js';
import { TAIL_BITS } from '../tail.js';
import type { Counted, CpuTables } from './count.js';

const LIMB = 2 ** JUMP_BITS;
const START_LIMBS = Math.ceil(128 / JUMP_BITS);
const MOST_LIMBS = 192 / JUMP_BITS;
/** No value within a jump, a 3n+1 included, has this many bits more than the one that it began with, or more. */
const HIDDEN_BITS = 10;
/** The peak of a start below 2^TAIL_BITS has at most this many bits. */
const TAIL_PEAK_BITS = 40;
const MAY_BE_A_FIND = -1;

const jumps = Array.from({ length: LIMB }, (_, residue) => jumpFrom(residue, JUMP_BITS));
const powers = Int32Array.from({ length: JUMP_BITS + 1 }, (_, odd) => 3 ** odd);
const keptNinths = Uint8Array.from({ length: 9 }, (_, ninth) => Number(!DROPPED_NINTHS.includes(ninth)));
let seedResidues: Uint32Array | undefined;

/** The start in hand, whose two low limbs are a seed's residue, and the value that it has reached. */
const start = new Int32Array(START_LIMBS);
const value = new Int32Array(MOST_LIMBS + 2);
let length = 0;

function restart(): void {
  for (let i = 0; i < START_LIMBS; i++) {
    value[i] = start[i] as number;
    if (start[i]) length = i + 1;
  }
}

const nextJump = (): Jump => jumps[value[0] as number] as Jump;
const bitsOfValue = (): number => JUMP_BITS * (length - 1) + 32 - Math.clz32(value[length - 1] as number);

/** Each sum is below 3^12 * 2^12 < 2^32. */
function jump({ odd, value: addend }: Jump): void {
  const power = powers[odd] as number;
  let carry = addend;
  length--;
  for (let i = 0; i < length; i++) {
    const sum = (Math.imul(value[i + 1] as number, power) + carry) | 0;
    value[i] = sum & (LIMB - 1);
    carry = sum >>> JUMP_BITS;
  }
  for (; carry > 0; carry >>>= JUMP_BITS) value[length++] = carry & (LIMB - 1);
}

/** For a seed, which has passed the twin rule and cannot fall in its first two jumps. */
function climbs(): boolean {
  restart();
  for (let score = 0, halvings = 0; ; halvings += JUMP_BITS) {
    const next = nextJump();
    if (score + next.highest >= CLIMB) return true;
    if (score + next.lowest <= 0 && halvings >= SEED_BITS) return false;
    score += 5 * next.odd - 3 * JUMP_BITS;
    jump(next);
  }
}

/** A climber's steps, unless it may be a find or passes a limit. */
function ordinarySteps({ tail, deviceStepLimit }: CpuTables): number {
  restart();
  const bits = bitsOfValue();
  let [steps, peakBits] = [0, TAIL_PEAK_BITS];
  while (bitsOfValue() > TAIL_BITS) {
    if (length > MOST_LIMBS || steps > deviceStepLimit) return MAY_BE_A_FIND;
    peakBits = Math.max(peakBits, bitsOfValue() + HIDDEN_BITS);
    const next = nextJump();
    steps += JUMP_BITS + next.odd;
    jump(next);
  }
  steps += tail[(value[0] as number) + (length > 1 ? (value[1] as number) * LIMB : 0)] as number;
  // The strength is 8 odd - 3 steps. Since 2^halvings > start * 3^odd, odd < (steps - log2(start)) / log2(6).
  const mostStrength = (8 * (steps - (bits - 1))) / Math.log2(6) - 3 * steps;
  const mayBeStrong = mostStrength >= Math.max(LEAST_STRENGTH, bits - STRENGTH_LAG);
  return mayBeStrong || peakBits + PEAK_SHIFT > 2 * (bits - 1) ? MAY_BE_A_FIND : steps;
}

export function sieveRange(range: Range, tables: CpuTables): Counted<SievedTally> {
  seedResidues ??= Uint32Array.from(listSeeds(), (seed) => seed.residue);
  const period = 1n << BigInt(SEED_BITS);
  const ordinary = { ...NO_CLIMBERS };
  const left: SievedTally[] = [];
  for (let base = range.start - (range.start % period); base < endOf(range); base += period) {
    const first = seedsBelow(seedResidues, Math.max(Number(range.start - base), 0));
    const end = seedsBelow(seedResidues, Math.min(Number(endOf(range) - base), 2 ** SEED_BITS));
    const baseNinth = Number(base % 9n);
    for (let i = 2; i < START_LIMBS; i++) start[i] = Number(BigInt.asUintN(JUMP_BITS, base >> BigInt(JUMP_BITS * i)));
    for (let seed = first; seed < end; seed++) {
      const residue = seedResidues[seed] as number;
      if (!keptNinths[(baseNinth + residue) % 9]) continue;
      start[0] = residue & (LIMB - 1);
      start[1] = residue >> JUMP_BITS;
      if (!climbs()) continue;
      const steps = ordinarySteps(tables);
      if (steps === MAY_BE_A_FIND) left.push(sievedTallyOfOne(base + BigInt(residue), tables.stepLimit));
      else {
        ordinary.climbers++;
        ordinary.totalSteps += BigInt(steps);
        if (steps > ordinary.maxSteps) [ordinary.maxSteps, ordinary.maxStart] = [steps, base + BigInt(residue)];
      }
    }
  }
  return { tally: sumOf(sievedCount, [ordinary, ...left]) as SievedTally, left: left.length };
}
