import type { Command } from 'commander';
import { type Redo, redoReply } from '../../core/protocol/validation.js';
import { listCommand, type Session } from '../session.js';
import { type Columns, fields, minute } from '../terminal/table.js';
import { previewOption, printPreview } from './preview.js';

const SUBJECTS = {
  user: "all of a user's results",
  host: "all of a host's results",
  unit: 'all results on a unit, as when it is stuck',
  block: 'all results from what a block matches',
};
const KINDS = Object.keys(SUBJECTS) as (keyof typeof SUBJECTS)[];

const REDO: Columns<Redo> = {
  id: (redo) => redo.id,
  of: (redo) => KINDS.flatMap((kind) => (redo[`${kind}Id`] === null ? [] : `${kind} ${redo[`${kind}Id`]}`)).join(', '),
  'ordered by': (redo) => (redo.overturnedUnitId === null ? 'the admin' : `the audit of unit ${redo.overturnedUnitId}`),
  'voided tasks': (redo) => redo.voidedTasks,
  finished: (redo) => minute(redo.finishedAt) ?? 'not yet',
};

export function defineRedo(admin: Command, session: Session): void {
  const redo = admin.command('redo').description('void results, take their credit back, and have them computed again');
  listCommand(redo, 'list the redos and their progress').action((options) =>
    session.list('/v1/admin/redos', redoReply, REDO, options),
  );
  for (const kind of KINDS) {
    const hasName = kind === 'user' || kind === 'host';
    redo
      .command(`${kind} <${hasName ? kind : 'id'}>`)
      .description(SUBJECTS[kind])
      .addOption(previewOption())
      .action(async (typed: string, { preview }: { preview?: boolean }) => {
        // An erased user or host cannot be looked up, and its results can still be redone.
        const id = /^id:(.+)$/.exec(typed)?.[1] ?? (hasName ? await session.idOf(kind, typed) : typed);
        const body = { [`${kind}Id`]: id };
        if (preview) return printPreview(session, '/v1/admin/redos', body);
        session.print(await session.call('POST', '/v1/admin/redos', redoReply, { body }), (row) => fields(row, REDO));
      });
  }
}
