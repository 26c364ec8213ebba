import { countRanges } from '../count.js';
import type { Engine, Path } from '../engine.js';

export const MEASURE_START = 1n << 71n;

export interface Measurement {
  count: bigint;
  seconds: number;
  numbersPerSecond: number;
}

/** Times ever larger powers of two of numbers from 2^71, within about `seconds` in all, and returns the fastest. */
export async function measure(engine: Engine, path: Path | undefined, seconds: number): Promise<Measurement> {
  const deadline = performance.now() + seconds * 1000;
  let best: Measurement = { count: 0n, seconds: 0, numbersPerSecond: 0 };
  for (let bits = 14, first = true; ; first = false) {
    const count = 1n << BigInt(bits);
    const began = performance.now();
    await countRanges(engine, [{ start: MEASURE_START, count }], { path });
    const ms = performance.now() - began;
    const numbersPerSecond = (Number(count) * 1000) / ms;
    if (numbersPerSecond > best.numbersPerSecond) best = { count, seconds: ms / 1000, numbersPerSecond };
    // The first scan may have waited for a compiler, so it ends nothing.
    const doublings = Math.floor(Math.log2(Math.max(deadline - performance.now(), 0) / ms));
    if (doublings < 1 && !first) return best;
    bits += Math.min(Math.max(doublings - 1, 1), 4);
  }
}

export const measureSpeed = async (engine: Engine, path: Path | undefined, seconds: number): Promise<number> =>
  (await measure(engine, path, seconds)).numbersPerSecond;
