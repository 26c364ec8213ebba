import type { Earner } from '../../core/protocol/credit.js';
import type { Fragment, Queries } from './connect.js';

/** SQL for a table of those that public routes may name: no erased user, and no hidden host. */
export function listed(sql: Queries, kind: Earner): Fragment {
  if (kind === 'team') return sql`(select * from teams)`;
  return kind === 'user' ? sql`(select * from users where not erased)` : sql`(select * from hosts where not hidden)`;
}

/** SQL for host `h` as a public route may name it beside its work. */
export const shownHost = (sql: Queries): Fragment => sql`
  json_build_object('id', h.id::text, 'name', case when h.hidden then 'hidden host' else h.name end)`;
