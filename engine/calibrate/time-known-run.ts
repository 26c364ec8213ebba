// Times an engine on ranges whose answers are known, so that no wrong answer is ever called fast.
import type { Piece } from '../../core/tally/pieces.js';
import type { Engine, Path } from '../engine.js';
import { checkPiece, KNOWN_RUNS } from './known-answers.js';

export interface TimedRun {
  run: Piece;
  seconds: number;
  numbersPerSecond: number;
}

export async function timeRun(engine: Engine, run: Piece, path: Path, signal?: AbortSignal): Promise<TimedRun> {
  const began = performance.now();
  await checkPiece(engine, run, path, signal);
  const seconds = (performance.now() - began) / 1000;
  return { run, seconds, numbersPerSecond: Number(run.count) / seconds };
}

/** Times the known runs from the shortest up, for as long as the next should take at most `seconds`. */
export async function timeLongestRun(engine: Engine, path: Path, seconds: number): Promise<TimedRun> {
  const [first, ...others] = KNOWN_RUNS as [Piece, ...Piece[]];
  let timing = await timeRun(engine, first, path);
  for (const run of others) {
    // Short runs are mostly overhead, and say little about the next.
    if (timing.seconds > 0.02 && Number(run.count) / timing.numbersPerSecond > seconds) break;
    timing = await timeRun(engine, run, path);
  }
  return timing;
}
