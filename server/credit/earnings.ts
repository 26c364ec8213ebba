// Keeps the sums that credit is read from equal to the tasks' own numbers. Both ways, a change is booked at the
// task's report and to the team of that time, so a late replica or a redo moves nothing into another period.
import type { Queries, Query } from '../database/connect.js';
import type { Task } from '../units/unit.js';

const HOUR_MS = 3_600_000;

const startOf = (time: Date, spanMs: number): Date => new Date(Math.floor(time.getTime() / spanMs) * spanMs);

/** The caller holds the lock of the task's user. */
export function recordEarnings(tx: Queries, campaignId: number, before: Task, task: Task, now: Date): Query[] {
  const { userId, hostId, teamId, reportedAt } = task;
  const earned = task.earned - before.earned;
  const pending = task.pending - before.pending;
  if (reportedAt === null || (earned === 0n && pending === 0n)) return [];
  const balance = tx`
    insert into balances as b
      (user_id, host_id, campaign_id, team_id, valid_numbers, pending_numbers, recent_numbers, recent_at)
    values (${userId}, ${hostId}, ${campaignId}, ${teamId}, ${earned}, ${pending},
      decayed(${Number(earned)}, ${reportedAt}, ${now}), ${now})
    on conflict (user_id, host_id, campaign_id, team_id) do update set
      valid_numbers = b.valid_numbers + excluded.valid_numbers,
      pending_numbers = b.pending_numbers + excluded.pending_numbers,
      -- Rounding must leave nothing behind when all is taken back.
      recent_numbers = least((b.valid_numbers + excluded.valid_numbers)::float8,
        greatest(0, decayed(b.recent_numbers, b.recent_at, excluded.recent_at) + excluded.recent_numbers)),
      recent_at = greatest(b.recent_at, excluded.recent_at)`;
  if (earned === 0n) return [balance];
  return [
    balance,
    tx`
      insert into earnings as e (user_id, host_id, team_id, span, starts_at, numbers)
      values (${userId}, ${hostId}, ${teamId}, 'hour', ${startOf(reportedAt, HOUR_MS)}, ${earned}),
        (${userId}, ${hostId}, ${teamId}, 'day', ${startOf(reportedAt, 24 * HOUR_MS)}, ${earned})
      on conflict (user_id, span, starts_at, host_id, team_id) do update set numbers = e.numbers + excluded.numbers`,
  ];
}
