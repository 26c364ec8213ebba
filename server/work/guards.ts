// The trusted hosts that are at work, and so can take the units which are reserved for them.
import { MAX_VOTES } from '../../core/protocol/campaigns.js';
import { latestPast } from '../clock.js';
import type { Queries } from '../database/connect.js';
import type { RunningCampaign } from './lease-state.js';

/** A worker that runs calls more often than this, however short the deadline is. */
const LEAST_SILENCE_SECONDS = 15 * 60;

/** Those that can count this campaign and have called within two of its deadlines, up to what any quorum needs. */
export async function countGuards(tx: Queries, campaign: RunningCampaign, now: Date): Promise<number> {
  const since = new Date(now.getTime() - Math.max(2 * campaign.deadlineSeconds, LEAST_SILENCE_SECONDS) * 1000);
  const guards = await tx`
    select from users u join hosts h on h.user_id = u.id
    where u.trusted and not (u.suspended or h.suspended or h.retired)
      and h.seen_at between ${since} and ${latestPast(now)}
      and (${campaign.kind === 'full'} or h.sieved_numbers_per_second is not null)
      and not exists (select from blocked_setups where setup_id = h.setup_id)
    limit ${MAX_VOTES / 2}`;
  return guards.length;
}
