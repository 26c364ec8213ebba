import { adminAct } from '../../core/protocol/accounts.js';
import { pageOf, pageQuery, toPage } from '../../core/protocol/paging.js';
import { FOR_ADMIN } from '../auth/access.js';
import type { Feature } from '../context.js';
import { beforeId } from '../database/ids.js';

interface ActRow {
  id: string;
  at: Date;
  by: string | null;
  action: string;
  subject: string;
  details: Record<string, unknown>;
}

export const adminLogRoutes: Feature = (app, { sql }) => {
  app.get(
    '/v1/admin/log',
    {
      config: FOR_ADMIN,
      schema: {
        tags: ['admin: log'],
        summary: 'Every change that the admin made, newest first',
        querystring: pageQuery,
        response: { 200: pageOf(adminAct) },
      },
    },
    async ({ query }) => {
      const rows = await sql<ActRow[]>`
        select *, token_name as by from admin_log
        where id < ${beforeId(query)} order by id desc limit ${query.limit + 1}`;
      const acts = rows.map((row) => ({ ...row, at: row.at.toISOString() }));
      return toPage(acts, query.limit, (act) => act.id);
    },
  );
};
