// What a quota would mean, for the admin to see before setting it.
import { quoted } from '../../core/numbers.js';
import type { QuotaPreview, QuotaRequest } from '../../core/protocol/quotas.js';
import type { Kind } from '../../core/tally/kinds.js';
import type { Queries } from '../database/connect.js';
import { unitWeightOf } from '../units/layout.js';
import { amountInNumbers, describeQuota, readQuotaBasis } from './describe.js';

export async function previewQuota(
  sql: Queries,
  { dailyNumbers: amount, campaign }: QuotaRequest,
): Promise<QuotaPreview> {
  const basis = await readQuotaBasis(sql, campaign);
  const numbers = amountInNumbers(amount, basis.miniSize);
  const quota = describeQuota(numbers, basis);
  if (numbers === null) return { ...quota, campaigns: [] };
  const unfinished = await sql<{ name: string; kind: Kind; miniSize: bigint }[]>`
    select name, kind, mini_size from campaigns c
    where cursor is distinct from "end" or exists (select from units where campaign_id = c.id and state <> 'validated')
    order by id`;
  const campaigns = unfinished.map((each) => ({
    name: each.name,
    minis: Number(numbers) / Number(unitWeightOf('mini', each)),
  }));
  const shutOut = campaigns.filter(({ minis }) => minis < 1).map(({ name }) => quoted(name));
  if (shutOut.length === 0 && numbers >= basis.miniSize) return { ...quota, campaigns };
  const of = shutOut.length > 0 ? ` of ${shutOut.join(' or ')}` : '';
  const hint =
    amount?.of === 'numbers' && numbers > 0n && numbers < 1_000_000n ? ` For minis, give "${numbers} mini".` : '';
  return { ...quota, campaigns, warning: `It is less than one mini, so a host with it can begin no unit${of}.${hint}` };
}
