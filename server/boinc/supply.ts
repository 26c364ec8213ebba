// Turns one processor's request for seconds of work into leases, and their tasks into jobs.
import { START_LIMIT } from '../../core/numbers.js';
import type { LeasedTask, LeaseReply } from '../../core/protocol/work.js';
import { isMisdated } from '../clock.js';
import type { Context } from '../context.js';
import type { Queries } from '../database/connect.js';
import { meteredWork } from '../work/metered.js';
import type { ClientHost } from './client-hosts.js';
import type { ClientRequest } from './client-request.js';
import { forgetJobs, type KnownJob, newJobName, readJobs, storeJob } from './jobs.js';
import { jobSecondsFor, mostTasksOf, packTasks, secondsOfTasks, secondsToLease } from './packing.js';
import type { Processor } from './processors.js';

/** Deadlines are twice the buffer, so a computer that is off at night has a day at least. */
const LEAST_BUFFER_SECONDS = 12 * 3600;
const FEWEST_NEW_TASKS = 16;
const TEST_SECONDS = 60;
/** So near a deadline makes the client run a test before its other jobs. */
const TEST_DEADLINE_SECONDS = 3600;
/** A processor that failed its test, or was too slow for any task, is tested again after this. */
const RETEST_SECONDS = 3600;

export interface NewJob {
  name: string;
  /** With none, it tests the processor. */
  tasks: LeasedTask[];
  seconds: number;
  deadline: Date;
}

/** `lasting` is whether it needs someone to act. */
export interface NoWork {
  message: string;
  retryAfterSeconds: number;
  lasting: boolean;
}

export interface Supplied {
  jobs: NewJob[];
  /** The names of the jobs that it holds and should go on with. */
  kept: string[];
  /** Why it gets less than it asked for. */
  noWork?: NoWork;
}

const LASTING: LeaseReply['reason'][] = ['suspended', 'blocked', 'too-slow'];

const noWorkIn = ({ reason, message = '', retryAfterSeconds = 0 }: LeaseReply): NoWork => ({
  message,
  retryAfterSeconds,
  lasting: LASTING.includes(reason),
});

const passing = (message: string, retryAfterSeconds: number): NoWork => ({
  message,
  retryAfterSeconds,
  lasting: false,
});

async function shortestDeadline(sql: Queries): Promise<number> {
  const [{ seconds }] = await sql<[{ seconds: number | null }]>`
    select min(deadline_seconds) as seconds from campaigns c
    where not paused and (cursor < coalesce("end", ${START_LIMIT})
      or exists (select from units where campaign_id = c.id and wants is not null))`;
  return seconds ?? Number.POSITIVE_INFINITY;
}

export class HostSupply {
  /** The tasks that are sent now, those that the client has lost among them. */
  private readonly tasks: LeasedTask[] = [];
  private holding: string[] = [];

  /** Without a `processor` the host is sent nothing, and only hears what is cancelled. */
  constructor(
    private readonly context: Context,
    private readonly client: ClientRequest,
    private readonly host: ClientHost,
    private readonly processor: Processor | undefined,
  ) {}

  async supply(): Promise<Supplied> {
    const { context, client, host, processor } = this;
    const known = await readJobs(context.sql, host.id);
    const held = known.filter((job) => client.held.has(job.name));
    const lost = known.filter((job) => !client.held.has(job.name));
    this.holding = held.flatMap((job) => job.openIds);
    const standing = await this.lease(0);
    const cancelled = new Set(standing.cancel);
    this.holding = this.holding.filter((id) => !cancelled.has(id));
    const kept = held.filter(({ openIds }) => openIds.length === 0 || openIds.some((id) => !cancelled.has(id)));
    const keptNames = kept.map((job) => job.name);
    if (!processor) return { jobs: [], kept: keptNames };

    const isBarred = LASTING.includes(standing.reason);
    const noWork = isBarred ? noWorkIn(standing) : await this.leaseMore(processor, kept);
    const jobs = this.pack(lost);
    const isTesting = kept.some((job) => job.taskIds.length === 0);
    if (!isBarred && !isTesting && processor.wanted.jobs > 0 && this.needsTest(noWork)) jobs.push(this.test(lost));
    for (const job of jobs) await storeJob(context.sql, host.id, { ...job, taskIds: job.tasks.map(({ id }) => id) });
    await forgetJobs(
      context.sql,
      lost.filter(({ name }) => !jobs.some((job) => job.name === name)),
    );
    return { jobs, kept: keptNames, noWork };
  }

