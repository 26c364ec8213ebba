import type { Contributor } from '../../core/protocol/credit.js';
import type { Named } from '../../core/protocol/names.js';
import { type Page, type PageQuery, toPage } from '../../core/protocol/paging.js';
import type { Queries } from '../database/connect.js';
import { afterId } from '../database/ids.js';
import { creditFor } from './balance.js';

/** The users who have valid work in a campaign, by id. */
export async function listContributors(sql: Queries, campaignId: number, query: PageQuery): Promise<Page<Contributor>> {
  const rows = await sql<(Named & { numbers: bigint })[]>`
    select user_id as id, (select name from users where id = user_id), sum(valid_numbers) as numbers
    from balances where campaign_id = ${campaignId} and user_id > ${afterId(query)} and valid_numbers > 0
    group by user_id order by user_id limit ${query.limit + 1}`;
  const all = rows.map(({ numbers, ...user }) => ({
    ...user,
    credit: creditFor(numbers),
    validNumbers: String(numbers),
  }));
  return toPage(all, query.limit, (user) => user.id);
}
