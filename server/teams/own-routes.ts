import { privateUser } from '../../core/protocol/accounts.js';
import { teamChoice } from '../../core/protocol/credit.js';
import { readUser } from '../accounts/users.js';
import { FOR_USER, userOf } from '../auth/access.js';
import type { Feature } from '../context.js';
import { joinTeam, leaveTeam } from './teams.js';

export const ownTeamRoutes: Feature = (app, context) => {
  const { sql } = context;
  const account = { tags: ['your account'], response: { 200: privateUser } };

  app.put(
    '/v1/me/team',
    { config: FOR_USER, schema: { ...account, summary: 'Join a team, leaving any other', body: teamChoice } },
    async (request) => {
      await joinTeam(sql, userOf(request).id, request.body.teamId);
      return readUser(context, userOf(request).id);
    },
  );

  app.delete(
    '/v1/me/team',
    { config: FOR_USER, schema: { ...account, summary: 'Leave your team: what you earned for it stays there' } },
    async (request) => {
      await leaveTeam(sql, userOf(request).id);
      return readUser(context, userOf(request).id);
    },
  );
};
