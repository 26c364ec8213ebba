import type { Command } from 'commander';
import {
  type Host,
  type KeyReply,
  keyReply,
  privateHost,
  privateUser,
  type User,
  type UserChange,
} from '../../core/protocol/accounts.js';
import { releaseReply } from '../../core/protocol/validation.js';
import { type ListOptions, listCommand, type Session } from '../session.js';
import { type Columns, decimal, fields, minute } from '../terminal/table.js';
import { quotaCell } from './quotas.js';

function suspension({ suspended, overturnedUnitId }: User | Host): string | undefined {
  if (!suspended) return undefined;
  return overturnedUnitId === null ? 'suspended' : `suspended by the audit of unit ${overturnedUnitId}`;
}

const EARNINGS: Columns<User | Host> = {
  credit: (row) => decimal(row.credit),
  pending: (row) => decimal(row.pendingCredit),
  today: (row) => quotaCell(row.quota),
};

export const USER: Columns<User> = {
  id: (user) => user.id,
  name: (user) => user.name,
  team: (user) => user.team?.name,
  trusted: (user) => user.trusted,
  state: (user) => suspension(user) ?? 'active',
  ...EARNINGS,
};

export const HOST: Columns<Host> = {
  id: (host) => host.id,
  name: (host) => host.name,
  user: (host) => host.user.name,
  device: (host) => host.device.name,
  state: (host) => suspension(host) ?? (host.retired ? 'retired' : 'active'),
  ...EARNINGS,
  seen: (host) => minute(host.seenAt),
};

export const showKey = (user: KeyReply): string =>
  `${fields(user, { id: (u) => u.id, name: (u) => u.name, key: (u) => u.key })}\nThe key is shown only now.`;

function defineRelease(parent: Command, session: Session, holder: 'user' | 'host'): void {
  parent
    .command(`release <${holder}>`)
    .description('cancel its live tasks, so that others get them. It may lease again')
    .action(async (typed: string) => {
      const path = `/v1/admin/${holder}s/${await session.idOf(holder, typed)}/release`;
      session.print(await session.call('POST', path, releaseReply), (reply) =>
        fields(reply, { 'released tasks': (r) => String(r.releasedTasks) }),
      );
    });
}

export function defineUsers(admin: Command, session: Session): void {
  const users = admin.command('users').alias('user').description('create, trust and suspend users');
  const pathOf = async (typed: string): Promise<string> => `/v1/admin/users/${await session.idOf('user', typed)}`;
  const show = (user: User): string => fields(user, USER);
  const change = async (typed: string, body: UserChange): Promise<void> =>
    session.print(await session.call('PATCH', await pathOf(typed), privateUser, { body }), show);

  listCommand(users, 'list the users').action((options) => session.list('/v1/admin/users', privateUser, USER, options));
  users
    .command('show <user>')
    .description('show a user')
    .action(async (typed: string) => session.print(await session.call('GET', await pathOf(typed), privateUser), show));
  users
    .command('create <name>')
    .description('create a user, and print its key')
    .option('--trusted', "make each of its hosts a voter, and let them audit: for the operator's own machines")
    .action(async (name: string, options: { trusted?: boolean }) =>
      session.print(await session.call('POST', '/v1/admin/users', keyReply, { body: { name, ...options } }), showKey),
    );
  const changes: [string, string, UserChange][] = [
    ['trust', 'make each of its hosts a voter, and let them audit', { trusted: true }],
    ['untrust', 'make it an ordinary user', { trusted: false }],
    ['suspend', 'give its hosts no work. Its results stay: see "redo"', { suspended: true }],
    ['unsuspend', 'lift a suspension', { suspended: false }],
  ];
  for (const [verb, description, body] of changes) {
    users
      .command(`${verb} <user>`)
      .description(description)
      .action((typed: string) => change(typed, body));
  }
  defineRelease(users, session, 'user');
  users
    .command('rename <user> <name>')
    .description('give a user another name')
    .action((typed: string, name: string) => change(typed, { name }));
  users
    .command('new-key <user>')
    .description("replace a user's key: its workers stop until they are given the new one")
    .action(async (typed: string) =>
      session.print(await session.call('POST', `${await pathOf(typed)}/key`, keyReply), showKey),
    );
}

export function defineHosts(admin: Command, session: Session): void {
  const hosts = admin.command('hosts').alias('host').description('list and suspend hosts');
  const pathOf = async (typed: string): Promise<string> => `/v1/admin/hosts/${await session.idOf('host', typed)}`;
  const show = (host: Host): string =>
    fields(host, {
      ...HOST,
      vendor: (h) => h.device.vendor,
      driver: (h) => h.device.driver,
      version: (h) => h.appVersion,
    });

  listCommand(hosts, 'list the hosts')
    .option('--user <user>', "only this user's")
    .action(async ({ user, ...options }: ListOptions & { user?: string }) => {
      const userId = user === undefined ? undefined : await session.idOf('user', user);
      await session.list('/v1/admin/hosts', privateHost, HOST, { ...options, userId });
    });
  hosts
    .command('show <host>')
    .description('show a host')
    .action(async (typed: string) => session.print(await session.call('GET', await pathOf(typed), privateHost), show));
  defineRelease(hosts, session, 'host');
  for (const suspended of [true, false]) {
    hosts
      .command(`${suspended ? 'suspend' : 'unsuspend'} <host>`)
      .description(suspended ? 'give a host no work. Its results stay: see "redo"' : 'lift a suspension')
      .action(async (typed: string) =>
        session.print(await session.call('PATCH', await pathOf(typed), privateHost, { body: { suspended } }), show),
      );
  }
}
