// The finds for `collatz records --server`: those of a campaign's units, as far as they are validated without a gap.
import type { Client } from '../../client/client.js';
import { campaignPath, validatedUnits } from '../../client/validated.js';
import { Failure } from '../../core/failure.js';
import { quoted } from '../../core/numbers.js';
import { campaignReply } from '../../core/protocol/campaigns.js';
import type { FindsBelow } from '../../core/records/table.js';

/** Only the starts are taken on trust, and only in that none is left out: `proveTable` follows each of them. */
export async function findsFromServer(client: Client, campaign: string): Promise<FindsBelow> {
  const kindAndStart = campaignReply.pick({ kind: true, start: true });
  const { kind, start } = await client.request('GET', campaignPath(campaign), kindAndStart);
  if (kind !== 'sieved' || start !== '1') {
    throw new Failure(
      `${quoted(campaign)} is a ${kind} campaign from ${start}, and only a sieved one from 1 has record tables.`,
    );
  }
  let below = 1n;
  const finds: bigint[] = [];
  for await (const unit of validatedUnits(client, campaign, kind)) {
    if (BigInt(unit.start) !== below) break;
    below += BigInt(unit.count);
    for (const find of unit.finds) finds.push(BigInt(find.start));
  }
  return { below, finds };
}
