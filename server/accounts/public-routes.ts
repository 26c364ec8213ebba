import { publicHost, publicUser, userQuery } from '../../core/protocol/accounts.js';
import { idParams } from '../../core/protocol/names.js';
import { pageOf, pageQuery } from '../../core/protocol/paging.js';
import { FOR_ANYONE } from '../auth/access.js';
import type { Feature } from '../context.js';
import { listHosts, readHost } from './hosts.js';
import { listUsers, readUser } from './users.js';

export const publicAccountRoutes: Feature = (app, context) => {
  const tags = ['users and hosts'];
  const one = { tags, params: idParams };

  app.get(
    '/v1/users',
    {
      config: FOR_ANYONE,
      schema: { tags, summary: 'List or find users', querystring: userQuery, response: { 200: pageOf(publicUser) } },
    },
    ({ query }) => listUsers(context, query),
  );

  app.get(
    '/v1/users/:id',
    { config: FOR_ANYONE, schema: { ...one, summary: "A user's credit and team", response: { 200: publicUser } } },
    ({ params }) => readUser(context, params.id),
  );

  app.get(
    '/v1/users/:id/hosts',
    {
      config: FOR_ANYONE,
      schema: { ...one, summary: "A user's hosts", querystring: pageQuery, response: { 200: pageOf(publicHost) } },
    },
    async ({ params, query }) =>
      listHosts(context, { ...query, userId: (await readUser(context, params.id)).id }, 'public'),
  );

  app.get(
    '/v1/hosts',
    {
      config: FOR_ANYONE,
      schema: { tags, summary: 'List the hosts', querystring: pageQuery, response: { 200: pageOf(publicHost) } },
    },
    ({ query }) => listHosts(context, query, 'public'),
  );

  app.get(
    '/v1/hosts/:id',
    { config: FOR_ANYONE, schema: { ...one, summary: "A host's device and credit", response: { 200: publicHost } } },
    ({ params }) => readHost(context, params.id, 'public'),
  );
};
