import type { TaskReply } from '../../core/protocol/results.js';
import type { Queries } from '../database/connect.js';
import { loadUnits } from '../units/load.js';
import { showFault } from '../units/show.js';
import { publicId } from '../units/task-id.js';
import type { Task, Unit } from '../units/unit.js';
import { whyOf } from '../validation/explain.js';

export const describeTask = (unit: Unit, task: Task): TaskReply => ({
  id: publicId(task),
  unitId: unit.id,
  kind: unit.kind,
  state: task.state,
  hostId: task.hostId,
  userId: task.userId,
  check: task.isCheck,
  segments: [...task.segments],
  leasedAt: task.leasedAt.toISOString(),
  deadline: task.deadline.toISOString(),
  reportedAt: task.reportedAt?.toISOString() ?? null,
  validNumbers: String(task.earned),
  pendingNumbers: String(task.pending),
  voided: task.voided,
  why: whyOf(unit, task),
  ...showFault(unit.kind, task),
});

/** In the order given. */
export async function describeTasks(
  sql: Queries,
  tasks: readonly { id: string; unitId: string }[],
): Promise<TaskReply[]> {
  const units = await loadUnits(sql, sql`u.id = any(${tasks.map((task) => task.unitId)}::bigint[])`);
  const byId = new Map(units.flatMap((unit) => unit.tasks.map((task) => [task.id, { unit, task }])));
  return tasks.flatMap(({ id }) => byId.get(id) ?? []).map(({ unit, task }) => describeTask(unit, task));
}
