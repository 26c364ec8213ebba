// What becomes of a task that is taken away from its host, or whose result is struck out.
import { type Task, type Unit, withTasks } from './unit.js';

/** An admin's act ends a live task, and refunds it. */
export const cancelled = (task: Task): Task =>
  task.state === 'leased' ? { ...task, state: 'cancelled', charged: 0n } : task;

function voided(task: Task): Task {
  // One that was found wrong, failed or expired stays so, for its user to see.
  const state = task.state === 'pending' || task.state === 'valid' ? 'cancelled' : task.state;
  return cancelled({ ...task, state, voided: true, votes: null, pending: 0n, earned: 0n });
}

/** Voids tasks. A pruned unit on which one of them voted starts again, since the other votes are gone too. */
export function withVoided(unit: Unit, chosen: (task: Task) => boolean): Unit {
  const fresh = (task: Task): boolean => !task.voided && chosen(task);
  const pruned = unit.pruned && !unit.tasks.some((task) => fresh(task) && task.turn !== null);
  return { ...withTasks(unit, (task) => (fresh(task) ? voided(task) : task)), pruned };
}
