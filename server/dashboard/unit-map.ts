import type { UnitMap } from '../../core/protocol/overview.js';
import type { Queries } from '../database/connect.js';
import { stageOfUnit } from '../units/stage.js';

/** The share of the map that is kept for the validated units behind the frontier. */
const BEHIND = 1 / 4;

/** The `limit` units around the frontier, lowest first. When few lie past it, more from behind it fill the map. */
export async function readUnitMap(sql: Queries, campaignId: number, limit: number): Promise<UnitMap> {
  const rows = await sql<UnitMap['rows']>`
    with frontier as (
      select coalesce(
        (select start from units where campaign_id = c.id and state <> 'validated' order by start limit 1),
        cursor) as start
      from campaigns c where id = ${campaignId}
    ), behind as (
      select id, start, tally_kind, size, state from units
      where campaign_id = ${campaignId} and start < (select start from frontier) order by start desc limit ${limit}
    ), ahead as (
      select id, start, tally_kind, size, state from units
      where campaign_id = ${campaignId} and start >= (select start from frontier)
      order by start limit ${limit} - least((select count(*) from behind), ${Math.floor(limit * BEHIND)})
    )
    select id, start::text, tally_kind as kind, size, ${stageOfUnit(sql)} as stage
    from (select * from behind union all select * from ahead order by start desc limit ${limit}) u
    order by u.start`;
  return { rows };
}
