// Times an engine on ranges whose answers are known, so that no wrong answer is ever called fast.
import type { AnyTally } from '../../core/tally/kinds.js';
import type { Piece } from '../../core/tally/pieces.js';
import type { Engine, Method } from '../engine.js';
import { checkPiece, KNOWN } from './known-answers.js';

export type Run = Piece<AnyTally>;

export interface TimedRun {
  run: Run;
  seconds: number;
  numbersPerSecond: number;
}

export async function timeRun(engine: Engine, run: Run, method: Method, signal?: AbortSignal): Promise<TimedRun> {
  await engine.prepare({ ...method, signal });
  const began = performance.now();
  await checkPiece(engine, run, method, signal);
  const seconds = (performance.now() - began) / 1000;
  return { run, seconds, numbersPerSecond: Number(run.count) / seconds };
}

/** Times the known runs from the shortest up, for as long as the next should take at most `seconds`. */
export async function timeLongestRun(engine: Engine, method: Method, seconds: number): Promise<TimedRun> {
  const [first, ...others] = KNOWN[method.kind].runs as [Run, ...Run[]];
  let timing = await timeRun(engine, first, method);
  for (const run of others) {
    // Short runs are mostly overhead, and say little about the next.
    if (timing.seconds > 0.02 && Number(run.count) / timing.numbersPerSecond > seconds) break;
    timing = await timeRun(engine, run, method);
  }
  return timing;
}
