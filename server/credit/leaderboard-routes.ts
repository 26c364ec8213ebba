import {
  earner,
  historyQuery,
  historyReply,
  leaderboardQuery,
  leaderboardReply,
  rankReply,
} from '../../core/protocol/credit.js';
import { idParams } from '../../core/protocol/names.js';
import { FOR_ANYONE } from '../auth/access.js';
import type { Feature } from '../context.js';
import type { Queries } from '../database/connect.js';
import { rowId } from '../database/ids.js';
import { listed } from '../database/listed.js';
import { found } from '../errors.js';
import { readHistory } from './history.js';
import { readLeaderboard } from './leaderboard.js';
import { rankingOf } from './ranking.js';

export const leaderboardRoutes: Feature = (app, context) => {
  const { sql, now } = context;
  const tags = ['credit'];

  app.get(
    '/v1/leaderboard',
    {
      config: FOR_ANYONE,
      schema: {
        tags,
        summary: 'Users, teams or hosts by the valid work that they reported from `from` up to `to`',
        querystring: leaderboardQuery,
        response: { 200: leaderboardReply },
      },
    },
    ({ query, share }) => readLeaderboard(context, share, query),
  );

  for (const by of earner.options) {
    const requireEarner = async (id: string) =>
      found((await sql`select id from ${listed(sql, by)} earner where id = ${rowId(id)}`)[0], by, id);

    app.get(
      `/v1/${by}s/:id/rank`,
      {
        config: FOR_ANYONE,
        schema: { tags, summary: `A ${by}'s place on the leaderboard`, params: idParams, response: { 200: rankReply } },
      },
      async ({ params: { id }, share }) => {
        await requireEarner(id);
        const ranking = await share(rankingOf({ by }, now));
        const { rank = null, before = null } = ranking.placeOf(id) ?? {};
        return { rank, of: ranking.size, before };
      },
    );

    app.get(
      `/v1/${by}s/:id/history`,
      {
        config: FOR_ANYONE,
        schema: {
          tags,
          summary: `A ${by}'s credit on each of the last UTC days`,
          params: idParams,
          querystring: historyQuery,
          response: { 200: historyReply },
        },
      },
      async ({ params: { id }, query: { days }, share }) => {
        await requireEarner(id);
        const scan = (queries: Queries) => readHistory(queries, now(), by, id, days);
        // A team's history adds up those of all its members.
        return by === 'team'
          ? share({ key: `history of team ${id} ${days}`, scan, bytes: () => 150 * days })
          : scan(sql);
      },
    );
  }
};
