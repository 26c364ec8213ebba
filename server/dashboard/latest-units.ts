// The units that a user or a host has worked on lately.
import type { LatestUnits } from '../../core/protocol/overview.js';
import { taskState } from '../../core/protocol/work.js';
import type { Queries } from '../database/connect.js';
import { rowId } from '../database/ids.js';
import { listed, shownHost } from '../database/listed.js';
import { found } from '../errors.js';
import { loadUnits } from '../units/load.js';
import { stageOfUnit } from '../units/stage.js';
import { waitOf } from '../validation/explain.js';

/** A host's tasks are sought among this many of its user's in each state: an index by host would slow every report. */
const SOUGHT_AMONG = 2000;

type Row = Omit<LatestUnits['rows'][number], 'waiting' | 'leasedAt'> & { leasedAt: Date; settled: boolean };

export async function readLatestUnits(
  sql: Queries,
  by: 'user' | 'host',
  id: string,
  limit: number,
): Promise<LatestUnits> {
  const [owner] = await sql<{ userId: string }[]>`
    select ${sql(by === 'user' ? 'id' : 'user_id')} as user_id from ${listed(sql, by)} owner where id = ${rowId(id)}`;
  const { userId } = found(owner, by, id);
  // The index is by user, state and id, so this takes the newest of each state and merges them. Ordering by the pair
  // fits only that index, and so keeps the planner from reading everyone's tasks backwards by id.
  const rows = await sql<Row[]>`
    select u.id, c.name as campaign, c.kind, u.size, ${stageOfUnit(sql)} as stage, own.state as task_state, own.leased_at,
      ${shownHost(sql)} as host,
      u.state = 'validated' and u.audit is distinct from 'waiting' as settled
    from (
      select own.* from unnest(${taskState.options}::text[]) wanted, lateral (
        select * from (
          select id, unit_id, host_id, state, leased_at from tasks
          where user_id = ${userId} and state between wanted and wanted order by state desc, id desc limit ${SOUGHT_AMONG}
        ) latest where ${by === 'user' ? sql`true` : sql`host_id = ${id}`} limit ${limit}
      ) own order by id desc limit ${limit}
    ) own
    join units u on u.id = own.unit_id join campaigns c on c.id = u.campaign_id join hosts h on h.id = own.host_id
    order by own.id desc`;
  const unsettled = rows.filter((row) => !row.settled).map((row) => row.id);
  const units = await loadUnits(sql, sql`u.id = any(${unsettled}::bigint[])`);
  const waits = new Map(units.map((unit) => [unit.id, waitOf(unit)]));
  return {
    rows: rows.map((row) => ({ ...row, leasedAt: row.leasedAt.toISOString(), waiting: waits.get(row.id) ?? null })),
  };
}
