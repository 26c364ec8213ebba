import type { Command } from 'commander';
import { pageAddress } from '../../client/address.js';
import { Client } from '../../client/client.js';
import { InputError } from '../../core/failure.js';
import { quoted } from '../../core/numbers.js';
import { printable } from '../../core/printable.js';
import { keyReply, privateHost, privateUser, type User } from '../../core/protocol/accounts.js';
import { teamReply } from '../../core/protocol/credit.js';
import { named } from '../../core/protocol/names.js';
import { HOST, showKey, USER } from '../admin/accounts.js';
import { TEAM } from '../admin/teams.js';
import { type Confirmation, requireYes, yesOption } from '../confirm.js';
import { dataOption } from '../options.js';
import { listCommand, openSession, type Session } from '../session.js';
import { decimal, fields } from '../terminal/table.js';
import { configOption, configPath, readConfig, remember } from '../worker/config-file.js';

const showUser =
  (session: Session) =>
  (user: User): string =>
    fields(user, {
      ...USER,
      recent: (u) => decimal(u.recentCredit),
      page: (u) => pageAddress(session.client().server, 'user', u.id),
    });

function defineTeam(command: Command, session: Session): void {
  const team = command.command('team').description('create, join or leave a team');
  team
    .command('create <name>')
    .description('create a team, and join it')
    .action(async (name: string) =>
      session.print(await session.call('POST', '/v1/teams', teamReply, { body: { name } }), (t) => fields(t, TEAM)),
    );
  team
    .command('join <team>')
    .description('join a team, by its name or id')
    .action(async (typed: string) => {
      const body = { teamId: await session.idOf('team', typed) };
      session.print(await session.call('PUT', '/v1/me/team', privateUser, { body }), showUser(session));
    });
  team
    .command('leave')
    .description('leave your team; what you earned for it stays there')
    .action(async () => session.print(await session.call('DELETE', '/v1/me/team', privateUser), showUser(session)));
}

function defineHosts(command: Command, session: Session): void {
  listCommand(command, 'list your hosts and their quotas', 'hosts').action((options) =>
    session.list('/v1/me/hosts', privateHost, HOST, options),
  );
  command
    .command('retire <id>')
    .description('retire one of your hosts; it keeps its credit')
    .action(async (id: string) => {
      const host = await session.call('DELETE', `/v1/me/hosts/${encodeURIComponent(id)}`, privateHost);
      session.print(
        host,
        () => `${printable(host.name)} is retired. "collatz account unretire ${host.id}" undoes that.`,
      );
    });
  command
    .command('unretire <id>')
    .description('let a retired host work again')
    .action(async (id: string) => {
      const host = await session.call('POST', `/v1/me/hosts/${encodeURIComponent(id)}/unretire`, privateHost);
      session.print(host, () => `${printable(host.name)} may work again. Start its worker.`);
    });
}

export function define(command: Command): void {
  command
    .description(
      'Shows and changes your account, on the server that you joined or that COLLATZ_SERVER and COLLATZ_KEY name.',
    )
    .addOption(configOption())
    .addOption(dataOption());
  const path = (): string => configPath(command.opts());
  let saved: { server?: string; key?: string } = {};
  command.hook('preAction', async () => {
    saved = (await readConfig(path()))?.settings ?? {};
  });
  const key = (): string | undefined => process.env.COLLATZ_KEY || saved.key;
  const session = openSession(command, () => {
    // The saved key goes only to the server that it was saved with.
    const server = (process.env.COLLATZ_KEY && process.env.COLLATZ_SERVER) || saved.server;
    if (!server || !key()) throw new InputError('No server and key are known: run "collatz join URL --key KEY" first.');
    return new Client(server, key());
  });

  command
    .command('show', { isDefault: true })
    .description('your credit, team and quota')
    .action(async () => session.print(await session.call('GET', '/v1/me', privateUser), showUser(session)));
  command
    .command('rename <name>')
    .description('change your public name')
    .action(async (name: string) =>
      session.print(await session.call('PATCH', '/v1/me', privateUser, { body: { name } }), showUser(session)),
    );
  command
    .command('new-key')
    .description('replace your key: your workers stop until they are started with the new one')
    .action(async () => {
      const user = await session.call('POST', '/v1/me/key', keyReply);
      // Printed first: it must not be lost to a fault in the file.
      session.print(user, showKey);
      if (key() !== saved.key) return;
      await remember(path(), { server: session.client().server, key: user.key });
      console.error(`It is saved in ${path()}. Restart your worker, and give the key to your other machines.`);
    });
  command
    .command('erase')
    .description('erase your name, keys and devices from the server; your results stay')
    .addOption(yesOption())
    .action(async (options: Confirmation) => {
      const { name } = await session.call('GET', '/v1/me', named);
      requireYes(options, `erase ${quoted(name)} from ${session.client().server}, with its credit, keys and devices`);
      session.print(
        await session.call('DELETE', '/v1/me', named),
        () => 'Your account is erased, and its key no longer works. Stop your workers, or join again.',
      );
    });
  defineHosts(command, session);
  defineTeam(command, session);
}
