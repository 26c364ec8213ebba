import { type Command, InvalidArgumentError, Option } from 'commander';
import { Failure, InputError } from '../../core/failure.js';
import { parseNumber, quoted } from '../../core/numbers.js';
import { plural } from '../../core/plural.js';
import { printable } from '../../core/printable.js';
import {
  type AdminCampaign,
  adminCampaignReply,
  type Campaign,
  campaignReply,
  DEFAULT_MINIS_IN_WORDS,
  MAX_VOTES,
} from '../../core/protocol/campaigns.js';
import { tallyShownIn } from '../../core/protocol/tallies.js';
import type { KindSwitches } from '../../core/tally/per-kind.js';
import { describeLongest } from '../describe-tally.js';
import { CREATION_SECONDS, fieldsAfter } from '../earlier/creation.js';
import { addKindFlags, chosenKind, flaggedKind, IN_COMMANDS } from '../kinds.js';
import { listCommand, type Session } from '../session.js';
import { duration } from '../terminal/output.js';
import { type Columns, fields } from '../terminal/table.js';
import { wholeNumber } from '../whole-number.js';

const CAMPAIGN: Columns<Campaign> = {
  name: (campaign) => campaign.name,
  state: (campaign) => campaign.state,
  start: (campaign) => campaign.start,
  end: (campaign) => campaign.end ?? 'none',
  frontier: (campaign) => campaign.frontier,
  validated: (campaign) => `${campaign.validatedUnits} of ${plural(campaign.units, 'unit')}`,
  kind: (campaign) => campaign.kind,
  priority: ({ priority, waitsFor }) => (waitsFor === null ? priority : `${priority}, waits for ${quoted(waitsFor)}`),
};

function longestOf(campaign: Campaign): string | undefined {
  const tally = tallyShownIn(campaign);
  return tally ? describeLongest(tally) : undefined;
}

const DETAILS: Columns<Campaign> = {
  ...CAMPAIGN,
  'confirmed below': (campaign) => campaign.confirmedBelow,
  proves: (campaign) => campaign.proves,
  'rests on': (campaign) => campaign.restsOn,
  'in doubt': ({ doubts }) => doubts.map(({ message }) => message).join(' ') || 'nothing',
  longest: longestOf,
  'mini size': (campaign) => campaign.miniSize,
  quorum: (campaign) => campaign.quorum,
  deadline: (campaign) => duration(campaign.deadlineSeconds),
  'audit rate': (campaign) => campaign.auditRate,
  'outstanding audits': (campaign) => campaign.outstandingAudits,
  'stuck units': (campaign) => campaign.stuckUnits,
};

const WITH_REASON: Columns<AdminCampaign> = { ...DETAILS, waiting: (campaign) => campaign.waiting };

export const adminCampaignPath = (name: string): string => `/v1/admin/campaigns/${encodeURIComponent(name)}`;

function share(text: string): number {
  const [, top, bottom = '1'] = /^(\d+|\d*\.\d+)(?:\/(\d+))?$/.exec(text) ?? [];
  const value = Number(top) / Number(bottom);
  if (value <= 1) return value;
  throw new InvalidArgumentError('Expected a share from 0 to 1, such as 0.05 or 1/16.');
}

/** The options for what a campaign may change later. Each is named as its field. */
export const withRules = (command: Command): Command =>
  command
    .option('--end <n>', 'the first start that is not included, or "none"')
    .option('--priority <n>', 'a higher one is served first (at first: 0)', wholeNumber(-1e9, 1e9))
    .option('--quorum <n>', 'the voters that must agree (at first: 2)', wholeNumber(1, MAX_VOTES))
    .option('--deadline-seconds <n>', 'the longest that a host may hold a task (at first: 3 days)', wholeNumber(1, 1e9))
    .option('--audit-rate <share>', 'the share of units that is audited (at first: 1/16)', share);

/** The options for what a campaign can never change, but for its start. */
export const withKindAndMini = (command: Command): Command =>
  addKindFlags(command, (kind) => `a ${kind} campaign`)
    .option('--mini-size <n>', `a power of two, 64 or more (default: ${DEFAULT_MINIS_IN_WORDS})`)
    .option('--assumes <source>', 'with --glide: a citation that every start below --start reaches 1')
    .option('--path-record <n>', 'with --assumes: the last path record below --start, from which that table goes on')
    .option('--glide-record <n>', 'with --assumes: the same for the glide records');

