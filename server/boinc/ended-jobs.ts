// What a client's report of a job means. The results of one that succeeded have come with its upload.
import { printable } from '../../core/printable.js';
import type { Result } from '../../core/protocol/work.js';
import type { Context } from '../context.js';
import { HttpError } from '../errors.js';
import { meteredWork } from '../work/metered.js';
import type { ClientHost } from './client-hosts.js';
import type { EndedJob } from './client-request.js';
import type { KnownJob } from './jobs.js';

/**
 * The statuses of BOINC's lib/error_numbers.h that are no fault of the device: the client was stopped, the job was
 * never started or overdue, its card was taken out or stayed away, or the user or this server aborted it.
 */
const ABORTS = [199, 200, 201, 202, 203, 209, -197, -226, -232];
const LOG_LENGTH = 400;

/** Why the job failed, if it did. */
export function failureOf({ exitStatus, uploaded, log }: EndedJob): string | undefined {
  if ((uploaded && exitStatus === 0) || ABORTS.includes(exitStatus)) return undefined;
  const words = printable(log.replace(/(<\/?\w+>|\s)+/g, ' '));
  // The app's last words, if it got so far, and else the client's.
  const [before, ...errors] = words.split('Error: ');
  return `It ended with status ${exitStatus}. ${errors.at(-1)?.slice(0, LOG_LENGTH) ?? before?.slice(-LOG_LENGTH)}`.trim();
}

/** It passes over a task that has another result already, or that is not this host's. */
export async function reportUnlessDone(context: Context, host: ClientHost, id: string, result: Result): Promise<void> {
  try {
    await meteredWork(context).report(host, id, result);
  } catch (error) {
    if (!(error instanceof HttpError && [404, 409].includes(error.statusCode))) throw error;
  }
}

/** Hands back the tasks that have no result. The first of them carries a failure, so a job costs one strike. */
export async function endJob(context: Context, host: ClientHost, job: KnownJob, ended: EndedJob): Promise<void> {
  const message = failureOf(ended);
  if (job.taskIds.length === 0 && message) {
    await context.sql`update boinc_hosts set failed_at = ${context.now()} where host_id = ${host.id}`;
  }
  if (host.retired) return;
  // A request that was cut off halfway comes again, and must not blame a second task.
  const isWhole = job.openIds.length === job.taskIds.length;
  for (const [place, id] of job.openIds.entries()) {
    const error = message && isWhole && place === 0 ? { message } : undefined;
    await reportUnlessDone(context, host, id, { segments: [], error });
  }
}
