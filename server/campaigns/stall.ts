// Why a campaign's frontier waits: what its unit needs, who holds it, and what the hosts that asked were told.
import { quoted } from '../../core/numbers.js';
import type { AdminCampaign, Stall } from '../../core/protocol/campaigns.js';
import { ACTIVE_MINUTES, hasCalled } from '../accounts/activity.js';
import type { Context } from '../context.js';
import type { Queries } from '../database/connect.js';
import { segmentsOf } from '../units/layout.js';
import { loadUnits } from '../units/load.js';
import type { Unit } from '../units/unit.js';
import { waitOf } from '../validation/explain.js';
import type { Progress } from './progress.js';

const HOSTS_NAMED = 3;

/** Whether any host has called lately, and their refusals by reason, the most common first. */
interface Callers {
  any: boolean;
  refusals: Stall['refusals'];
}

async function readCallers({ sql, now }: Context): Promise<Callers> {
  const callers = sql`hosts h where ${hasCalled(sql, now())} and not retired`;
  const [{ any }] = await sql<[{ any: boolean }]>`select exists (select from ${callers}) as "any"`;
  const refusals = await sql<Stall['refusals']>`
    select reason, hosts, (select refusal_message from hosts where id = ids[1]) as message,
      (select json_agg(json_build_object('id', h.id::text, 'name', h.name,
          'user', json_build_object('id', u.id::text, 'name', u.name)) order by array_position(ids, h.id))
        from hosts h join users u on u.id = h.user_id where h.id = any(ids)) as examples
    from (
      select refusal_reason as reason, count(*)::int as hosts, (array_agg(id order by seen_at desc, id))[:${HOSTS_NAMED}] as ids
      from ${callers} and refusal_reason is not null group by 1
    ) by_reason order by hosts desc, reason`;
  return { any, refusals };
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

const NOBODY = { needs: null, holders: [], voters: [], refusals: [] };

async function readStall(sql: Queries, campaign: Progress, callers: Callers): Promise<Stall> {
  const { state, kind, frontierUnitId, outstandingAudits, waitsFor } = campaign;
  if (state === 'paused') return { ...NOBODY, summary: 'The campaign is paused.' };
  if (state === 'done') {
    if (outstandingAudits === 0) return { ...NOBODY, summary: 'The whole range is validated.' };
    const summary = `The whole range is validated. Audits that wait for a trusted host: ${outstandingAudits}.`;
    return { ...NOBODY, needs: 'audit', summary };
  }
  const [unit] = await loadUnits(sql, sql`u.id = ${frontierUnitId}`);
  const wanted = !unit || (unit.wants !== null && unit.state !== 'stuck');
  // A host that waits for others has no bearing on numbers that nobody has taken, nor an old worker on a full campaign.
  const refusals = callers.refusals.filter(
    ({ reason }) => wanted && (reason !== 'upgrade' || kind === 'sieved') && (reason !== 'waiting-for-others' || unit),
  );
  // Another user is not what is missing while one asks in vain.
  const hindered = refusals.some(({ reason }) => reason !== 'waiting-for-others');
  const sentences = [
    unit && (waitOf(unit, segmentsOf(unit), !hindered) ?? `Unit ${unit.id} has just been validated.`),
    !unit &&
      (hindered
        ? 'The numbers at the frontier are in no unit yet.'
        : 'No host has taken the numbers at the frontier yet.'),
    wanted && !callers.any && `No host has called in the last ${ACTIVE_MINUTES} minutes.`,
    waitsFor !== null && `It waits for the campaign ${quoted(waitsFor)}, which has a higher priority.`,
  ];
  const summary = sentences.filter(Boolean).join(' ');
  if (!unit) return { ...NOBODY, summary, refusals };
  return { summary, needs: unit.state === 'stuck' ? 'redo' : unit.wants, ...(await readPeople(sql, unit)), refusals };
}

const inWords = ({ summary, holders, refusals }: Stall): string =>
  [
    summary,
    ...holders.map(({ id, name, seenAt }) => `It is held by host ${id}, ${quoted(name)}, last seen ${seenAt}.`),
    ...refusals.map(({ hosts, message }) => `${hosts === 1 ? '1 host was' : `${hosts} hosts were`} told: ${message}`),
  ].join(' ');

export async function forAdmin(context: Context, campaigns: Progress[]): Promise<AdminCampaign[]> {
  const callers = await readCallers(context);
  return Promise.all(
    campaigns.map(async (campaign) => {
      const stall = await readStall(context.sql, campaign, callers);
      return { ...campaign, stall, waiting: inWords(stall) };
    }),
  );
}
