// The finds of a sieved campaign. They are part of each validated unit's tally, so they outlive its votes, and go when
// it reopens.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Page, type PageQuery, toPage } from '../../core/protocol/paging.js';
import type { Find } from '../../core/protocol/results.js';
import { factsOf } from '../../core/sieve.js';
import type { Queries } from '../database/connect.js';

/** Other requests get a turn after this many finds have been followed. */
const FINDS_A_TURN = 25;

export async function listFinds(sql: Queries, campaignId: number, query: PageQuery): Promise<Page<Find>> {
  const [after, wanted] = [BigInt(query.after ?? 0), query.limit + 1];
  // The page begins in the unit that holds `after`, which may have no find left. Each later unit gives at least one.
  const stored = await sql<{ start: bigint; unitId: string }[]>`
    select find as start, u.id as unit_id
    from (
      select id, finds from units
      where campaign_id = ${campaignId} and cardinality(finds) > 0
        and start >= coalesce((select max(start) from units where campaign_id = ${campaignId} and start <= ${after}), 0)
      order by start limit ${wanted + 1}
    ) u, lateral (select find from unnest(u.finds) find where find > ${after} limit ${wanted}) f
    order by find limit ${wanted}`;
  const page = toPage(stored, query.limit, (find) => String(find.start));
  const rows: Find[] = [];
  for (const { start, unitId } of page.rows) {
    const { steps, strength, peak } = factsOf(start);
    rows.push({ start: String(start), steps, strength, peak: String(peak), unitId });
    if (rows.length % FINDS_A_TURN === 0) await nextTurn();
  }
  return { ...page, rows };
}
