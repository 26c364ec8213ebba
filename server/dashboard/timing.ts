// How fast each host has been, by the server's own clock.

import type { Fragment, Queries } from '../database/connect.js';
import type { Question } from '../reading/shared-answers.js';
import { NUMBERS_PER_WEIGHT } from '../units/layout.js';

const LATEST_TASKS = 20_000;

/** A host on one device. A speed is null until a task of its kind has been timed. */
export interface TimedHost {
  hostId: string;
  vendor: string;
  name: string;
  valid: number;
  invalid: number;
  /** Of both kinds, by their weight. */
  speed: number | null;
  fullSpeed: number | null;
  sievedSpeed: number | null;
}

export interface Timing {
  /** How many tasks were read. */
  tasks: number;
  /** Fastest first. */
  hosts: TimedHost[];
}

/**
 * A speed is what some valid tasks earned, over the time in which the host held any of them. Each was counted between
 * its lease and its report, so the speed is never above the true one, however the reports bunch up: 8 tasks leased at
 * 0 s and all reported at 35 s took 35 s. A check is not timed, since it runs a slower algorithm.
 */
async function readTiming(sql: Queries): Promise<Timing> {
  const timed = (chosen: Fragment): Fragment =>
    sql`filter (where state = 'valid' and not is_check and reported_at > leased_at and ${chosen})`;
  const [any, full, sieved] = [timed(sql`true`), timed(sql`kind = 'full'`), timed(sql`kind = 'sieved'`)];
  const held = sql`range_agg(tstzrange(leased_at, reported_at))`;
  const seconds = (spans: string): Fragment =>
    sql`(select sum(date_part('epoch', upper(span) - lower(span))) from unnest(${sql(spans)}) span)`;
  const latest = sql`(select * from tasks order by id desc limit ${LATEST_TASKS}) t`;
  const [{ tasks }] = await sql<[{ tasks: number }]>`select count(*)::int as tasks from ${latest}`;
  const hosts = await sql<TimedHost[]>`
    select host_id, vendor, name, valid, invalid, earned::float8 / ${seconds('held')} as speed,
      full_earned::float8 / ${seconds('full_held')} as full_speed,
      sieved_earned::float8 * ${Number(NUMBERS_PER_WEIGHT.sieved)} / ${seconds('sieved_held')} as sieved_speed
    from (
      select host_id, s.device_vendor as vendor, s.device_name as name,
        count(*) filter (where state = 'valid')::int as valid, count(*) filter (where state = 'invalid')::int as invalid,
        sum(earned) ${any} as earned, sum(earned) ${full} as full_earned, sum(earned) ${sieved} as sieved_earned,
        ${held} ${any} as held, ${held} ${full} as full_held, ${held} ${sieved} as sieved_held
      from ${latest} join setups s on s.id = report_setup_id join campaigns c on c.id = campaign_id
      where state in ('valid', 'invalid') and (select not hidden from hosts where id = host_id)
      group by 1, 2, 3
    ) sums order by speed desc nulls last, host_id`;
  return { tasks, hosts };
}

export const TIMING: Question<Timing> = { key: 'timing', scan: readTiming, seconds: 10 };
