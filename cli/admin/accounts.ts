import type { Command } from 'commander';
import { quoted } from '../../core/numbers.js';
import {
  type Host,
  type HostChange,
  type KeyReply,
  keyReply,
  privateHost,
  privateUser,
  type User,
  type UserChange,
} from '../../core/protocol/accounts.js';
import { named } from '../../core/protocol/names.js';
import { releaseReply } from '../../core/protocol/validation.js';
import { type Confirmation, requireYes, yesOption } from '../confirm.js';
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
  const users = admin.command('users').alias('user').description('create, trust, suspend and erase users');
  const pathOf = async (typed: string): Promise<string> => `/v1/admin/users/${await session.idOf('user', typed)}`;
  const show = (user: User): string => fields(user, { ...USER, 'name locked': (u) => u.nameLocked });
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
    ['lock-name', 'keep the user from changing its name', { nameLocked: true }],
    ['unlock-name', 'let the user change its name again', { nameLocked: false }],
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
    .option('--lock', 'and keep the user from changing it back')
    .action((typed: string, name: string, { lock }: { lock?: boolean }) => change(typed, { name, nameLocked: lock }));
  users
    .command('erase <user>')
    .description("erase a user's name, keys and devices. Its results stay")
    .addOption(yesOption())
    .action(async (typed: string, options: Confirmation) => {
      const path = await pathOf(typed);
      const { id, name } = await session.call('GET', path, named);
      requireYes(options, `erase user ${id}, ${quoted(name)}, with its keys and devices`);
      session.print(await session.call('DELETE', path, named), () => `User ${id} is erased.`);
    });
  users
    .command('new-key <user>')
    .description("replace a user's key: its workers stop until they are given the new one")
    .action(async (typed: string) =>
      session.print(await session.call('POST', `${await pathOf(typed)}/key`, keyReply), showKey),
    );
}

export function defineHosts(admin: Command, session: Session): void {
  const hosts = admin.command('hosts').alias('host').description('list, suspend, rename and hide hosts');
  const pathOf = async (typed: string): Promise<string> => `/v1/admin/hosts/${await session.idOf('host', typed)}`;
  const show = (host: Host): string =>
    fields(host, {
      ...HOST,
      vendor: (h) => h.device.vendor,
      driver: (h) => h.device.driver,
      version: (h) => h.appVersion,
      'name locked': (h) => h.nameLocked,
      hidden: (h) => h.hidden,
    });
  const change = async (typed: string, body: HostChange): Promise<void> =>
    session.print(await session.call('PATCH', await pathOf(typed), privateHost, { body }), show);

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
  const changes: [string, string, HostChange][] = [
    ['suspend', 'give a host no work. Its results stay: see "redo"', { suspended: true }],
    ['unsuspend', 'lift a suspension', { suspended: false }],
    ['hide', 'keep a host off public pages. It still works, and earns for its user', { hidden: true }],
    ['unhide', 'show a hidden host again', { hidden: false }],
    ['unlock-name', "let the host's worker name it again", { nameLocked: false }],
  ];
  for (const [verb, description, body] of changes) {
    hosts
      .command(`${verb} <host>`)
      .description(description)
      .action((typed: string) => change(typed, body));
  }
  hosts
    .command('rename <host> <name>')
    .description('give a host another name, which its worker cannot change')
    .action((typed: string, name: string) => change(typed, { name }));
}
