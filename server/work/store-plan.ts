// Writes a hand-out's plan to the database, and commits. PostgreSQL prepares a table's checks and indexes anew for each
// statement, so one statement writes all the rows of a kind, which travel as JSON.
import type { Queries, Query } from '../database/connect.js';
import { charge } from '../quotas/usage.js';
import { toMask } from '../units/layout.js';
import { isDirect } from '../units/load.js';
import { newNonce, type TaskKey } from '../units/task-id.js';
import { offerOf } from '../validation/needs.js';
import type { Grant, Plan, PlannedUnit } from './hand-out.js';
import type { AskingHost, TaskInHand } from './lease-state.js';
import type { QuickTransaction } from './quick-transaction.js';

export type StoredTask = TaskKey & Pick<TaskInHand, 'unitId' | 'direct' | 'deadline'>;

/** By its nonce a grant finds its task, in whatever order those are returned. */
type NumberedGrant = Grant & Pick<TaskKey, 'nonce'>;

const asJson = (rows: readonly object[]): string =>
  JSON.stringify(rows, (_, value) => (typeof value === 'bigint' ? String(value) : value));

function insertUnits(tx: Queries, units: readonly PlannedUnit[]): Query {
  const rows = units.map(({ campaign: { id, kind, quorum }, size, start, count, needs, marks }) => {
    return { campaign: id, kind, quorum, size, start, count, ...offerOf(needs, marks) };
  });
  return tx`
    insert into units (campaign_id, tally_kind, quorum, size, start, count, wants, barred, state)
    select *, 'open' from json_to_recordset(${asJson(rows)}::text::json)
      r (campaign int, kind text, quorum smallint, size text, start numeric, count numeric, wants text, barred text)`;
}

/** The list of ids keeps a plan that was made while there were few units from reading them all. */
function updateOffers(tx: Queries, units: readonly PlannedUnit[]): Query {
  const offers = units.map(({ id, needs, marks }) => ({ id, ...offerOf(needs, marks) }));
  return tx`
    update units u set wants = r.wants, barred = r.barred
    from json_to_recordset(${asJson(offers)}::text::json) r (id bigint, wants text, barred text)
    where u.id = r.id and u.id = any(${units.map(({ id }) => id)}::bigint[])`;
}

/** A new unit is inserted in the same round trip, so its id is not known here. */
function insertTasks(tx: Queries, host: AskingHost, grants: readonly NumberedGrant[], now: Date): Query<StoredTask> {
  const rows = grants.map(({ unit, isCheck, direct, segments, charged, deadline, nonce }) => {
    const place = { unit: unit.id, campaign: unit.campaign.id, start: unit.start, segments: toMask(segments) };
    return { ...place, nonce, checks: isCheck, direct, charged, deadline };
  });
  return tx`
    insert into tasks as t (unit_id, campaign_id, segments, nonce, is_check, is_fast_check, charged, deadline,
      user_id, host_id, setup_id, trusted, state, leased_at)
    select coalesce(unit, (select id from units where campaign_id = r.campaign and start = r.start)), campaign, segments,
      nonce, checks, checks and not direct, charged, deadline,
      ${host.userId}, ${host.hostId}, ${host.setupId}, ${host.trusted}, 'leased', ${now}
    from json_to_recordset(${asJson(rows)}::text::json) r (unit bigint, campaign int, start numeric, segments bigint,
      nonce bigint, checks boolean, direct boolean, charged numeric, deadline timestamptz)
    returning id, nonce, unit_id, ${isDirect(tx)} as direct, deadline`;
}

/** A turn is not worth a wait, which could also deadlock: whoever holds the row is serving these campaigns anyway. */
const storeTurn = (tx: Queries, { campaignId, turn }: Plan['turns'][number]): Query => tx`
  update campaigns set turn = ${turn}
  where id = (select id from campaigns where id = ${campaignId} for no key update skip locked)`;

/** Gives each grant with the task that it became. */
export async function storePlan(
  { tx, commit }: QuickTransaction,
  host: AskingHost,
  { grants, cuts, turns }: Plan,
  now: Date,
): Promise<(Grant & { task: StoredTask })[]> {
  if (grants.length === 0) return [];
  const charged = grants.reduce((sum, grant) => sum + grant.charged, 0n);
  const numbered = grants.map((grant) => ({ ...grant, nonce: newNonce() }));
  const units = [...new Set(grants.map((grant) => grant.unit))];
  const [cut, offered] = [units.filter(({ id }) => id === null), units.filter(({ id }) => id !== null)];
  const results = await commit([
    charge(tx, host, now, charged),
    ...cuts.map(
      ({ campaignId, cursor, units }) =>
        tx`update campaigns set cursor = ${cursor}, units = units + ${units} where id = ${campaignId}`,
    ),
    ...turns.map((turn) => storeTurn(tx, turn)),
    ...(cut.length > 0 ? [insertUnits(tx, cut)] : []),
    ...(offered.length > 0 ? [updateOffers(tx, offered)] : []),
    insertTasks(tx, host, numbered, now),
  ]);
  const stored = new Map((results.at(-1) as StoredTask[]).map((task) => [task.nonce, task]));
  return numbered.map((grant) => ({ ...grant, task: stored.get(grant.nonce) as StoredTask }));
}
