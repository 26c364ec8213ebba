import { type Named, nameKey } from '../../core/protocol/names.js';
import type { Found } from '../../core/protocol/overview.js';
import type { Fragment, Queries } from '../database/connect.js';
import { listed } from '../database/listed.js';

const KINDS = { users: 'user', teams: 'team', hosts: 'host' } as const;
/** Of a word that very many names share, only so many are read. */
const MOST_READ = 2000;

/**
 * The ids in `table` whose names have a word beginning with each word of `text`, shortest first, so that the very
 * name leads. `offset 0` keeps the planner on the index: it would else hope to meet enough rows early, and split every
 * name in the table to find none. The very name is also sought by its key, so it is never among the unread, and
 * one with no word in it, such as "???", is found too.
 */
function matches(sql: Queries, table: 'users' | 'teams' | 'hosts', text: string, limit: number): Fragment {
  const [column, wanted] = table === 'hosts' ? [sql`name`, text] : [sql`name_key`, nameKey(text)];
  const prefixes = sql`(select string_agg(quote_literal(word) || ':*', ' & ')::tsquery from unnest(name_words(${wanted})) word)`;
  const all = sql`select id, name from ${listed(sql, KINDS[table])} named`;
  return sql`(
    select id from (
      (select * from (${all} where array_to_tsvector(name_words(${column})) @@ ${prefixes} offset 0) by_word limit ${MOST_READ})
      ${table === 'hosts' ? sql`` : sql`union ${all} where name_key = ${wanted}`}
    ) matching order by length(name), id limit ${limit})`;
}

export async function searchNames(sql: Queries, text: string, limit: number): Promise<Found> {
  const named = (table: 'users' | 'teams') => sql<Named[]>`
    select id, name from ${sql(table)} where id = any(array${matches(sql, table, text, limit)}) order by length(name), id`;
  return {
    users: await named('users'),
    teams: await named('teams'),
    hosts: await sql<Found['hosts']>`
      select h.id, h.name, h.device_name, json_build_object('id', u.id::text, 'name', u.name) as "user"
      from hosts h join users u on u.id = h.user_id
      where h.id = any(array${matches(sql, 'hosts', text, limit)}) order by length(h.name), h.id`,
  };
}
