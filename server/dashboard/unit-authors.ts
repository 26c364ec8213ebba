import type { UnitAuthors } from '../../core/protocol/overview.js';
import type { Queries } from '../database/connect.js';
import { rowId } from '../database/ids.js';

/** The users whose work stands in each of these units, in the order in which they reported. */
export async function readUnitAuthors(sql: Queries, ids: string[]): Promise<UnitAuthors> {
  const rows = await sql<(Omit<UnitAuthors['rows'][number], 'validatedAt'> & { validatedAt: Date })[]>`
    select u.id, u.validated_at, (
      select coalesce(json_agg(json_build_object('id', id::text, 'name', name) order by turn), '[]')
      from (select user_id as id, min(turn) as turn from tasks where unit_id = u.id and state = 'valid' group by 1) authors
      join users using (id)) as users
    from units u where u.id = any(${ids.flatMap((id) => rowId(id) ?? [])}::bigint[]) and u.state = 'validated' order by u.id`;
  return { rows: rows.map((row) => ({ ...row, validatedAt: row.validatedAt.toISOString() })) };
}
