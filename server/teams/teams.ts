import type { Fragment } from 'postgres';
import type { Team } from '../../core/protocol/credit.js';
import { nameKey } from '../../core/protocol/names.js';
import { type Page, type PageQuery, toPage } from '../../core/protocol/paging.js';
import type { Context } from '../context.js';
import { type Balance, balanceSums, describeBalance } from '../credit/balance.js';
import type { Queries, Tx } from '../database/connect.js';
import { afterId, rowId } from '../database/ids.js';
import { nameColumns, refuseTakenName } from '../database/names.js';
import { found } from '../errors.js';

type TeamRow = Pick<Team, 'id' | 'name' | 'founder' | 'members'> & Balance & { createdAt: Date };

async function selectTeams({ sql, now }: Context, condition: Fragment, limit: number): Promise<Team[]> {
  const rows = await sql<TeamRow[]>`
    select t.id, t.name, t.created_at, b.*,
      (select json_build_object('id', id::text, 'name', name) from users where id = t.founder_id) as founder,
      (select count(*)::int from users where team_id = t.id) as members
    from teams t, lateral (select ${balanceSums(sql, now())} from balances where team_id = t.id) b
    where ${condition} order by t.id limit ${limit}`;
  return rows.map((row) => ({ ...row, ...describeBalance(row), createdAt: row.createdAt.toISOString() }));
}

export async function readTeam(context: Context, id: string): Promise<Team> {
  const [team] = await selectTeams(context, context.sql`t.id = ${rowId(id)}`, 1);
  return found(team, 'team', id);
}

export async function listTeams(context: Context, query: PageQuery & { name?: string }): Promise<Page<Team>> {
  const { sql } = context;
  const condition = sql`t.id > ${afterId(query)}
    ${query.name === undefined ? sql`` : sql`and t.name_key = ${nameKey(query.name)}`}`;
  return toPage(await selectTeams(context, condition, query.limit + 1), query.limit, (team) => team.id);
}

/** A result counts for the team that its user is in when it is reported, so a move changes nothing that is past. */
export async function joinTeam(sql: Queries, userId: string, teamId: string): Promise<void> {
  const [team] = await sql`
    update users u set team_id = t.id from teams t where u.id = ${userId} and t.id = ${rowId(teamId)} returning t.id`;
  found(team, 'team', teamId);
}

export async function leaveTeam(sql: Queries, userId: string): Promise<void> {
  await sql`update users set team_id = null where id = ${userId}`;
}

/** The founder joins it. Gives its id. */
export async function createTeam(tx: Tx, now: Date, founderId: string, name: string): Promise<string> {
  const [{ id }] = await tx<[{ id: string }]>`
    insert into teams ${tx({ ...nameColumns(name), founderId, createdAt: now })} returning id`.catch(
    refuseTakenName(name),
  );
  await joinTeam(tx, founderId, id);
  return id;
}

export async function renameTeam(sql: Queries, id: string, name: string): Promise<void> {
  const [team] = await sql`update teams set ${sql(nameColumns(name))} where id = ${rowId(id)} returning id`.catch(
    refuseTakenName(name),
  );
  found(team, 'team', id);
}
