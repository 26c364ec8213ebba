import type { Context } from '../context.js';
import type { Fragment, Tx } from '../database/connect.js';
import { cancelled } from '../units/cancel.js';
import { lockUnits } from '../units/load.js';
import { withTasks } from '../units/unit.js';
import { applyVerdicts } from './apply.js';

/**
 * Cancels and refunds the live tasks `t` that meet a condition, so that others get them at once, and gives how many.
 * It locks their units, and units are locked before users and hosts: so call it first in its transaction.
 */
export async function cancelTasks(tx: Tx, context: Context, condition: Fragment): Promise<number> {
  const tasks = await tx<{ id: string; unitId: string }[]>`
    select t.id, t.unit_id from tasks t where t.state = 'leased' and ${condition}`;
  if (tasks.length === 0) return 0;
  const ids = new Set(tasks.map((task) => task.id));
  const unitIds = tasks.map((task) => task.unitId);
  const units = await lockUnits(tx, unitIds, 'wait');
  await applyVerdicts(tx, context, units, (unit) =>
    withTasks(unit, (task) => (ids.has(task.id) ? cancelled(task) : task)),
  );
  return units.flatMap((unit) => unit.tasks).filter((task) => task.state === 'leased' && ids.has(task.id)).length;
}
