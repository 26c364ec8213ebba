import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { watchForJumps } from './clock.js';
import type { BackgroundJob, Context } from './context.js';
import { isUnavailable } from './database/connect.js';

async function repeat(job: BackgroundJob, context: Context, signal: AbortSignal): Promise<void> {
  const hasJumped = watchForJumps(context.now);
  while (!signal.aborted) {
    try {
      if (!(job.needsSteadyClock && hasJumped())) await job.run(context, signal);
    } catch (error) {
      if (isUnavailable(error)) context.log.warn({ job: job.name }, 'database unavailable');
      else context.log.error({ job: job.name, err: error }, 'job failed');
    }
    // The sleep rejects only when it is aborted, which ends the loop.
    await sleep(job.everySeconds * 1000, undefined, { signal }).catch(() => {});
  }
}

/** Runs each job now, and again after each pause. The function returned stops them, and waits for those under way. */
export function startJobs(jobs: readonly BackgroundJob[], context: Context): () => Promise<void> {
  const stopping = new AbortController();
  // Each job listens while it sleeps. Past ten, Node would warn of a leak.
  setMaxListeners(2 * jobs.length, stopping.signal);
  const loops = jobs.map((job) => repeat(job, context, stopping.signal));
  return async () => {
    stopping.abort();
    await Promise.all(loops);
  };
}
