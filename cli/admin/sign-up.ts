import { Argument, type Command } from 'commander';
import {
  type Invite,
  inviteReply,
  MAX_INVITE_USES,
  newInviteReply,
  type SignUpMode,
  signUpPolicy,
} from '../../core/protocol/accounts.js';
import { listCommand, type Session } from '../session.js';
import { type Columns, fields, minute } from '../terminal/table.js';
import { wholeNumber } from '../whole-number.js';

const MEANINGS: Record<SignUpMode, string> = {
  closed: 'Sign-up is closed: only the admin creates users.',
  invite: 'Sign-up is by invite.',
  open: 'Sign-up is open to anyone.',
};

const INVITE: Columns<Invite> = {
  id: (invite) => invite.id,
  'uses left': (invite) => invite.usesLeft,
  expires: (invite) => minute(invite.expiresAt) ?? 'never',
  note: (invite) => invite.note,
};

export function defineSignUp(admin: Command, session: Session): void {
  admin
    .command('sign-up')
    .description('show or set who may sign up')
    .addArgument(new Argument('[mode]').choices(Object.keys(MEANINGS)))
    .action(async (mode?: SignUpMode) => {
      const policy = mode
        ? await session.call('PUT', '/v1/admin/sign-up', signUpPolicy, { body: { mode } })
        : await session.call('GET', '/v1/sign-up', signUpPolicy);
      session.print(policy, (reply) => MEANINGS[reply.mode]);
    });

  const invites = admin.command('invites').alias('invite').description('codes with which people sign up');
  listCommand(invites, 'list the invites').action((options) =>
    session.list('/v1/admin/invites', inviteReply, INVITE, options),
  );
  invites
    .command('create')
    .description('make an invite, and print its code')
    .option('--uses <n>', 'how many may sign up with it (default: 1)', wholeNumber(1, MAX_INVITE_USES))
    .option('--expires-at <time>', 'such as 2027-06-01 (default: never)')
    .option('--note <text>', 'whom it is for')
    .action(async (body: object) => {
      const invite = await session.call('POST', '/v1/admin/invites', newInviteReply, { body });
      const { mode } = await session.call('GET', '/v1/sign-up', signUpPolicy);
      const closed = mode === 'closed' ? ' It works once you run: collatz admin sign-up invite' : '';
      session.print(
        invite,
        () => `${fields(invite, { ...INVITE, code: (i) => i.code })}\nThe code is shown only now.${closed}`,
      );
    });
  invites
    .command('revoke <id>')
    .description('end an invite')
    .action(async (id: string) => {
      const invite = await session.call('DELETE', `/v1/admin/invites/${encodeURIComponent(id)}`, inviteReply);
      session.print(invite, () => 'The invite is revoked.');
    });
}
