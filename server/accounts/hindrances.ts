// All that keeps a host from work, as it is now.
import type { AdminHost, Host } from '../../core/protocol/accounts.js';
import type { Context } from '../context.js';
import { PROBATION_STRIKES, type Standing, standing } from '../validation/probation.js';
import { readUser } from './users.js';

interface Row extends Standing {
  blockId: string | null;
  refusalReason: string | null;
  refusalMessage: string | null;
}

export async function withHindrances(context: Context, host: Host): Promise<AdminHost> {
  const { sql } = context;
  const user = await readUser(context, host.user.id);
  const [{ strikes, inherited, blockId, refusalReason, refusalMessage }] = await sql<[Row]>`
    select standing.*, h.refusal_reason, h.refusal_message,
      (select min(block_id) from blocked_setups where setup_id = h.setup_id) as block_id
    from hosts h join users u on u.id = h.user_id, lateral (${standing(sql)}) standing where h.id = ${host.id}`;
  const failures = `${inherited ? "Its user's" : 'Its'} last ${strikes} tasks were invalid, failed or expired.`;
  const told = `It was last told: ${refusalMessage}`;
  const possible: [applies: boolean, AdminHost['hindrances'][number]['state'], string][] = [
    [host.retired, 'retired', 'Its user has retired it.'],
    [host.suspended, 'suspended', 'It is suspended.'],
    [user.suspended, 'user suspended', 'Its user is suspended.'],
    [blockId !== null, 'blocked', `Block ${blockId} matches its device or app version.`],
    [strikes >= PROBATION_STRIKES, 'on probation', `${failures} It gets one mini at a time until one is valid.`],
    [host.quota.spent, 'over quota', 'Less than a mini is left of its quota for today.'],
    [user.quota.spent, 'user over quota', "Less than a mini is left of its user's quota for today."],
    [refusalReason === 'too-slow', 'too slow', told],
    [refusalReason === 'upgrade', 'outdated', told],
  ];
  return {
    ...host,
    hindrances: possible.filter(([applies]) => applies).map(([, state, message]) => ({ state, message })),
  };
}
