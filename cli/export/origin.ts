// What a referee needs beside an export's rows: where they came from, under which rules, and from whom.
import { z } from 'zod';
import type { Client } from '../../client/client.js';
import { allPages, campaignPath, patiently } from '../../client/validated.js';
import { lesser } from '../../core/numbers.js';
import { campaignReply } from '../../core/protocol/campaigns.js';
import { contributor } from '../../core/protocol/credit.js';
import type { Doubt } from '../../core/protocol/doubts.js';
import { projectReply } from '../../core/protocol/project.js';
import { statedAssumption } from '../results/stated.js';

const campaignRules = campaignReply
  .pick({
    ...{ name: true, kind: true, proves: true, restsOn: true, start: true, end: true, miniSize: true, quorum: true },
    ...{ deadlineSeconds: true, auditRate: true, createdAt: true, doubts: true, validatedUnits: true, earlier: true },
  })
  .extend({ assumes: statedAssumption.nullable().default(null) });

/** A row shows its own audit, and a unit in dispute has no row. But nothing in a row shows that a redo will strike it out. */
function recountFrom(doubts: readonly Doubt[]): bigint | null {
  const recount = doubts.find(({ cause }) => cause === 'recount');
  return recount ? BigInt(recount.start) : null;
}

export async function readOrigin(client: Client, name: string) {
  const { doubts, validatedUnits, earlier, ...rules } = await client.request('GET', campaignPath(name), campaignRules);
  const project = await client.request('GET', '/v1/project', projectReply.pick({ name: true, contact: true }));
  const { version } = await client.request('GET', '/healthz', z.object({ version: z.string() }));
  const contributors = [];
  for await (const page of allPages(client, `${campaignPath(name)}/contributors`, contributor))
    contributors.push(...page);
  contributors.sort((a, b) => b.credit - a.credit);
  // What it has taken over from earlier folders is stated by those, which the export includes.
  const assumes = earlier ? null : rules.assumes;
  const campaign = { ...rules, assumes, doubtedFrom: recountFrom(doubts) };
  return {
    server: client.server,
    version,
    project,
    campaign,
    contributors,
    validatedUnits,
    // Nothing rests on folders that lack a find, so no reader may be given them to build on.
    hasEarlier: earlier !== null && !earlier.lackedFind,
  };
}

export type ExportOrigin = Awaited<ReturnType<typeof readOrigin>>;

/** An export can take an hour, and a redo that is ordered meanwhile puts rows in doubt that are written already. */
export async function withLaterDoubts(client: Client, origin: ExportOrigin): Promise<ExportOrigin> {
  const { campaign } = origin;
  const ask = () => client.request('GET', campaignPath(campaign.name), campaignRules.pick({ doubts: true }));
  const later = recountFrom((await patiently(ask)).doubts);
  if (later === null) return origin;
  return { ...origin, campaign: { ...campaign, doubtedFrom: lesser(campaign.doubtedFrom ?? later, later) } };
}
