// Worker threads for the jobs of jobs.ts, so that every core works and the event loop stays free.
import { availableParallelism } from 'node:os';
import { Tinypool } from 'tinypool';
import type * as jobs from './jobs.js';

type Jobs = typeof jobs;

export interface ThreadOptions {
  /** The most threads to use. The default is one for each core. */
  threads?: number;
  /** Ends the work, which then throws the signal's reason. */
  signal?: AbortSignal;
}

export interface Threads {
  run<Name extends keyof Jobs>(name: Name, argument: Parameters<Jobs[Name]>[0]): Promise<ReturnType<Jobs[Name]>>;
  /** How many more jobs it would take for every thread to have one in hand and one waiting. */
  readonly room: number;
}

/** Threads start when a job needs them, and all have ended when this returns. */
export async function withThreads<T>(
  { threads = availableParallelism(), signal }: ThreadOptions,
  use: (threads: Threads) => Promise<T>,
): Promise<T> {
  const pool = new Tinypool({
    filename: new URL('./jobs.js', import.meta.url).href,
    minThreads: 0,
    maxThreads: threads,
    // A thread builds its tables once, so it is worth keeping between jobs.
    idleTimeout: 60_000,
    // A thread would refuse some of the flags that its process may have, such as --input-type.
    execArgv: [],
  });
  let [unfinished, isOpen] = [0, true];
  try {
    return await use({
      async run(name, argument) {
        signal?.throwIfAborted();
        if (!isOpen) throw new Error('The threads have ended.');
        unfinished++;
        return pool.run(argument, { name }).finally(() => unfinished--);
      },
      get room() {
        return 2 * threads - unfinished;
      },
    });
  } finally {
    isOpen = false;
    await pool.destroy();
  }
}
