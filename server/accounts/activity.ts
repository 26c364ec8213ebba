import { latestPast } from '../clock.js';
import type { Fragment, Queries } from '../database/connect.js';

/** A busy worker calls every two minutes, and the server notes that to the minute. */
export const ACTIVE_MINUTES = 15;

/** SQL for whether host `h` has called lately. */
export const hasCalled = (sql: Queries, now: Date): Fragment => sql`
  h.seen_at > ${new Date(now.getTime() - ACTIVE_MINUTES * 60_000)} and h.seen_at <= ${latestPast(now)}`;

/** SQL for whether host `h` of user `u` is at work. */
export const isActive = (sql: Queries, now: Date): Fragment => sql`
  ${hasCalled(sql, now)} and not (h.retired or h.suspended or u.suspended)`;
