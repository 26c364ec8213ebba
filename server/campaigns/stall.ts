// Why a campaign waits, and what ends that: what its unit needs, who holds it, and why each host may not take it.
import { quoted } from '../../core/numbers.js';
import { plural } from '../../core/plural.js';
import type { AdminCampaign } from '../../core/protocol/campaigns.js';
import type { Named } from '../../core/protocol/names.js';
import type { Hindrance, Stall } from '../../core/protocol/stalls.js';
import type { Context } from '../context.js';
import type { Queries } from '../database/connect.js';
import { segmentsOf } from '../units/layout.js';
import { loadUnits } from '../units/load.js';
import type { Unit } from '../units/unit.js';
import { waitOf } from '../validation/explain.js';
import { hasCalled, selectCandidates, selectGuards } from '../work/candidates.js';
import { type Candidate, hindrancesTo, SILENT_MINUTES, USUAL } from '../work/eligibility.js';
import { hindranceIn, isKept, newWorkIn, openingOf } from '../work/openings.js';
import { refusalFor } from '../work/reasons.js';
import type { CampaignProgress } from './progress.js';
import { HOLDER_REMEDY, HOST_REMEDIES, NEED_REMEDIES } from './remedies.js';

const HOSTS_NAMED = 3;
/** Of the hosts that have called lately, and again of the trusted ones. */
const HOSTS_ASKED = 500;

type NamedCandidate = Candidate & { name: string; user: Named };

interface Fleet {
  /** The last to call come first. */
  hosts: NamedCandidate[];
  guards: Candidate[];
  now: Date;
}

async function readFleet({ sql, now: clock }: Context): Promise<Fleet> {
  const now = clock();
  const latest = sql`and not h.retired order by h.seen_at desc, h.id limit ${HOSTS_ASKED}`;
  const hosts = await selectCandidates<{ name: string; user: Named }>(
    sql,
    sql`h.name, json_build_object('id', u.id::text, 'name', u.name) as "user"`,
    sql`h.id = any(array(select id from hosts h where ${hasCalled(sql, now)} ${latest})
        || array(select h.id from users u join hosts h on h.user_id = u.id where u.trusted ${latest}))
      order by h.seen_at desc, h.id`,
    now,
  );
  return { hosts, guards: await selectGuards(sql, now), now };
}

async function readPeople(sql: Queries, unit: Unit): Promise<Pick<Stall, 'holders' | 'voters'>> {
  const holders = await sql<(Omit<Stall['holders'][number], 'seenAt'> & { seenAt: Date })[]>`
    select h.id, h.name, h.seen_at, json_build_object('id', u.id::text, 'name', u.name) as "user"
    from hosts h join users u on u.id = h.user_id
    where h.id = any(${unit.tasks.filter((task) => task.state === 'leased').map((task) => task.hostId)}::bigint[]) order by h.id`;
  const voters = await sql<Stall['voters']>`
    select id, name, trusted from users
    where id = any(${unit.tasks.filter((task) => task.votes).map((task) => task.userId)}::bigint[]) order by id`;
  return { holders: holders.map((host) => ({ ...host, seenAt: host.seenAt.toISOString() })), voters };
}

/** How many of the hosts may take the work, and the others by cause, the most common first. */
function poll(hosts: readonly NamedCandidate[], hindranceOf: (host: Candidate) => Hindrance | undefined, now: Date) {
  const causes = hosts.map(hindranceOf);
  const refusals = [...new Set(causes)].flatMap((cause): Stall['refusals'] => {
    const own = hosts.filter((_, index) => causes[index] === cause);
    if (!cause || !own[0]) return [];
    const { reason, message } = refusalFor(cause, own[0], now);
    const examples = own.slice(0, HOSTS_NAMED).map(({ hostId, name, user }) => ({ id: hostId, name, user }));
    return [{ cause, reason, hosts: own.length, message, remedy: HOST_REMEDIES[cause], examples }];
  });
  return { able: causes.filter((cause) => !cause).length, refusals: refusals.sort((a, b) => b.hosts - a.hosts) };
}

