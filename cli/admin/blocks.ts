import type { Command } from 'commander';
import { z } from 'zod';
import { type Block, blockReply } from '../../core/protocol/validation.js';
import { listCommand, type Session } from '../session.js';
import { type Columns, fields } from '../terminal/table.js';
import { previewOption, printPreview } from './preview.js';

const BLOCK: Columns<Block> = {
  id: (block) => block.id,
  version: (block) => block.appVersion ?? 'any',
  vendor: (block) => block.device.vendor ?? 'any',
  device: (block) => block.device.name ?? 'any',
  driver: (block) => block.device.driver ?? 'any',
  hosts: (block) => block.hosts,
  exact: (block) => block.exact,
  reason: (block) => block.reason,
};

type Options = Partial<
  Record<'appVersion' | 'vendor' | 'device' | 'driver' | 'reason', string> & Record<'exact' | 'preview', boolean>
>;

export function defineBlocks(admin: Command, session: Session): void {
  const blocks = admin
    .command('blocks')
    .alias('block')
    .description('keep work from an app version or a kind of device');
  listCommand(blocks, 'list the blocks').action((options) =>
    session.list('/v1/admin/blocks', blockReply, BLOCK, options),
  );
  blocks
    .command('create')
    .description('block the hosts that match all that is given. Their results stay: see "redo"')
    .option('--app-version <version>', 'one version, or a range such as "<1.1.0" or "1.0.x"')
    .option('--vendor <pattern>', 'text within the vendor, in any case; * is any run of characters')
    .option('--device <pattern>', "likewise, within the device's name")
    .option('--driver <pattern>', "likewise, within the driver's version")
    .option('--exact', 'match the whole vendor, name and driver, so that "RTX 4070" spares "RTX 4070 Ti"')
    .option('--reason <text>', 'what the blocked hosts are told')
    .addOption(previewOption())
    .action(async ({ appVersion, vendor, device, driver, exact, reason, preview }: Options) => {
      const body = { appVersion, device: { vendor, name: device, driver }, exact, reason };
      if (preview) return printPreview(session, '/v1/admin/blocks', body);
      session.print(await session.call('POST', '/v1/admin/blocks', blockReply, { body }), (block) =>
        fields(block, BLOCK),
      );
    });
  blocks
    .command('delete <id>')
    .description('lift a block')
    .action(async (id: string) => {
      const reply = await session.call('DELETE', `/v1/admin/blocks/${encodeURIComponent(id)}`, z.unknown());
      session.print(reply, () => 'The block is lifted.');
    });
}
