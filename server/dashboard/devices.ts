import type { Devices } from '../../core/protocol/overview.js';
import type { Context } from '../context.js';
import type { Fragment, Queries } from '../database/connect.js';
import { NUMBERS_PER_WEIGHT } from '../units/layout.js';

const LATEST_TASKS = 20_000;
const MOST_DEVICES = 500;
const FRESH_MS = 10_000;

/**
 * A host holds several tasks at once, so a task's time runs from its lease or from the host's report before it,
 * whichever is later. A host's first report has none before it and is not timed; nor is a check, a slower algorithm.
 */
async function readDevices(sql: Queries): Promise<Devices> {
  const speedOf = (chosen: Fragment): Fragment => sql`
    (sum(earned) filter (where seconds is not null and ${chosen}))::float8
      / nullif(sum(seconds) filter (where ${chosen}), 0)`;
  const rows = await sql<Devices['rows']>`
    with timed as (
      select *, case when lag(reported_at) over turns is not null and state = 'valid' and not is_check
        then date_part('epoch', reported_at - greatest(leased_at, lag(reported_at) over turns)) end as seconds
      from (
        select id, host_id, report_setup_id, state, is_check, earned, leased_at, reported_at,
          (select kind from campaigns where id = campaign_id)
        from tasks order by id desc limit ${LATEST_TASKS}
      ) latest
      where reported_at is not null
      window turns as (partition by host_id order by reported_at, id)
    ), by_host as (
      select s.device_vendor as vendor, s.device_name as name,
        count(*) filter (where state = 'valid') as valid, count(*) filter (where state = 'invalid') as invalid,
        ${speedOf(sql`true`)} as speed, ${speedOf(sql`kind = 'full'`)} as full_speed,
        ${speedOf(sql`kind = 'sieved'`)} * ${Number(NUMBERS_PER_WEIGHT.sieved)} as sieved_speed
      from timed join setups s on s.id = report_setup_id
      where state in ('valid', 'invalid')
      group by 1, 2, host_id
    )
    select vendor, name, count(*)::int as hosts, sum(valid)::int as valid, sum(invalid)::int as invalid,
      percentile_cont(0.5) within group (order by speed) as numbers_per_second,
      percentile_cont(0.5) within group (order by full_speed) as full_numbers_per_second,
      percentile_cont(0.5) within group (order by sieved_speed) as sieved_numbers_per_second,
      sum(invalid)::float8 / sum(valid + invalid) as invalid_rate
    from by_host group by 1, 2
    order by numbers_per_second desc nulls last, name limit ${MOST_DEVICES}`;
  return { tasks: LATEST_TASKS, rows };
}

/** This is the dearest of the public queries, so all who ask within a few seconds share one answer. */
export function sharedDevices({ sql, now }: Context): () => Promise<Devices> {
  let last: { at: number; devices: Promise<Devices> } | undefined;
  return () => {
    const at = now().getTime();
    if (!last || Math.abs(at - last.at) >= FRESH_MS) last = { at, devices: readDevices(sql) };
    return last.devices;
  };
}
