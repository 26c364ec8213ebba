// The seeds: the residues modulo 2^24 whose starts have climbed, or are undecided, after 24 halvings. They are 1 in
// 58. The twin rule ends there, so from a seed on only the score decides.
import { CLIMB, TWIN_HALVINGS } from '../../core/sieve.js';

export const SEED_BITS = TWIN_HALVINGS;
export const SEED_COUNT = 290_807;
/** Stands for the score of a start that has climbed. It is high enough to climb again in any jump. */
export const CLIMBED = 63;

/** The starts h * 2^24 + residue reach h * power + value. */
export interface Seed {
  residue: number;
  value: number;
  power: number;
  score: number;
}

interface Branch extends Seed {
  halvings: number;
  /** As in the definition: the score before the latest run of odd values, and the even values since. */
  run: number;
  evens: number;
}

/** Adds the seeds below a residue modulo 2^halvings. Its next bit decides whether the next value is odd. */
function grow(seeds: Seed[], { residue, value, power, score, halvings, run, evens }: Branch): void {
  if (halvings === SEED_BITS) return void seeds.push({ residue, value, power, score });
  for (const bit of [0, 1]) {
    const x = value + bit * power;
    const isOdd = x % 2 === 1;
    const nextScore = score === CLIMBED ? CLIMBED : score + (isOdd ? 2 : -3);
    const isTwin = !isOdd && evens === 1 && run <= 3;
    if (nextScore !== CLIMBED && (nextScore <= 0 || isTwin)) continue;
    grow(seeds, {
      residue: residue + bit * 2 ** halvings,
      value: (isOdd ? 3 * x + 1 : x) / 2,
      power: isOdd ? 3 * power : power,
      score: nextScore >= CLIMB ? CLIMBED : nextScore,
      halvings: halvings + 1,
      run: isOdd && evens > 0 ? score : run,
      evens: isOdd ? 0 : evens + 1,
    });
  }
}

/** By residue. */
export function listSeeds(): Seed[] {
  const seeds: Seed[] = [];
  grow(seeds, { residue: 0, value: 0, power: 1, score: 0, halvings: 0, run: 0, evens: 0 });
  return seeds.sort((a, b) => a.residue - b.residue);
}

/** How many numbers below `offset`, counted from a multiple of 2^24, have one of these ascending residues. */
export function seedsBelow(residues: Uint32Array, offset: number): number {
  const residue = offset % 2 ** SEED_BITS;
  let [low, high] = [0, residues.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((residues[middle] as number) < residue) low = middle + 1;
    else high = middle;
  }
  return Math.floor(offset / 2 ** SEED_BITS) * residues.length + low;
}

/** As kernels/sieve/find.cl reads them. */
export function packSeeds(seeds: readonly Seed[]): Uint32Array {
  const words = new Uint32Array(4 * seeds.length);
  seeds.forEach(({ residue, value, power, score }, index) => {
    words[4 * index] = ((value % 2 ** 8) << SEED_BITS) | residue;
    words[4 * index + 1] = value / 2 ** 8;
    words[4 * index + 2] = ((power % 2 ** 24) << 8) | score;
    words[4 * index + 3] = power / 2 ** 24;
  });
  return words;
}
