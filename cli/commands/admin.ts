import { type Command, Option } from 'commander';
import { isLoopback, serverAddress } from '../../client/address.js';
import { Client } from '../../client/client.js';
import { InputError } from '../../core/failure.js';
import { defineHosts, defineUsers } from '../admin/accounts.js';
import { defineBlocks } from '../admin/blocks.js';
import { defineCampaigns } from '../admin/campaigns.js';
import { defineInit } from '../admin/init.js';
import { defineLog } from '../admin/log.js';
import { defineProject } from '../admin/project.js';
import { defineQuotas } from '../admin/quotas.js';
import { defineRedo } from '../admin/redo.js';
import { defineFaults, defineRetention, defineUnits } from '../admin/results.js';
import { defineSignUp } from '../admin/sign-up.js';
import { defineCompetitions, defineTeams } from '../admin/teams.js';
import { defineTokens } from '../admin/tokens.js';
import { DEFAULT_PORT, givenAdminToken, savedAdminToken } from '../admin-token.js';
import { dataOption } from '../options.js';
import { openSession } from '../session.js';

const SUBJECTS = [
  defineInit,
  defineProject,
  defineCampaigns,
  defineUsers,
  defineHosts,
  defineQuotas,
  defineSignUp,
  defineTeams,
  defineCompetitions,
  defineUnits,
  defineFaults,
  defineBlocks,
  defineRedo,
  defineRetention,
  defineTokens,
  defineLog,
];

function adminClient({ server, data }: { server: string; data: string }): Client {
  // COLLATZ_SERVER may name a stranger's server, which must not be sent the token of this machine's own.
  const local = isLoopback(new URL(serverAddress(server)).hostname);
  const token = givenAdminToken() ?? (local ? savedAdminToken(data) : undefined);
  if (token !== undefined) return new Client(server, token, 'admin token');
  throw new InputError(`Set COLLATZ_ADMIN_TOKEN to the server's admin token${local ? ', or give its --data' : ''}.`);
}

export function define(command: Command): void {
  command
    .description(
      'Manages a server. A user, host, team or competition is given by its name or its id.\n\n' +
        'The admin token is COLLATZ_ADMIN_TOKEN, or else the one that a server on this machine keeps in --data.',
    )
    .addOption(
      new Option('--server <url>', "the server's address")
        .env('COLLATZ_SERVER')
        .default(`http://127.0.0.1:${process.env.COLLATZ_PORT || DEFAULT_PORT}`),
    )
    .addOption(dataOption());
  const session = openSession(command, () => adminClient(command.opts()));
  for (const defineSubject of SUBJECTS) defineSubject(command, session);
}
