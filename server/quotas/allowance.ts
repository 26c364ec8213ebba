import type { Fragment, Queries } from '../database/connect.js';
import { utcDay } from './usage.js';

/**
 * SQL for the numbers that host `h` of user `u` may still be given today: the less of what the two quotas leave, or
 * null for no limit. Read it in a statement after the one that locks the user, so that it sees what the user's last
 * lease was charged. `least` ignores a null, and each `case` spares the sum where there is no quota. `settings` has one
 * row, and `limit 1` keeps the planner from writing its expressions out again at each use.
 */
export const allowance = (sql: Queries, now: Date): Fragment => sql`
  (select least(
    host_quota - case when host_quota is not null then (select coalesce(sum(numbers), 0) from daily_usage
      where user_id = u.id and day = today and host_id = h.id) end,
    user_quota - case when user_quota is not null then (select coalesce(sum(numbers), 0) from daily_usage
      where user_id = u.id and day = today) end)
  from (
    select case when h.has_quota then h.daily_quota else default_daily_quota end as host_quota,
      case when u.has_quota then u.daily_quota end as user_quota, ${utcDay(now)}::text::date as today
    from settings limit 1
  ) quotas)`;
