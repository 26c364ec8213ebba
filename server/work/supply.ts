// Where a hand-out gets its work from. All that it is shown stays locked until the lease commits.
import type { Queries } from '../database/connect.js';
import type { Unit } from '../units/unit.js';
import { selectLeadLeft } from './lead.js';
import type { AskingHost, RunningCampaign } from './lease-state.js';
import { lockOffered, type OfferSearch } from './offers.js';

export interface Supply {
  /** The lowest units that fit the search. */
  offered(search: OfferSearch): Promise<Unit[]>;
  /** The campaign as it is now, and how much of it the host's lead lets it cut. Undefined if it no longer runs. */
  uncut(
    campaign: RunningCampaign,
    wanted: bigint,
  ): Promise<{ campaign: RunningCampaign; leadLeft: bigint } | undefined>;
}

export const supplyIn = (tx: Queries, host: AskingHost, now: Date): Supply => ({
  offered: (search) => lockOffered(tx, search),
  async uncut(campaign, wanted) {
    // Every lease that cuts a unit waits for the campaign's row, so it is locked last, and only when it is needed.
    const [[lead], [locked]] = await tx.batch([
      selectLeadLeft(tx, host, campaign, wanted, now),
      tx<Partial<RunningCampaign>[]>`
        select cursor, "end", quorum from campaigns where id = ${campaign.id} and not paused for no key update`,
    ]);
    return lead && locked && { campaign: { ...campaign, ...locked }, leadLeft: lead.numbers };
  },
});
