import { countRanges } from '../count.js';
import type { Engine, ScanOptions } from '../engine.js';

export const MEASURE_START = 1n << 71n;

/** Times ever larger powers of two of numbers from 2^71, within about `seconds` in all, and gives the best speed. */
export async function measureSpeed(engine: Engine, options: ScanOptions, seconds: number): Promise<number> {
  const deadline = performance.now() + seconds * 1000;
  let numbersPerSecond = 0;
  for (let bits = 14, first = true; ; first = false) {
    const count = 1n << BigInt(bits);
    const began = performance.now();
    await countRanges(engine, [{ start: MEASURE_START, count }], options);
    const ms = performance.now() - began;
    numbersPerSecond = Math.max(numbersPerSecond, (Number(count) * 1000) / ms);
    // The first scan may have waited for a compiler, so it ends nothing.
    const doublings = Math.floor(Math.log2(Math.max(deadline - performance.now(), 0) / ms));
    if (doublings < 1 && !first) return numbersPerSecond;
    bits += Math.min(Math.max(doublings - 1, 1), 4);
  }
}
