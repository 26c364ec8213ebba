import type { LeasedTask, LeaseReply, LeaseRequest } from '../../core/protocol/work.js';
import type { HostCaller } from '../auth/access.js';
import { isMisdated } from '../clock.js';
import { withContact } from '../contact.js';
import type { Context } from '../context.js';
import { fromMask, numbersIn, segmentSizeOf, type UnitLayout } from '../units/layout.js';
import { publicId } from '../units/task-id.js';
import { Budget } from './budget.js';
import { expireTasks } from './expiry.js';
import { planHandOut } from './hand-out.js';
import { type LeaseState, lockLeaseState, type TaskInHand } from './lease-state.js';
import { type QuickTransaction, quickTransaction } from './quick-transaction.js';
import { refusalAfter, refusalBefore, SECOND_HOST_ADVICE } from './reasons.js';
import { canCount, type Workload } from './speeds.js';
import { type StoredTask, storePlan } from './store-plan.js';
import { supplyIn } from './supply.js';

const SEEN_EVERY_MS = 60_000;

const onTheWire = (task: StoredTask, unit: UnitLayout, segments: number[]): LeasedTask => ({
  id: publicId(task),
  unitId: task.unitId,
  kind: unit.kind,
  size: unit.size,
  start: String(unit.start),
  count: String(unit.count),
  segmentSize: String(unit.segmentSize),
  segments,
  check: task.direct,
  deadline: task.deadline.toISOString(),
});

const layoutOf = (task: TaskInHand): UnitLayout => ({ ...task, segmentSize: segmentSizeOf(task.size, task.miniSize) });

const sentAgain = (task: TaskInHand): LeasedTask => onTheWire(task, layoutOf(task), fromMask(task.segments));

const workloadOf = (task: TaskInHand): Workload => ({
  ...task,
  numbers: numbersIn(layoutOf(task), fromMask(task.segments)),
});

/** Sets what the host says it holds against what the server knows. */
function reconcile(tasks: readonly TaskInHand[], holding: readonly string[], now: Date) {
  const known = new Map(tasks.map((task) => [publicId(task), task]));
  const live = tasks.filter((task) => task.state === 'leased' && task.deadline >= now);
  const isOverdue = (task: TaskInHand): boolean => ['leased', 'expired'].includes(task.state) && !live.includes(task);
  const isHeld = (task: TaskInHand): boolean => holding.includes(publicId(task));
  const isLost = (task?: TaskInHand): boolean =>
    !task || task.state === 'cancelled' || (isOverdue(task) && task.pointless);
  return {
    live,
    missing: live.filter((task) => !isHeld(task)),
    // These may still earn, so the host keeps them.
    late: tasks.filter((task) => isOverdue(task) && !task.pointless && isHeld(task)),
    cancel: [...new Set(holding)].filter((id) => isLost(known.get(id))),
  };
}

async function answer(
  transaction: QuickTransaction,
  state: LeaseState,
  request: LeaseRequest,
  now: Date,
): Promise<LeaseReply> {
  const { tx } = transaction;
  const { campaigns } = state;
  const { seenAt } = state.host;
  const host = { ...state.host, seenAt: now };
  // Registering cancels what a host can no longer count, but a lease with its old token may have been under way.
  const known = state.tasks.filter((task) => canCount(host, task));
  const { live, missing, late, cancel } = reconcile(known, request.holding, now);
  const held = [...live, ...late];
  const budget = new Budget(host, request, held.map(workloadOf), now);
  const reply = { tasks: missing.map(sentAgain), cancel, now: now.toISOString() };
  if (now.getTime() - seenAt.getTime() >= SEEN_EVERY_MS || isMisdated(seenAt, now)) {
    await tx`update hosts set seen_at = ${now} where id = ${host.hostId}`;
  }

  const refusal = refusalBefore(host, held.length, request.max, now);
  if (refusal?.reason === 'suspended' || refusal?.reason === 'blocked') {
    return { ...reply, tasks: [], cancel: request.holding, ...refusal };
  }
  if (refusal) return missing.length > 0 ? reply : { ...reply, ...refusal };

  const lateUnitIds = late.map((task) => task.unitId);
  const holdings = { lateUnitIds, busy: held.some((task) => !task.isCheck), empty: held.length === 0 };
  const plan = await planHandOut(supplyIn(tx, host, now), { host, campaigns, budget, holdings, now });
  const stored = await storePlan(transaction, host, plan, now);
  reply.tasks.push(...plan.grants.map(({ unit, segments }, i) => onTheWire(stored[i] as StoredTask, unit, segments)));
  if (reply.tasks.length > 0) return plan.checksItself ? { ...reply, message: SECOND_HOST_ADVICE } : reply;
  const search = { hindrance: budget.hindrance, aheadOfReplicas: plan.aheadOfReplicas, holds: held.length > 0 };
  return { ...reply, ...(await refusalAfter(tx, state, search, now)) };
}

/** Adds the notice, and the admin's contact where only the admin can help. */
function withProjectWords(reply: LeaseReply, { contact, notice }: LeaseState['host']): LeaseReply {
  const { reason, message = '' } = reply;
  const needsAdmin = reason === 'suspended' || reason === 'blocked' || reason === 'too-slow';
  return { ...reply, ...(needsAdmin && { message: withContact(message, contact) }), ...(notice && { notice }) };
}

/** Gives a host its tasks, in one transaction. */
export async function lease(context: Context, caller: HostCaller, request: LeaseRequest): Promise<LeaseReply> {
  for (let first = true; ; first = false) {
    const reply = await quickTransaction(context.sql, async (transaction) => {
      const now = context.now();
      const state = await lockLeaseState(transaction, caller, request.holding, now);
      if (first && state.host.overdue) return undefined;
      return withProjectWords(await answer(transaction, state, request, now), state.host);
    });
    if (reply) return reply;
    // What has expired is offered again at once. That locks units before users, so it needs a transaction of its own.
    await expireTasks(context, 1);
  }
}
