// Writes a large community straight into the tables: each user has one host, is in a team, and has earned on 11 days.
import type { Sql } from '../server/database/connect.js';
import { withoutIndexes } from './load-history.js';

const DAYS = 11;
const TEAMS = 100;

/** The database has one campaign, and no user yet. It uses only columns that every release has. */
export async function writeCommunity(sql: Sql, users: number): Promise<void> {
  await sql`set maintenance_work_mem = '256MB'`;
  await sql`set work_mem = '256MB'`;
  await sql`
    insert into users (name, name_key, key_hash)
    select 'Volunteer ' || i, 'volunteer ' || i, sha256(int4send(i)) from generate_series(1, ${users}) i`;
  await sql`
    insert into teams (name, name_key, founder_id, created_at)
    select 'Team ' || i, 'team ' || i, i, now() from generate_series(1, ${TEAMS}) i`;
  await sql`update users set team_id = 1 + id % ${TEAMS}`;
  await sql`
    insert into hosts (user_id, device_id, name, token_hash, app_version, device_vendor, device_name, device_driver,
      numbers_per_second)
    select id, id, 'Host ' || id, sha256(key_hash), '1.0.0', 'Simulated', 'Card ' || id % 50, '1', 1e9 + id
    from users order by id`;
  await withoutIndexes(
    sql,
    () => sql`
      insert into earnings (user_id, host_id, team_id, span, starts_at, numbers)
      select id, id, team_id, 'day', date_trunc('day', now()) - age * interval '1 day',
        (1 + (id * 7919 + age) % 5003) * 2::numeric ^ 40
      from generate_series(${DAYS}::int, 1, -1) age, users order by age desc, id`,
  );
  await sql`
    insert into balances (user_id, host_id, team_id, campaign_id, valid_numbers, pending_numbers, recent_numbers, recent_at)
    select user_id, host_id, team_id, 1, sum(numbers), 0, sum(numbers) / 2, now() from earnings group by 1, 2, 3`;
  await sql`
    insert into competitions (name, name_key, start, "end")
    values ('Cup', 'cup', now() - interval '30 days', now() + interval '1 day')`;
  await sql`vacuum analyze`;
}
