// Why a lease is empty: a reason for programs, a sentence for people, and when to ask again.
import type { LeaseReason } from '../../core/protocol/work.js';
import type { Queries } from '../database/connect.js';
import { nextMidnight } from '../quotas/usage.js';
import { PROBATION_STRIKES, pauseSeconds } from '../validation/probation.js';
import type { Budget } from './budget.js';
import { LEAD_LARGE_UNITS } from './lead.js';
import type { AskingHost, LeaseState } from './lease-state.js';
import { uncutIn } from './sizing.js';

export interface Refusal {
  reason: LeaseReason;
  message: string;
  retryAfterSeconds: number;
}

const SOON = 5;
const WHEN_ONE_IS_DONE = 60;
/** Short enough that a host soon notices what the admin has changed. */
const AFTER_THE_ADMIN = 300;

export const SECOND_HOST_ADVICE =
  'This host is checking its own results on the slow direct path. A second host, or quorum 1, is faster.';

const refusal = (reason: LeaseReason, retryAfterSeconds: number, message: string): Refusal => ({
  reason,
  message,
  retryAfterSeconds,
});

function suspension({ suspended, overturnedUnitId }: AskingHost): Refusal {
  const who = suspended === 'user' ? "This host's user" : 'This host';
  const why =
    overturnedUnitId === null ? 'by the admin' : `because a check overturned its result for unit ${overturnedUnitId}`;
  return refusal('suspended', AFTER_THE_ADMIN, `${who} is suspended ${why}. Only the server's admin can lift that.`);
}

/** What keeps the host from all work, whatever there is to do. */
export function refusalBefore(host: AskingHost, budget: Budget, holdsEnough: boolean, now: Date): Refusal | undefined {
  const mayCheck = host.suspended === 'host' && host.trusted && host.overturnedUnitId !== null;
  if (host.suspended && !mayCheck) return suspension(host);
  if (host.block !== null) {
    const why = host.block ? ` (${host.block})` : '';
    const message = `The admin has blocked this app version or device${why}. Update the worker or the driver.`;
    return refusal('blocked', AFTER_THE_ADMIN, message);
  }
  if (holdsEnough)
    return refusal('holding-enough', WHEN_ONE_IS_DONE, 'This host holds all the tasks that it asked for.');
  const pause = pauseSeconds(host, now);
  if (host.strikes < PROBATION_STRIKES || (pause === 0 && budget.room > 0)) return undefined;
  const message = `This host's last ${host.strikes} tasks were invalid, failed or expired, so it gets one mini at a time until one is valid.`;
  return refusal('probation', pause || WHEN_ONE_IS_DONE, message);
}

async function lackOfWork(sql: Queries, { campaigns }: LeaseState, holds: boolean): Promise<Refusal> {
  const [seen] = await sql<{ open: boolean; stuck: boolean; paused: boolean }[]>`
    select bool_or(not paused and first.state is not null) as open, bool_or(first.state = 'stuck') as stuck,
      bool_or(paused) as paused
    from campaigns c left join lateral (
      select state from units where campaign_id = c.id and state <> 'validated' order by start limit 1
    ) first on true`;
  if (seen?.open || campaigns.some((campaign) => uncutIn(campaign) > 0n)) {
    const what = holds ? 'is held by this host, or waits for others' : 'waits for other hosts';
    const stuck = seen?.stuck ? ' A unit is stuck, and waits for the admin.' : '';
    return refusal('waiting-for-others', SOON, `All that is left ${what}: one voter cannot confirm itself.${stuck}`);
  }
  if (seen?.paused) return refusal('no-campaign', 2 * SOON, 'No campaign is running: the admin has paused the work.');
  const state = campaigns.length > 0 ? 'Every campaign is done' : 'This server has no campaign yet';
  return refusal('no-campaign', 2 * SOON, `${state}. Its admin can create one with POST /v1/admin/campaigns.`);
}

/** Why a search for work found none. */
export async function refusalAfter(
  sql: Queries,
  state: LeaseState,
  search: { limit: Budget['limit']; aheadOfReplicas: boolean; holds: boolean },
  now: Date,
): Promise<Refusal> {
  const { host } = state;
  if (host.suspended) return { ...suspension(host), retryAfterSeconds: 2 * SOON };
  if (search.limit === 'quota') {
    const reset = nextMidnight(now);
    const seconds = Math.min(Math.ceil((reset.getTime() - now.getTime()) / 1000), AFTER_THE_ADMIN);
    const message = `What is left of today's quota is too little for a task. It resets at ${reset.toISOString()}.`;
    return refusal('quota', seconds, message);
  }
  if (search.aheadOfReplicas) {
    const message = `This voter is ${LEAD_LARGE_UNITS} large units ahead of its replicas. New work follows when other hosts have confirmed some.`;
    return refusal('waiting-for-others', 6 * SOON, message);
  }
  if (search.limit === 'time' && search.holds) {
    return refusal('holding-enough', WHEN_ONE_IS_DONE, 'This host holds all that it can finish before the deadline.');
  }
  if (search.limit === 'time') {
    const message = `At ${host.numbersPerSecond.toPrecision(3)} numbers a second, this host cannot finish a task before its deadline. The admin can raise deadlineSeconds.`;
    return refusal('too-slow', AFTER_THE_ADMIN, message);
  }
  return lackOfWork(sql, state, search.holds);
}
