// How much a processor is given, and how its tasks are packed into jobs.
import { MAX_JOB_TASKS } from '../../core/boinc/job.js';
import { type LeasedTask, MAX_HELD_TASKS } from '../../core/protocol/work.js';
import { KINDS } from '../../core/tally/kinds.js';
import { numbersIn } from '../units/layout.js';
import { type HostSpeeds, secondsFor } from '../work/speeds.js';
import type { Processor } from './processors.js';

const SHORTEST_JOB_SECONDS = 300;
/** A job counts for at least so many times as long as the app takes to start. */
const STARTS_PER_JOB = 30;
/** What a client is sure to have room for. */
const MAX_TASKS_OF_A_HOST = 1024;

export const jobSecondsFor = ({ startSeconds }: { startSeconds: number }): number =>
  Math.max(SHORTEST_JOB_SECONDS, STARTS_PER_JOB * startSeconds);

/** Each card may hold what one worker may. */
export const mostTasksOf = ({ jobsAtOnce }: Processor): number =>
  Math.min(MAX_HELD_TASKS * jobsAtOnce, MAX_TASKS_OF_A_HOST);

export function secondsOfTasks(host: HostSpeeds, tasks: readonly LeasedTask[]): number {
  const secondsOf = ({ kind, size, start, count, segmentSize, segments, check }: LeasedTask): number => {
    const unit = { kind, size, start: BigInt(start), count: BigInt(count), segmentSize: BigInt(segmentSize) };
    return secondsFor(host, { kind, numbers: numbersIn(unit, segments), direct: check });
  };
  return tasks.reduce((sum, task) => sum + secondsOf(task), 0);
}

/**
 * The counting time to lease: what is asked for, and a whole job for each idle processor. But a processor never holds
 * more than it can count in half of the shortest deadline, since it also works for other projects. And one that
 * has work waits until it has room for a whole job.
 */
export function secondsToLease(
  { wanted, jobsAtOnce, availability }: Processor,
  { jobSeconds, heldSeconds, deadlineSeconds }: { jobSeconds: number; heldSeconds: number; deadlineSeconds: number },
): number {
  const room = (deadlineSeconds / 2) * availability * jobsAtOnce - heldSeconds;
  if (heldSeconds > 0 && room < jobSeconds) return 0;
  return Math.min(Math.max(wanted.seconds, wanted.jobs * jobSeconds), room);
}

/** Each job takes `jobSeconds` or more, as far as the tasks allow. Tasks of one kind go together. */
export function packTasks(host: HostSpeeds, tasks: readonly LeasedTask[], jobSeconds: number): LeasedTask[][] {
  const jobs: LeasedTask[][] = [];
  let left = secondsOfTasks(host, tasks);
  let packed = 0;
  for (const task of tasks.toSorted((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind))) {
    const last = jobs.at(-1);
    // What would be too short by itself stays with the last job.
    if (last && last.length < MAX_JOB_TASKS && (packed < jobSeconds || left < jobSeconds)) last.push(task);
    else {
      jobs.push([task]);
      packed = 0;
    }
    const seconds = secondsOfTasks(host, [task]);
    packed += seconds;
    left -= seconds;
  }
  return jobs;
}
