// Why a lease is empty: a reason for programs, a sentence for people, and when to ask again.

import { START_LIMIT } from '../../core/numbers.js';
import type { UnitState } from '../../core/protocol/results.js';
import type { LeaseReason } from '../../core/protocol/work.js';
import type { Kind } from '../../core/tally/kinds.js';
import type { Queries } from '../database/connect.js';
import { nextMidnight } from '../quotas/usage.js';
import { PROBATION_STRIKES, pauseSeconds } from '../validation/probation.js';
import type { Budget } from './budget.js';
import { LEAD_LARGE_UNITS } from './lead.js';
import type { AskingHost, LeaseState } from './lease-state.js';
import { canCount } from './speeds.js';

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
  const [whose, who] = host.inherited ? ["This account's", 'a new host'] : ["This host's", 'it'];
  const message = `${whose} last ${host.strikes} tasks were invalid, failed or expired, so ${who} gets one mini at a time until one is valid.`;
  return refusal('probation', pause || WHEN_ONE_IS_DONE, message);
}

const UPGRADE_ADVICE = 'A sieved campaign has work that this worker cannot count: upgrade collatz-grid to take part.';

async function lackOfWork(sql: Queries, { host, campaigns }: LeaseState, holds: boolean): Promise<Refusal> {
  const all = await sql<{ kind: Kind; paused: boolean; uncut: boolean; frontierState: UnitState | null }[]>`
    select kind, paused, cursor < coalesce("end", ${START_LIMIT}) as uncut,
      (select state from units where campaign_id = c.id and state <> 'validated' order by start limit 1) as frontier_state
    from campaigns c`;
  const unfinished = all.filter(({ paused, uncut, frontierState }) => !paused && (uncut || frontierState !== null));
  const outdated = unfinished.some((campaign) => !canCount(host, campaign));
  if (unfinished.some((campaign) => canCount(host, campaign))) {
    const what = holds ? 'is held by this host, or waits for others' : 'waits for other hosts';
    const sentences = [
      `All that is left ${what}: one voter cannot confirm itself.`,
      ...(all.some(({ frontierState }) => frontierState === 'stuck')
        ? ['A unit is stuck, and waits for the admin.']
        : []),
      ...(outdated ? [UPGRADE_ADVICE] : []),
    ];
    return refusal('waiting-for-others', SOON, sentences.join(' '));
  }
  if (outdated) return refusal('upgrade', WHEN_ONE_IS_DONE, UPGRADE_ADVICE);
  if (all.some(({ paused }) => paused)) {
    return refusal('no-campaign', 2 * SOON, 'No campaign is running: the admin has paused the work.');
  }
  const state = campaigns.length > 0 ? 'Every campaign is done' : 'This server has no campaign yet';
  return refusal(
    'no-campaign',
    2 * SOON,
    `${state}. Its admin can create one with "collatz admin campaigns create", or POST /v1/admin/campaigns.`,
  );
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
    const sieved = host.sievedNumbersPerSecond ? ` (${host.sievedNumbersPerSecond.toPrecision(3)} sieved)` : '';
    const message = `At ${host.numbersPerSecond.toPrecision(3)} numbers a second${sieved}, this host cannot finish even one segment before its deadline. The admin can raise deadlineSeconds.`;
    return refusal('too-slow', AFTER_THE_ADMIN, message);
  }
  return lackOfWork(sql, state, search.holds);
}
