// How far a voter may run ahead of its replicas: new units stop there, and replicas of others' work never do.
import type { Queries, Query } from '../database/connect.js';
import { unitWeightOf } from '../units/layout.js';
import type { AskingHost, RunningCampaign } from './lease-state.js';

export const LEAD_LARGE_UNITS = 16;

const DAY_MS = 86_400_000;

/**
 * How much more the voter may cut from a campaign, by weight: the base lead, less what it holds and what waits for
 * replicas, plus what it earned in the last day.
 *
 * That last sum is the costly part, and is left out when the rest already covers `wanted`. So the result is exact
 * only where it is below `wanted`. `offset 0` skips no row: it keeps PostgreSQL from merging the inner query into the
 * outer one, which names `numbers` twice and would then run both of its sums twice.
 */
export function selectLeadLeft(
  tx: Queries,
  host: AskingHost,
  campaign: RunningCampaign,
  wanted: bigint,
  now: Date,
): Query<{ numbers: bigint }> {
  const own = host.trusted ? tx`user_id = ${host.userId} and host_id = ${host.hostId}` : tx`user_id = ${host.userId}`;
  const holder = host.trusted ? tx`host_id = ${host.hostId}` : own;
  return tx`
    select numbers + case when numbers >= ${wanted} then 0 else (
      select coalesce(sum(e.numbers), 0) from earnings e
      where ${own} and span = 'hour' and starts_at > ${new Date(now.getTime() - DAY_MS)}
        and starts_at <= ${now}) end as numbers
    from (
      select ${BigInt(LEAD_LARGE_UNITS) * unitWeightOf('large', campaign)}::numeric
        - (select coalesce(sum(pending_numbers), 0) from balances where ${own} and campaign_id = ${campaign.id})
        - (select coalesce(sum(charged), 0) from tasks
          where ${holder} and state = 'leased' and campaign_id = ${campaign.id}) as numbers
      offset 0
    ) base`;
}
