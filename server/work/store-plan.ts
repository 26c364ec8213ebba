// Writes a hand-out's plan to the database, and commits. PostgreSQL prepares a table's checks and indexes anew for each
// statement, so one statement writes many rows.
import type { Queries, Query } from '../database/connect.js';
import { charge } from '../quotas/usage.js';
import { toMask } from '../units/layout.js';
import { isDirect } from '../units/load.js';
import { newNonce, type TaskKey } from '../units/task-id.js';
import type { Offer } from '../units/unit.js';
import { offerOf } from '../validation/needs.js';
import type { Grant, Plan, PlannedUnit } from './hand-out.js';
import type { AskingHost, TaskInHand } from './lease-state.js';
import type { QuickTransaction } from './quick-transaction.js';

export type StoredTask = TaskKey & Pick<TaskInHand, 'unitId' | 'direct' | 'deadline'>;

function insertUnits(tx: Queries, units: readonly PlannedUnit[]): Query {
  const rows = units.map(({ campaign: { id, kind, quorum }, size, start, count, needs, marks }) => {
    const { wants, barred } = offerOf(needs, marks);
    return { campaign: id, kind, quorum, size, start: String(start), count: String(count), wants, barred };
  });
  return tx`
    insert into units (campaign_id, tally_kind, quorum, size, start, count, wants, barred, state)
    select *, 'open' from json_to_recordset(${JSON.stringify(rows)}::text::json)
      r (campaign int, kind text, quorum smallint, size text, start numeric, count numeric, wants text, barred text)`;
}

/** The units of one lease mostly have the same offer. */
function updateOffers(tx: Queries, units: readonly PlannedUnit[]): Query[] {
  const byOffer = new Map<string, Offer & { ids: PlannedUnit['id'][] }>();
  for (const { id, needs, marks } of units) {
    const offer = offerOf(needs, marks);
    const key = `${offer.wants} ${offer.barred}`;
    byOffer.set(key, { ...offer, ids: [...(byOffer.get(key)?.ids ?? []), id] });
  }
  return [...byOffer.values()].map(
    ({ wants, barred, ids }) =>
      tx`update units set wants = ${wants}, barred = ${barred} where id = any(${ids}::bigint[])`,
  );
}

/** A new unit is inserted in the same round trip, so its id is not known here. */
function insertTasks(
  tx: Queries,
  host: AskingHost,
  grants: readonly Grant[],
  nonces: readonly string[],
  now: Date,
): Query<StoredTask> {
  const rows = grants.map(({ unit, isCheck, direct, segments, charged, deadline }, i) => ({
    unit: unit.id,
    campaign: unit.campaign.id,
    start: String(unit.start),
    segments: toMask(segments),
    nonce: nonces[i],
    checks: isCheck,
    direct,
    charged: String(charged),
    deadline,
  }));
  return tx`
    insert into tasks as t (unit_id, campaign_id, segments, nonce, is_check, is_fast_check, charged, deadline,
      user_id, host_id, setup_id, trusted, state, leased_at)
    select coalesce(unit, (select id from units where campaign_id = r.campaign and start = r.start)), campaign, segments,
      nonce, checks, checks and not direct, charged, deadline,
      ${host.userId}, ${host.hostId}, ${host.setupId}, ${host.trusted}, 'leased', ${now}
    from json_to_recordset(${JSON.stringify(rows)}::text::json) r (unit bigint, campaign int, start numeric, segments bigint,
      nonce bigint, checks boolean, direct boolean, charged numeric, deadline timestamptz)
    returning id, nonce, unit_id, ${isDirect(tx)} as direct, deadline`;
}

/** A turn is not worth a wait, which could also deadlock: whoever holds the row is serving these campaigns anyway. */
const storeTurn = (tx: Queries, { campaignId, turn }: Plan['turns'][number]): Query => tx`
  update campaigns set turn = ${turn}
  where id = (select id from campaigns where id = ${campaignId} for no key update skip locked)`;

/** Gives the task that each grant became. */
export async function storePlan(
  { tx, commit }: QuickTransaction,
  host: AskingHost,
  { grants, cuts, turns }: Plan,
  now: Date,
): Promise<StoredTask[]> {
  if (grants.length === 0) return [];
  const charged = grants.reduce((sum, grant) => sum + grant.charged, 0n);
  // By its nonce a grant finds its task, in whatever order those are returned.
  const nonces = grants.map(newNonce);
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
    ...updateOffers(tx, offered),
    insertTasks(tx, host, grants, nonces, now),
  ]);
  const stored = new Map((results.at(-1) as StoredTask[]).map((task) => [task.nonce, task]));
  return nonces.map((nonce) => stored.get(nonce) as StoredTask);
}
