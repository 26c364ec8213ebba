// What the admin does to campaigns.
import { InputError } from '../../core/failure.js';
import { type CampaignChange, type CampaignRequest, DEFAULT_MINI_SIZE } from '../../core/protocol/campaigns.js';
import { nameKey } from '../../core/protocol/names.js';
import { recordAdminAct } from '../admin-log/record.js';
import type { Context } from '../context.js';
import { nameColumns, refuseTakenName } from '../database/names.js';
import { found } from '../errors.js';
import { lockUnits } from '../units/load.js';
import { applyVerdicts } from '../validation/apply.js';

const BATCH_UNITS = 100;

function requireRange(start: bigint, end: bigint | null | undefined): void {
  if (typeof end === 'bigint' && end <= start) throw new InputError(`end: ${end} must be above the start, ${start}.`);
}

export async function createCampaign({ sql, now }: Context, request: CampaignRequest): Promise<void> {
  const { name, start, end = null, miniSize = DEFAULT_MINI_SIZE } = request;
  requireRange(start, end);
  const columns = { ...request, ...nameColumns(name), end, miniSize, cursor: start, createdAt: now() };
  await sql.begin(async (tx) => {
    await tx`insert into campaigns ${tx(columns)}`.catch(refuseTakenName(name));
    await recordAdminAct(tx, now(), 'campaign.create', `campaign ${name}`, request);
  });
}

/** Validated units keep the quorum that they met. */
async function applyQuorum(context: Context, campaignId: number, quorum: number): Promise<void> {
  for (let after = 0n; ; ) {
    const batch = await context.sql<{ id: string; start: bigint }[]>`
      select id, start from units
      where campaign_id = ${campaignId} and state <> 'validated' and start > ${after} and quorum <> ${quorum}
      order by start limit ${BATCH_UNITS}`;
    const last = batch.at(-1);
    if (!last) return;
    const ids = batch.map((unit) => unit.id);
    await context.sql.begin(async (tx) =>
      applyVerdicts(tx, context, await lockUnits(tx, ids, 'wait'), (unit) =>
        unit.state === 'validated' ? unit : { ...unit, quorum },
      ),
    );
    after = last.start;
  }
}

export async function changeCampaign(context: Context, name: string, change: CampaignChange): Promise<void> {
  const { state, ...settings } = change;
  const columns = { ...settings, ...(state && { paused: state === 'paused' }) };
  if (Object.keys(columns).length === 0) return;
  const id = await context.sql.begin(async (tx) => {
    const [row] = await tx<{ id: number; name: string; start: bigint; cursor: bigint }[]>`
      select id, name, start, cursor from campaigns where name_key = ${nameKey(name)} for no key update`;
    const campaign = found(row, 'campaign', name);
    requireRange(campaign.start, change.end);
    if (typeof change.end === 'bigint' && change.end < campaign.cursor) {
      throw new InputError(`end: The numbers below ${campaign.cursor} are already in units, so it cannot be less.`);
    }
    await tx`update campaigns set ${tx(columns)} where id = ${campaign.id}`;
    await recordAdminAct(tx, context.now(), 'campaign.change', `campaign ${campaign.name}`, change);
    return campaign.id;
  });
  if (change.quorum !== undefined) await applyQuorum(context, id, change.quorum);
}
