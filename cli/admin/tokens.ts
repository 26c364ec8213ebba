import type { Command } from 'commander';
import { Failure } from '../../core/failure.js';
import { quoted } from '../../core/numbers.js';
import { printable } from '../../core/printable.js';
import { type AdminToken, newTokenReply, tokenReply } from '../../core/protocol/admin-tokens.js';
import { nameKey } from '../../core/protocol/names.js';
import { MAX_PAGE_SIZE, pageOf } from '../../core/protocol/paging.js';
import { listCommand, type Session } from '../session.js';
import { type Columns, fields, minute } from '../terminal/table.js';

const PATH = '/v1/admin/tokens';

const TOKEN: Columns<AdminToken> = {
  name: (token) => token.name,
  scope: (token) => token.scope,
  created: (token) => minute(token.createdAt),
};

export function defineTokens(admin: Command, session: Session): void {
  const tokens = admin.command('tokens').alias('token').description('named tokens, for other admins and for metrics');
  listCommand(tokens, 'list the named tokens').action((options) => session.list(PATH, tokenReply, TOKEN, options));
  tokens
    .command('create <name>')
    .description('make a token, and print it; the log gives its name with each act')
    .option('--metrics', 'let it read /metrics, and nothing else')
    .action(async (name: string, { metrics }: { metrics?: boolean }) => {
      const body = { name, scope: metrics ? 'metrics' : 'admin' };
      const made = await session.call('POST', PATH, newTokenReply, { body });
      session.print(made, () => `${fields(made, { ...TOKEN, token: () => made.token })}\nThe token is shown only now.`);
    });
  tokens
    .command('revoke <name>')
    .description('end a token at once')
    .action(async (name: string) => {
      const { rows } = await session.call('GET', PATH, pageOf(tokenReply), { query: { limit: MAX_PAGE_SIZE } });
      const token = rows.find((row) => nameKey(row.name) === nameKey(name));
      if (!token) throw new Failure(`There is no token with the name ${quoted(name)}.`);
      const revoked = await session.call('DELETE', `${PATH}/${token.id}`, tokenReply);
      session.print(revoked, () => `The token "${printable(revoked.name)}" is revoked.`);
    });
}
