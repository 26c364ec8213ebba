import { Option } from 'commander';
import { type Preview, previewReply } from '../../core/protocol/validation.js';
import type { Session } from '../session.js';
import { type Columns, decimal, fields, table } from '../terminal/table.js';

const LOSS: Columns<Pick<Preview, 'tasks' | 'credit' | 'pendingCredit'>> = {
  tasks: (row) => row.tasks,
  credit: (row) => decimal(row.credit),
  pending: (row) => decimal(row.pendingCredit),
};

const DEVICE: Columns<Preview['devices'][number]> = {
  version: (row) => row.appVersion,
  vendor: (row) => row.device.vendor,
  device: (row) => row.device.name,
  driver: (row) => row.device.driver,
  hosts: (row) => row.hosts,
  ...LOSS,
};

const HOST: Columns<Preview['topHosts'][number]> = {
  host: (host) => host.id,
  name: (host) => host.name,
  user: (host) => host.user.name,
  ...LOSS,
};

function show(preview: Preview): string {
  if (preview.hosts === 0) return 'This matches no host and no task. Nothing was changed.';
  const more = preview.hosts - preview.topHosts.length;
  return [
    fields(preview, { hosts: (p) => p.hosts, users: (p) => p.users, ...LOSS }),
    table(preview.devices, DEVICE),
    table(preview.topHosts, HOST) + (more > 0 ? `\nAnd ${more} more.` : ''),
    'Nothing was changed. Only a redo voids these tasks and takes their credit, and it cannot be undone.',
  ].join('\n\n');
}

export const previewOption = (): Option =>
  new Option('--preview', 'change nothing, and show the hosts, devices and credit that it would touch');

/** `path` and `body` are those of the act itself. */
export async function printPreview(session: Session, path: string, body: object): Promise<void> {
  session.print(await session.call('POST', `${path}/preview`, previewReply, { body }), show);
}
