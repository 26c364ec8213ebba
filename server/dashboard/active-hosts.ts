import type { ActiveHosts } from '../../core/protocol/overview.js';
import type { Context } from '../context.js';
import type { Fragment, Queries } from '../database/connect.js';

/** A busy worker calls every two minutes, and the server notes that to the minute. */
const ACTIVE_MS = 15 * 60_000;

/** SQL for whether host `h` of user `u` is at work. */
export const isActive = (sql: Queries, now: Date): Fragment => sql`
  h.seen_at > ${new Date(now.getTime() - ACTIVE_MS)} and not (h.retired or h.suspended or u.suspended)`;

/** It reads every host: an index on seen_at would slow each lease that sets it. */
export async function readActiveHosts({ sql, now }: Context, limit: number): Promise<ActiveHosts> {
  const [active] = await sql<[ActiveHosts]>`
    with active as (
      select h.id, h.name, h.user_id, u.name as user_name, h.device_name, h.numbers_per_second,
        h.sieved_numbers_per_second
      from hosts h join users u on u.id = h.user_id
      where ${isActive(sql, now())}
    )
    select count(*)::int as hosts, count(distinct user_id)::int as users, (
      select coalesce(json_agg(json_build_object('id', id::text, 'name', name,
        'user', json_build_object('id', user_id::text, 'name', user_name),
        'deviceName', device_name, 'numbersPerSecond', numbers_per_second,
        'sievedNumbersPerSecond', sieved_numbers_per_second) order by numbers_per_second desc, id), '[]')
      from (select * from active order by numbers_per_second desc, id limit ${limit}) fastest) as rows
    from active`;
  return active;
}
