import type { Command } from 'commander';
import { Failure } from '../../core/failure.js';
import { DataDirectory } from '../../worker/storage/data-directory.js';
import { dataOption } from '../options.js';

export function define(command: Command): void {
  command
    .description('Pauses the running worker and frees its devices, until "collatz resume". A restart keeps the pause.')
    .addOption(dataOption())
    .action(async ({ data }: { data: string }) => {
      const directory = new DataDirectory(data);
      if (!(await directory.inUse()))
        throw new Failure(`No worker is running on ${data}: give the --data that it has.`);
      await directory.setPaused(true);
      console.log('Paused. "collatz resume" goes on from where it was.');
    });
}
