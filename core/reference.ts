// The definition, one step at a time in BigInt, with no table: what everything faster is measured against.
import { Failure } from './failure.js';

/** A search gives up on a start after this many steps, and reports it by name. */
export const STEP_LIMIT = 1_000_000;

export class StepLimitError extends Failure {
  constructor(
    readonly start: bigint,
    readonly limit: number,
  ) {
    super(`${start} did not reach 1 within ${limit} steps.`);
  }
}

export const nextValue = (n: bigint): bigint => (n & 1n ? 3n * n + 1n : n >> 1n);

/** The steps from `start` to 1, how many of them are 3n+1, and the highest value on the way, the start included. */
export function follow(start: bigint, limit = STEP_LIMIT): { steps: number; oddSteps: number; peak: bigint } {
  let [steps, oddSteps, peak] = [0, 0, start];
  for (let n = start; n !== 1n; steps++) {
    if (steps >= limit) throw new StepLimitError(start, limit);
    const next = nextValue(n);
    if (next > n) {
      oddSteps++;
      if (next > peak) peak = next;
    }
    n = next;
  }
  return { steps, oddSteps, peak };
}

export const stepsOf = (start: bigint, limit = STEP_LIMIT): number => follow(start, limit).steps;

/** Whether `start` takes exactly `steps`. The work is bounded by the lesser of that and its true steps. */
export function takesSteps(start: bigint, steps: number): boolean {
  try {
    return stepsOf(start, steps) === steps;
  } catch (error) {
    if (error instanceof StepLimitError) return false;
    throw error;
  }
}
