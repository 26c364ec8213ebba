import type { Command } from 'commander';
import type { z } from 'zod';
import { adminAct } from '../../core/protocol/accounts.js';
import { listCommand, type Session } from '../session.js';
import { type Columns, minute } from '../terminal/table.js';

const ACT: Columns<z.infer<typeof adminAct>> = {
  time: (act) => minute(act.at),
  by: (act) => act.by,
  action: (act) => act.action,
  subject: (act) => act.subject,
  details: (act) =>
    Object.entries(act.details)
      .map(([name, value]) => `${name}=${JSON.stringify(value)}`)
      .join(' '),
};

export function defineLog(admin: Command, session: Session): void {
  listCommand(admin, 'every change that the admin made, newest first', 'log').action((options) =>
    session.list('/v1/admin/log', adminAct, ACT, options),
  );
}
