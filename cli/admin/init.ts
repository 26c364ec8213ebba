import { type Command, Option } from 'commander';
import { isLoopback, serverAddress } from '../../client/address.js';
import { Failure } from '../../core/failure.js';
import { parseNumber, quoted } from '../../core/numbers.js';
import { printable } from '../../core/printable.js';
import { keyReply, privateUser } from '../../core/protocol/accounts.js';
import { type Campaign, campaignReply } from '../../core/protocol/campaigns.js';
import { nameKey } from '../../core/protocol/names.js';
import { MAX_PAGE_SIZE, pageOf } from '../../core/protocol/paging.js';
import { assumptionText } from '../../core/records/search.js';
import { chosenKind, flagFor, flaggedKind, IN_COMMANDS, INIT_STARTS } from '../kinds.js';
import type { Session } from '../session.js';
import {
  adminCampaignPath,
  assumedIn,
  bodyOf,
  type CampaignFlags,
  creationOf,
  sendCampaign,
  withKindAndMini,
  withRules,
} from './campaigns.js';

interface Options extends CampaignFlags {
  name: string;
  campaign?: string;
  publicUrl?: string;
}

interface Outcome {
  /** The key is null if the user was there before: the server keeps only its hash. */
  user: { id: string; name: string; key: string | null };
  campaign: Campaign;
  campaignCreated: boolean;
  workerCommand: string;
}

/** A new campaign goes on from its kind's published bound, unless it is told to start elsewhere or to assume another. */
function withPublishedBound(options: CampaignFlags): CampaignFlags {
  const { published } = IN_COMMANDS[chosenKind(options)];
  if (!published) return options;
  const { start = published.start } = options;
  const isUsual = !assumedIn(options) && parseNumber(start) === parseNumber(published.start);
  return isUsual ? { ...options, ...published } : { ...options, start };
}

function isAnother(old: Campaign, options: CampaignFlags): boolean {
  const differs = (typed: string | undefined, value: string | undefined): boolean =>
    typed !== undefined && String(parseNumber(typed)) !== value;
  const assumed = assumedIn(options);
  return (
    differs(options.start, old.start) ||
    differs(options.miniSize, old.miniSize) ||
    differs(assumed?.pathRecord, old.assumes?.pathRecord) ||
    differs(assumed?.glideRecord, old.assumes?.glideRecord) ||
    (assumed !== undefined && assumed.source.trim().normalize() !== old.assumes?.source)
  );
}

/** A second run changes only the rules that it is given. */
async function ensureCampaign(session: Session, options: Omit<Options, 'name' | 'publicUrl'>) {
  const { campaign: name } = options;
  const [kind, rules] = [flaggedKind(options), bodyOf(options)];
  const { rows } = await session.call('GET', '/v1/campaigns', pageOf(campaignReply), {
    query: { limit: MAX_PAGE_SIZE },
  });
  const named = (wanted: string) => rows.find((row) => nameKey(row.name) === nameKey(wanted));
  const isOfKind = (row: Campaign): boolean => !kind || row.kind === kind;
  const usualNames = ['main', IN_COMMANDS[chosenKind(options)].secondName];
  const freeName = (): string => usualNames.find((usual) => !named(usual)) ?? `${kind}-records`;
  const old = name === undefined ? rows.find(isOfKind) : named(name);
  if (!old) {
    const body = creationOf(name ?? freeName(), withPublishedBound(options));
    return { campaign: await sendCampaign(session, 'POST', '/v1/admin/campaigns', body), campaignCreated: true };
  }
  if (!isOfKind(old) || isAnother(old, options)) {
    throw new Failure(
      `The campaign ${quoted(old.name)} exists with another start, kind, mini size or assumption, which cannot change: name a new one with --campaign.`,
    );
  }
  if (Object.values(rules).every((rule) => rule === undefined)) return { campaign: old, campaignCreated: false };
  const campaign = await sendCampaign(session, 'PATCH', adminCampaignPath(old.name), rules);
  return { campaign, campaignCreated: false };
}

async function ensureOperator(session: Session, name: string): Promise<Outcome['user']> {
  const [old] = (await session.call('GET', '/v1/admin/users', pageOf(privateUser), { query: { name } })).rows;
  if (!old) return session.call('POST', '/v1/admin/users', keyReply, { body: { name, trusted: true } });
  // Anyone may have signed up under that name, so it is never made trusted here.
  if (!old.trusted) throw new Failure(`The user ${quoted(name)} exists and is not trusted: choose another --name.`);
  return { id: old.id, name: old.name, key: null };
}

function explain({ user, campaign, campaignCreated, workerCommand }: Outcome, server: string): string {
  const flag = flagFor(campaign.kind);
  const lines = [
    `${campaignCreated ? 'Created' : 'Found'} the ${flag && `${campaign.kind} `}campaign ${quoted(campaign.name)} from ${campaign.start}, with quorum ${campaign.quorum}.`,
    ...(flag ? [printable(campaign.proves)] : []),
    ...(campaign.assumes ? [`It assumes ${assumptionText(campaign.assumes)}.`] : []),
    ...(campaign.state === 'running'
      ? []
      : [`It is ${campaign.state}, so it gives no new work. For another, add --campaign NAME --start N.`]),
    `${user.key ? 'Created' : 'Found'} the trusted user ${quoted(user.name)}.`,
    '',
    'To attach a worker, run this on each of your machines:',
    '',
    `  ${printable(workerCommand)}`,
    '',
    user.key
      ? 'Keep the key: it is shown only now.'
      : `KEY was shown when the user was created. If it is lost: collatz admin users new-key id:${user.id}`,
    ...(isLoopback(new URL(server).hostname)
      ? ["On another machine, put this server's public address after --server."]
      : []),
    'Keep one of these workers running: only a trusted host audits, and nothing is proved past an audit that waits.',
    campaign.quorum > 1
      ? `Validation needs ${campaign.quorum === 2 ? 'two' : campaign.quorum} hosts that agree. For a single GPU, run: collatz admin init${flag} --quorum 1`
      : 'With --quorum 1 a single GPU validates its own results. Use --quorum 2 once you have two hosts, and before you let others join: until then, each result is believed alone.',
  ];
  return lines.join('\n');
}

export function defineInit(admin: Command, session: Session): void {
  const command = admin
    .command('init')
    .description("create the operator's account and a first campaign; safe to run again")
    .option('--name <name>', "the operator's public name", 'operator')
    .option(
      '--campaign <name>',
      "the campaign's name (default: main; if that is taken, records, or with --glide, glide)",
    )
    .option('--start <n>', `its first start (default: ${INIT_STARTS})`)
    .addOption(
      new Option('--public-url <url>', 'the address at which workers reach the server').env('COLLATZ_PUBLIC_URL'),
    );
  withRules(withKindAndMini(command)).action(async ({ name, publicUrl, ...options }: Options) => {
    const server = publicUrl ? serverAddress(publicUrl) : session.client().server;
    // The user comes last, so that no refusal can come between its key and the screen.
    const campaign = await ensureCampaign(session, options);
    const user = await ensureOperator(session, name);
    const workerCommand = `collatz worker --server ${server} --key ${user.key ?? 'KEY'}`;
    session.print({ user, ...campaign, workerCommand }, (outcome) => explain(outcome, server));
  });
}