  private async lease(max: number): Promise<LeaseReply> {
    const { client, processor } = this;
    const waiting = client.bufferSeconds + (processor?.delaySeconds ?? 0);
    const reply = await meteredWork(this.context).lease(this.host, {
      size: 'auto',
      max,
      holding: [...this.holding, ...this.tasks.map((task) => task.id)],
      bufferSeconds: Math.max(waiting, LEAST_BUFFER_SECONDS) / (processor?.availability ?? 1),
    });
    this.tasks.push(...reply.tasks);
    return reply;
  }

  /** The next task may be far longer than the last, so each lease asks for at most as many as all before it gave. */
  private async leaseMore(processor: Processor, kept: readonly KnownJob[]): Promise<NoWork | undefined> {
    const { context, host, tasks } = this;
    if (processor.wanted.jobs === 0) return undefined;
    if (!host.measuredAt) {
      return this.isRecent(host.failedAt)
        ? { message: 'It failed its test, and gets another within an hour.', retryAfterSeconds: 300, lasting: true }
        : passing('It gets work once a short task has tested it and measured its speed.', 0);
    }
    const seconds = secondsToLease(processor, {
      jobSeconds: jobSecondsFor(host),
      heldSeconds: kept.reduce((sum, job) => sum + (job.openIds.length > 0 ? job.seconds : 0), 0),
      deadlineSeconds: await shortestDeadline(context.sql),
    });
    if (seconds <= 0) return passing('It holds all that it can finish before the deadline.', 300);
    const full = passing('It holds as many ranges as it may.', 60);
    // A few tasks would make a short job, whose end would make room for just as few.
    if (mostTasksOf(processor) - this.holding.length < FEWEST_NEW_TASKS) return full;
    for (let lacking = seconds - secondsOfTasks(host, tasks); lacking > 0; ) {
      const room = mostTasksOf(processor) - this.holding.length - tasks.length;
      if (room <= 0) return full;
      const longest = Math.max(0, ...tasks.map((task) => secondsOfTasks(host, [task])));
      const more = Math.max(Math.min(Math.ceil(lacking / longest), tasks.length, room), 1);
      const reply = await this.lease(this.holding.length + tasks.length + more);
      if (reply.tasks.length === 0) return noWorkIn(reply);
      lacking -= secondsOfTasks(host, reply.tasks);
    }
    return undefined;
  }

  private isRecent(time: Date | null): boolean {
    const now = this.context.now();
    return time !== null && !isMisdated(time, now) && now.getTime() - time.getTime() < RETEST_SECONDS * 1000;
  }

  /** The machine may have been busy when it was found too slow, and with no task nothing else would tell. */
  private needsTest(noWork: NoWork | undefined): boolean {
    const { measuredAt, failedAt } = this.host;
    if (this.isRecent(failedAt)) return false;
    return !measuredAt || (noWork?.lasting === true && !this.isRecent(measuredAt));
  }

  private test(lost: readonly KnownJob[]): NewJob {
    const name = lost.find((job) => job.taskIds.length === 0)?.name ?? newJobName(this.host.id, 'test');
    const deadline = new Date(this.context.now().getTime() + TEST_DEADLINE_SECONDS * 1000);
    return { name, tasks: [], seconds: TEST_SECONDS, deadline };
  }

  /** A lost job keeps its name, so a request that comes twice gets the same jobs twice. */
  private pack(lost: readonly KnownJob[]): NewJob[] {
    const { host } = this;
    const loose = new Map(this.tasks.map((task) => [task.id, task]));
    const jobOf = (tasks: LeasedTask[], name: string): NewJob => ({
      name,
      tasks,
      seconds: host.startSeconds + secondsOfTasks(host, tasks),
      deadline: new Date(Math.min(...tasks.map((task) => Date.parse(task.deadline)))),
    });
    const again = lost.flatMap(({ name, taskIds }) => {
      const tasks = taskIds.flatMap((id) => loose.get(id) ?? []);
      for (const { id } of tasks) loose.delete(id);
      return tasks.length > 0 ? [jobOf(tasks, name)] : [];
    });
    const nameOf = (tasks: LeasedTask[]): string =>
      newJobName(host.id, [...new Set(tasks.map((task) => task.kind))].join('-'));
    const fresh = packTasks(host, [...loose.values()], jobSecondsFor(host));
    return [...again, ...fresh.map((tasks) => jobOf(tasks, nameOf(tasks)))];
  }
}
