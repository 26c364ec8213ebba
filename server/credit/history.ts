import type { Earner } from '../../core/protocol/credit.js';
import type { Queries } from '../database/connect.js';
import { creditFor } from './balance.js';

/** What was earned on each of the last `days` UTC days, oldest first and today last. */
export async function readHistory(sql: Queries, now: Date, by: Earner, id: string, days: number) {
  // The ledger's index begins with the user.
  const ofUser = by === 'host' ? sql`and user_id = (select user_id from hosts where id = ${id})` : sql``;
  const rows = await sql<{ day: string; numbers: bigint }[]>`
    select to_char(day at time zone 'UTC', 'YYYY-MM-DD') as day, (
      select coalesce(sum(numbers), 0) from earnings
      where span = 'day' and starts_at = day and ${sql(`${by}_id`)} = ${id} ${ofUser}) as numbers
    from generate_series(${days}::int - 1, 0, -1) age,
      date_bin('24 hours', ${now}::timestamptz - age * interval '24 hours', 'epoch') day
    order by age desc`;
  return { rows: rows.map(({ day, numbers }) => ({ day, credit: creditFor(numbers), validNumbers: String(numbers) })) };
}