/** The hosts that matter to the unit, or to the campaign's next numbers if there is none, and what keeps each from it. */
function pollOn(campaign: CampaignProgress, unit: Unit | undefined, { hosts, guards, now }: Fleet) {
  const terms = { ...campaign, miniSize: BigInt(campaign.miniSize) };
  const callers = hosts.filter((host) => !hindrancesTo(host, { way: USUAL }, now).includes('silent'));
  if (!unit) {
    const uncut = {
      ...terms,
      cursor: BigInt(campaign.frontier),
      end: campaign.end === null ? null : BigInt(campaign.end),
    };
    const polled = poll(callers, (host) => hindrancesTo(host, newWorkIn(uncut, host, now), now)[0], now);
    return { ...polled, asked: callers.length, isKept: false };
  }
  const opening = openingOf(unit, terms, now);
  const wantsTrusted = unit.wants === 'audit' || opening.trouble.access !== 'open';
  const asked = hosts.filter((host) =>
    host.trusted ? wantsTrusted || callers.includes(host) : unit.wants !== 'audit' && callers.includes(host),
  );
  const polled = poll(asked, (host) => hindranceIn(opening, host, guards, now), now);
  return { ...polled, asked: asked.length, isKept: isKept(opening, guards, now) };
}

const NOBODY = { unitId: null, needs: null, remedy: null, holders: [], voters: [], refusals: [] };

/** `unitId` is null for the numbers that are in no unit yet. */
async function readStall(
  sql: Queries,
  campaign: CampaignProgress,
  unitId: string | null,
  fleet: Fleet,
): Promise<Stall> {
  if (campaign.state === 'paused')
    return { ...NOBODY, unitId, summary: 'The campaign is paused.', remedy: 'Resume it.' };
  const [unit] = await loadUnits(sql, sql`u.id = ${unitId}`);
  const needs: Stall['needs'] = unit?.state === 'stuck' ? 'redo' : (unit?.wants ?? null);
  const people = { ...NOBODY, unitId, needs, ...(unit && (await readPeople(sql, unit))) };
  const wait = unit && (waitOf(unit, segmentsOf(unit), false) ?? `Unit ${unit.id} has just been validated.`);
  if (unit?.wants === null)
    return { ...people, summary: wait as string, remedy: needs ? NEED_REMEDIES[needs] : HOLDER_REMEDY };

  const { able, asked, refusals, isKept } = pollOn(campaign, unit, fleet);
  const waitsFor = able > 0 ? campaign.waitsFor : null;
  const nobody =
    needs === 'audit'
      ? 'This server has no trusted host.'
      : `No host has called in the last ${SILENT_MINUTES} minutes.`;
  const sentences = [
    wait ?? 'The numbers at the frontier are in no unit yet.',
    isKept && needs !== 'redo' && 'After its trouble it is reserved for trusted hosts.',
    asked === 0 && nobody,
    able > 0 && `${plural(able, 'host')} may take it, on next asking for work.`,
    waitsFor !== null && `It waits for the campaign ${quoted(waitsFor)}, which has a higher priority.`,
  ];
  const remedies = {
    able: waitsFor === null ? null : 'Give it the same priority: campaigns of equal priority take turns.',
    unable: needs ? NEED_REMEDIES[needs] : 'Attach a host that may take them.',
  };
  return {
    ...people,
    summary: sentences.filter(Boolean).join(' '),
    remedy: remedies[able > 0 ? 'able' : 'unable'],
    refusals,
  };
}

const inWords = ({ summary, holders, refusals, remedy }: Stall): string[] => [
  summary,
  ...holders.map(({ id, name, seenAt }) => `It is held by host ${id}, ${quoted(name)}, last seen ${seenAt}.`),
  ...refusals.map(
    ({ hosts, examples: [first], message, remedy }) =>
      `Host ${first?.id}${hosts > 1 ? ` and ${hosts - 1} more` : ''} may not take it: ${message} ${remedy}`,
  ),
  ...(remedy === null ? [] : [remedy]),
];

async function withStalls(sql: Queries, campaign: CampaignProgress, fleet: Fleet): Promise<AdminCampaign> {
  const audit = campaign.doubts.find(({ cause }) => cause === 'audit');
  const auditStall = audit ? await readStall(sql, campaign, audit.unitId, fleet) : null;
  const stall =
    campaign.state === 'done'
      ? { ...NOBODY, summary: 'The whole range is validated.', needs: auditStall && ('audit' as const) }
      : await readStall(sql, campaign, campaign.frontierUnitId, fleet);
  const recount = campaign.doubts.filter(
    ({ cause, start }) => cause === 'recount' && BigInt(start) < BigInt(campaign.frontier),
  );
  const waiting = [
    ...inWords(stall),
    ...(auditStall && campaign.state !== 'paused' ? inWords(auditStall) : []),
    ...recount.map(({ message }) => `${message} That ends by itself.`),
  ];
  return { ...campaign, stall, auditStall, waiting: waiting.join(' ') };
}

export async function forAdmin(context: Context, campaigns: CampaignProgress[]): Promise<AdminCampaign[]> {
  const fleet = await readFleet(context);
  return Promise.all(campaigns.map((campaign) => withStalls(context.sql, campaign, fleet)));
}
