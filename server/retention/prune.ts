// Drops the segment values of old validated units. Their tallies stay, and so do their tasks, with who computed
// what on which device and what it earned: all that redo, export and credit read.
import type { Context } from '../context.js';
import type { Tx } from '../database/connect.js';

const BATCH_UNITS = 1000;
const JOB_BATCHES = 20;

/** A unit that waits for an audit keeps its values, since the check must be compared with them. */
async function pruneBatch(tx: Tx, now: Date): Promise<number> {
  const units = await tx<{ id: string }[]>`
    select id from units
    where state = 'validated' and not pruned and audit is distinct from 'waiting'
      and validated_at <= (select ${now}::timestamptz - retention_days * interval '24 hours' from settings)
    order by validated_at limit ${BATCH_UNITS} for no key update skip locked`;
  if (units.length === 0) return 0;
  // So does one with a live task, whose result is yet to be judged. Its tasks are read in a second statement, because
  // only that one sees a task that was leased just before the lock was taken. `count(*) filter` stands in place of
  // `not exists`, which would let the planner read every live task through their partial indexes.
  const [{ count }] = await tx<[{ count: number }]>`
    with pruned as (
      update units u set pruned = true
      where id = any(${units.map((unit) => unit.id)}::bigint[])
        and (select count(*) filter (where state = 'leased') from tasks where unit_id = u.id) = 0
      returning id
    ), emptied as (
      update tasks set votes = null where unit_id = any(array(select id from pruned)) and votes is not null
    )
    select count(*)::int from pruned`;
  return count;
}

export async function pruneUnits({ sql, now }: Context): Promise<void> {
  for (let left = JOB_BATCHES; left > 0 && (await sql.begin((tx) => pruneBatch(tx, now()))) > 0; left--);
}
