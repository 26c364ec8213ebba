import { quoted } from '../../core/numbers.js';
import type { Result, TaskState } from '../../core/protocol/work.js';
import type { HostCaller } from '../auth/access.js';
import { confirmHost, type HostCredential } from '../auth/authenticate.js';
import type { Context } from '../context.js';
import { found, HttpError } from '../errors.js';
import { assemble, selectTasks, selectUnits } from '../units/load.js';
import { parseTaskId } from '../units/task-id.js';
import type { Task, Unit } from '../units/unit.js';
import { prepareVerdicts } from '../validation/apply.js';
import { screen } from '../validation/screen.js';
import { licenceColumns } from './candidates.js';
import { isShutOut, type Licence } from './eligibility.js';
import { screenAhead } from './large-results.js';
import { hostWithUser, quickTransaction } from './quick-transaction.js';
import { digestOf, requireOwnSegments, votesOf, withResult } from './result.js';

interface Reporter extends HostCredential, Licence {
  teamId: string | null;
  reportSetupId: number;
}

/** Takes a host's result, in one transaction, and gives the task's state. A repeat changes nothing. */
export async function report(context: Context, host: HostCaller, taskId: string, result: Result): Promise<TaskState> {
  const { id, nonce } = found(parseTaskId(taskId), 'task', taskId);
  const screened = await screenAhead(context.sql, host, { id, nonce }, result);
  return quickTransaction(context.sql, async ({ tx, begin, commit }) => {
    const unitId = tx`(select unit_id from tasks where id = ${id} and nonce = ${nonce} and host_id = ${host.id})`;
    const setupId = tx`coalesce(${host.countedOn ?? null}::int, h.setup_id)`;
    // The unit is locked first, and its tasks are read in the next statement: units/load.ts says why.
    const [unitRows, taskRows, [reporter]] = await begin([
      selectUnits(tx, tx`u.id = ${unitId} for no key update of u`),
      selectTasks(tx, tx`t.unit_id = ${unitId}`),
      tx<Reporter[]>`
        select h.token_hash, u.team_id, ${setupId} as report_setup_id,
          ${licenceColumns(tx, tx`(select setup_id from tasks where id = ${id}), ${setupId}`)}
        from ${hostWithUser(tx)}
        where h.id = ${host.id}`,
    ]);
    const { teamId, reportSetupId, ...licence } = confirmHost(host, reporter);
    const [unit] = assemble(unitRows, taskRows);
    if (!unit) throw new HttpError(404, `This host has no task ${quoted(taskId)}.`);
    const ownIn = ({ tasks }: Unit): Task => tasks.find((task) => task.id === id) as Task;
    const task = ownIn(unit);
    const votes = votesOf(unit.kind, result);
    const digest = digestOf(unit.kind, votes);
    if (task.digest === digest) return task.state;
    if (task.digest !== null) {
      throw new HttpError(409, `Task ${taskId} already has a different result, and a result is final.`);
    }
    requireOwnSegments(unit, task, result);
    const stamped = { ...task, teamId, reportSetupId, digest, reportedAt: context.now() };
    const arrival = {
      votes,
      error: result.error,
      ...(screened ?? screen(unit, votes)),
      shutOut: isShutOut(licence, task),
    };
    const { ruled, writes } = prepareVerdicts(tx, context, [unit], () => withResult(unit, stamped, arrival));
    await commit(writes);
    return ownIn(ruled[0] as Unit).state;
  });
}
