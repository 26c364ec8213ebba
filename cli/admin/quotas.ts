import type { Command } from 'commander';
import { printable } from '../../core/printable.js';
import {
  type AccountQuota,
  accountQuotaReply,
  type Quota,
  type QuotaPreview,
  quotaPreviewReply,
  quotaReply,
} from '../../core/protocol/quotas.js';
import type { Session } from '../session.js';
import { decimal, fields, minute } from '../terminal/table.js';

/** For a table's cell: `12 of 134 mini`. */
export const quotaCell = ({ usedMinis, dailyMinis }: AccountQuota): string =>
  `${decimal(usedMinis)}${dailyMinis === null ? ' mini, no limit' : ` of ${decimal(dailyMinis)} mini`}`;

const amount = (numbers: string, minis: number, large: number): string =>
  `${numbers} numbers (${decimal(minis)} mini, or ${decimal(large)} large)`;

const daily = ({ dailyNumbers, dailyMinis, dailyLargeUnits }: Quota): string =>
  dailyNumbers === null ? 'unlimited' : amount(dailyNumbers, dailyMinis ?? 0, dailyLargeUnits ?? 0);

/** `134` is easily typed for `134 mini`, and would leave a host idle. */
const warning = ({ dailyMinis }: Quota): string =>
  dailyMinis && dailyMinis < 1
    ? '\nThat is less than one mini a day. A bare number counts numbers: add "mini" or "large".'
    : '';

const mini = ({ miniSize, campaign }: Quota): string =>
  `${miniSize} numbers${campaign === null ? '' : `, as in ${campaign}`}`;

const showDefault = (quota: Quota): string =>
  fields(quota, { 'a day for each host': daily, 'a mini': mini }) + warning(quota);

const showOverride = (quota: AccountQuota): string =>
  fields(quota, {
    'a day': (q) => daily(q) + (q.inherited ? ', inherited' : ''),
    'used today': (q) => amount(q.usedToday, q.usedMinis, q.usedLargeUnits),
    'a mini': mini,
    resets: (q) => minute(q.resetsAt),
  }) + warning(quota);

const showPreview = (quota: QuotaPreview): string =>
  [
    fields(quota, { 'a day': daily, 'a mini': mini }),
    ...quota.campaigns.map(({ name, minis }) => `That is ${decimal(minis)} mini of ${printable(name)}.`),
    printable(quota.warning ?? ''),
  ]
    .join('\n')
    .trimEnd();

const withAmount = (command: Command): Command =>
  command
    .argument('<amount...>', '"134 mini", "10 large", "2**50" or "unlimited"')
    .option('--campaign <name>', 'whose minis and large units are meant');

type Flags = { campaign?: string };

const bodyOf = (words: string[], { campaign }: Flags) => ({ body: { dailyNumbers: words.join(' '), campaign } });

const VERBS = [
  ['show', 'GET', 'show a quota'],
  ['set', 'PUT', 'set a quota, from the next lease on'],
  ['clear', 'DELETE', 'go back to what is inherited'],
] as const;

export function defineQuotas(admin: Command, session: Session): void {
  const quotas = admin.command('quotas').alias('quota').description('the numbers that may be leased in a UTC day');
  withAmount(quotas.command('preview').description('say what an amount means in each campaign')).action(
    async (words: string[], flags: Flags) => {
      session.print(
        await session.call('POST', '/v1/admin/quotas/preview', quotaPreviewReply, bodyOf(words, flags)),
        showPreview,
      );
    },
  );
  for (const [verb, method, description] of VERBS) {
    const group = quotas.command(verb).description(description);
    const target = (usage: string, about: string): Command => {
      const command = group.command(usage).description(about);
      return verb === 'set' ? withAmount(command) : command;
    };
    const request = (words: string[], flags: Flags) => (verb === 'set' ? bodyOf(words, flags) : {});

    target('default', 'for each host that has no quota of its own').action(async (words: string[], flags: Flags) => {
      session.print(
        await session.call(method, '/v1/admin/quotas/default', quotaReply, request(words, flags)),
        showDefault,
      );
    });
    for (const kind of ['user', 'host'] as const) {
      const about = kind === 'user' ? "for all of a user's hosts together" : 'for one host';
      target(`${kind} <${kind}>`, about).action(async (typed: string, words: string[], flags: Flags) => {
        const path = `/v1/admin/quotas/${kind}s/${await session.idOf(kind, typed)}`;
        session.print(await session.call(method, path, accountQuotaReply, request(words, flags)), showOverride);
      });
    }
  }
}
