import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const SIEVED_RANGES_FILE = fileURLToPath(new URL('../sieved-ranges.csv', import.meta.url));

/** The rows of sieved-ranges.csv, which were computed outside this project. Compare `summary` with `summaryOf`. */
export const SIEVED_RANGES = readFileSync(SIEVED_RANGES_FILE, 'utf8')
  .trim()
  .split('\n')
  .slice(1)
  .map((line) => {
    const [start, count, ...values] = line.split(',');
    return { start: BigInt(start), count: BigInt(count), summary: values.slice(0, 6).join() };
  });

export const sievedRow = (start, count) => SIEVED_RANGES.find((row) => row.start === start && row.count === count);

/** A tally as the file has it, where the finds are their count and the sum of their offsets. */
export function summaryOf({ start }, { maxSteps, maxStart, totalSteps, climbers, finds }) {
  const offsets = finds.reduce((sum, find) => sum + find - start, 0n);
  return [maxSteps, maxStart, totalSteps, climbers, finds.length, offsets].join();
}
