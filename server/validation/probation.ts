// A host whose tasks keep going wrong gets one mini at a time, until one is valid.
import type { Queries, Query } from '../database/connect.js';
import type { Task } from '../units/unit.js';

export const PROBATION_STRIKES = 3;

const FIRST_PAUSE_SECONDS = 10;
const LONGEST_PAUSE_SECONDS = 3600;

/** What is left of the pause that follows each failure on probation. */
export function pauseSeconds(host: { strikes: number; struckAt: Date | null }, now: Date): number {
  if (host.strikes <= PROBATION_STRIKES || host.struckAt === null) return 0;
  const pause = Math.min(FIRST_PAUSE_SECONDS * 2 ** (host.strikes - PROBATION_STRIKES - 1), LONGEST_PAUSE_SECONDS);
  return Math.max(0, Math.ceil(pause - (now.getTime() - host.struckAt.getTime()) / 1000));
}

/** The caller holds the lock of the task's user. */
export function recordOutcome(tx: Queries, before: Task, task: Task, now: Date): Query[] {
  const { state, hostId } = task;
  if (state === before.state) return [];
  if (state === 'valid') return task.strikes > 0 ? [tx`update hosts set strikes = 0 where id = ${hostId}`] : [];
  if (state === 'invalid' || state === 'error') {
    return [tx`update hosts set strikes = strikes + 1, struck_at = ${now} where id = ${hostId}`];
  }
  if (state !== 'expired') return [];
  // One absence is one strike: a task that was already out at the host's last expiry does not count again.
  return [
    tx`
      update hosts set strikes = strikes + 1, struck_at = ${now}, expired_at = ${now}
      where id = ${hostId} and (expired_at is null or expired_at <= ${task.leasedAt})`,
  ];
}
