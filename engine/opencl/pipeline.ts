// Keeps a device fed: a job on each lane, polled between sleeps.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Piece } from '../../core/tally/pieces.js';
import type { Throttle } from '../schedule/throttle.js';
import type { Forecast } from '../schedule/throughput-estimate.js';
import type { CommandQueue } from './command-queue.js';

/**
 * While the host reads one lane's tallies and gives it new work, the other keeps the device busy. A single lane with
 * batches of twice the size would halve the launches, but counts about 1% slower.
 */
export const LANES = 2;

/** Launches whose tallies are read back together. Its times are its share of the device's: lanes share it evenly. */
export interface Job<T> {
  forecast: Forecast;
  /** Called once its queue is done. It may give work back, to be counted another way. */
  collect(tookMs: number): Piece<T>[];
}

export interface JobSource<T> {
  /** Puts the next job on a lane's queue, if there is one. `idle` lanes want one now, this one among them. */
  submit(lane: number, idle: number): Job<T> | undefined;
}

/** How long to sleep before the next look. Waking costs CPU time, so looks are frequent only when a job is due. */
export function napMs(dueInMs: number, sure: boolean): number {
  return Math.max(Math.abs(dueInMs) * (sure && dueInMs > 0 ? 9 / 10 : 1 / 8), 1);
}

/** Runs the sources dry, the earlier ones first. However it ends, the queues are done by then. */
export async function* runJobs<T>(
  sources: readonly JobSource<T>[],
  queues: readonly CommandQueue[],
  throttle: Throttle,
  signal?: AbortSignal,
): AsyncGenerator<Piece<T>[]> {
  const running = new Map<number, { job: Job<T>; tookMs: number }>();
  let chargedAt = 0;
  const charge = (): void => {
    const now = performance.now();
    for (const run of running.values()) run.tookMs += (now - chargedAt) / running.size;
    chargedAt = now;
  };
  const feed = (): void => {
    for (const lane of queues.keys()) {
      for (const source of sources) {
        if (running.has(lane)) break;
        charge();
        const job = source.submit(lane, queues.length - running.size);
        if (job) running.set(lane, { job, tookMs: 0 });
      }
    }
  };
  try {
    for (;;) {
      await throttle.rest(signal);
      const busySince = performance.now();
      feed();
      if (running.size === 0) return;
      while (running.size > 0) {
        charge();
        const naps = [...running.values()].map(({ job: { forecast }, tookMs }) =>
          napMs((forecast.ms - tookMs) * running.size, forecast.sure),
        );
        await sleep(Math.min(...naps));
        signal?.throwIfAborted();
        const done = [...running].filter(([lane]) => queues[lane]?.isDone());
        if (done.length === 0) continue;
        charge();
        const pieces = done.flatMap(([lane, { job, tookMs }]) => {
          running.delete(lane);
          return job.collect(tookMs);
        });
        if (throttle.isOff) feed();
        yield pieces;
      }
      throttle.worked(performance.now() - busySince);
    }
  } finally {
    while (!queues.every((queue) => queue.isDone())) await sleep(1);
  }
}
