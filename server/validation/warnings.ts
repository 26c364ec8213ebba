// What the operator should find in the log when work goes wrong.
import type { FastifyBaseLogger } from 'fastify';
import type { Unit } from '../units/unit.js';
import { bearsReservedMark } from '../units/voters.js';
import { judge } from './judge.js';
import type { Ruling } from './rule.js';
import { hasFailed } from './setbacks.js';

export function logWarnings(log: FastifyBaseLogger, before: Unit, { unit, losers }: Ruling, now: Date): void {
  const unitId = unit.id;
  for (const [i, task] of unit.tasks.entries()) {
    if (before.tasks[i]?.state === task.state || !hasFailed(task)) continue;
    const { userId, hostId, errorMessage, fault } = task;
    log.warn({ unitId, userId, hostId, why: errorMessage ?? fault?.message }, 'task failed');
  }
  for (const { userId, hostId } of losers) log.warn({ unitId, userId, hostId }, 'overturned');
  if (unit.state === 'stuck') {
    if (before.state !== 'stuck') log.warn({ unitId, why: judge(unit, now).stuck }, 'unit stuck');
  } else if (bearsReservedMark(unit.barred) && !bearsReservedMark(before.barred)) {
    log.warn({ unitId }, 'unit reserved for trusted hosts');
  }
}
