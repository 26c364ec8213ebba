// How volunteers find themselves, and their work.
import { idParams } from '../../core/protocol/names.js';
import { latestUnitsQuery, latestUnitsReply, searchQuery, searchReply } from '../../core/protocol/overview.js';
import { FOR_ANYONE } from '../auth/access.js';
import type { Feature } from '../context.js';
import { readLatestUnits } from './latest-units.js';
import { searchNames } from './search.js';

export const volunteerRoutes: Feature = (app, { sql }) => {
  const tags = ['overview'];

  app.get(
    '/v1/search',
    {
      config: FOR_ANYONE,
      schema: {
        tags,
        summary: 'Find users, teams and hosts by name',
        querystring: searchQuery,
        response: { 200: searchReply },
      },
    },
    ({ query }) => searchNames(sql, query.q, query.limit),
  );

  for (const by of ['user', 'host'] as const) {
    app.get(
      `/v1/${by}s/:id/units`,
      {
        config: FOR_ANYONE,
        schema: {
          tags,
          summary: `The units of a ${by}'s latest tasks, and what each waits for`,
          params: idParams,
          querystring: latestUnitsQuery,
          response: { 200: latestUnitsReply },
        },
      },
      ({ params, query }) => readLatestUnits(sql, by, params.id, query.limit),
    );
  }
};