/** Creates or changes a campaign. The server's warning goes to stderr. */
export async function sendCampaign(
  session: Session,
  method: 'POST' | 'PATCH',
  path: string,
  body: object,
  timeoutSeconds?: number,
): Promise<Campaign> {
  const campaign = await session.call(method, path, adminCampaignReply, { body, timeoutSeconds });
  if (campaign.warning) console.error(`Warning: ${printable(campaign.warning)}`);
  return campaign;
}

export interface Rules {
  end?: string;
  priority?: number;
  quorum?: number;
  deadlineSeconds?: number;
  auditRate?: number;
}

/** Those of the rules that were given, as a request has them. */
export const bodyOf = ({ end, priority, quorum, deadlineSeconds, auditRate }: Rules) => ({
  end: end === 'none' ? null : end,
  ...{ priority, quorum, deadlineSeconds, auditRate },
});

export interface CampaignFlags extends Rules, KindSwitches {
  start?: string;
  miniSize?: string;
  assumes?: string;
  pathRecord?: string;
  glideRecord?: string;
}

/** The assumption that was given, as a request has it. */
export function assumedIn({ assumes: source, pathRecord, glideRecord }: CampaignFlags) {
  if (source !== undefined) return { source, pathRecord, glideRecord };
  if (pathRecord === undefined && glideRecord === undefined) return undefined;
  throw new InputError('An assumed record needs its source: add --assumes "CITATION".');
}

export function creationOf(name: string, options: CampaignFlags): object {
  const kind = chosenKind(options);
  const { start = IN_COMMANDS[kind].usualStart, miniSize } = options;
  return { name, kind, start, miniSize, assumes: assumedIn(options), ...bodyOf(options) };
}

export function defineCampaigns(admin: Command, session: Session): void {
  const campaigns = admin.command('campaigns').alias('campaign').description('the ranges that are searched');
  const send = async (method: 'POST' | 'PATCH', path: string, body: object, seconds?: number): Promise<void> =>
    session.print(await sendCampaign(session, method, path, body, seconds), (campaign) => fields(campaign, DETAILS));
  const read = (name: string) => session.call('GET', adminCampaignPath(name), adminCampaignReply);

  listCommand(campaigns, 'list the campaigns').action((options) =>
    session.list('/v1/admin/campaigns', campaignReply, CAMPAIGN, options),
  );
  campaigns
    .command('show <name>')
    .description('show a campaign, why it waits, and what ends that')
    .action(async (name: string) => session.print(await read(name), (campaign) => fields(campaign, WITH_REASON)));
  const start = 'the first start, such as "2**71". Only a full campaign needs it: the others start at 1';
  withKindAndMini(withRules(campaigns.command('create <name>').option('--start <n>', start)))
    .addOption(
      new Option(
        '--after <dirs...>',
        'go on from these result folders: with their kind, from where they end',
      ).conflicts(['start', 'assumes', 'pathRecord', 'glideRecord']),
    )
    .description('create a campaign')
    .action(async (name: string, options: CampaignFlags & { after?: string[] }) => {
      if (options.after) {
        const after = { paths: options.after, dataDirectory: admin.opts().data, kind: flaggedKind(options) };
        const body = { ...creationOf(name, options), ...(await fieldsAfter(session, name, after)) };
        return send('POST', '/v1/admin/campaigns', body, CREATION_SECONDS);
      }
      if (!flaggedKind(options) && options.start === undefined) {
        throw new InputError('A full campaign needs --start, such as --start 2^71.');
      }
      return send('POST', '/v1/admin/campaigns', creationOf(name, options));
    });
  withRules(campaigns.command('change <name>'))
    .description("change a campaign's end or rules")
    .action((name: string, options: Rules) => send('PATCH', adminCampaignPath(name), bodyOf(options)));
  campaigns
    .command('extend <name> <count>')
    .description("move a campaign's end on by so many numbers")
    .action(async (name: string, count: string) => {
      const more = parseNumber(count);
      const { end } = await read(name);
      if (end === null) throw new Failure('That campaign has no end, so there is nothing to extend.');
      await send('PATCH', adminCampaignPath(name), { end: BigInt(end) + more });
    });
  campaigns
    .command('pause <name>')
    .description('hand out no more of it; results are still taken')
    .action((name: string) => send('PATCH', adminCampaignPath(name), { state: 'paused' }));
  campaigns
    .command('resume <name>')
    .description('hand it out again')
    .action((name: string) => send('PATCH', adminCampaignPath(name), { state: 'running' }));
  campaigns
    .command('delete <name>')
    .description('delete a campaign that has no results')
    .action(async (name: string) =>
      session.print(
        await session.call('DELETE', adminCampaignPath(name), campaignReply),
        (campaign) => `Deleted the campaign ${printable(quoted(campaign.name))}.`,
      ),
    );
}
