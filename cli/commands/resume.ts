import type { Command } from 'commander';
import { Failure } from '../../core/failure.js';
import { DataDirectory } from '../../worker/storage/data-directory.js';
import { dataOption } from '../options.js';
import { print } from '../terminal/stdout.js';

export function define(command: Command): void {
  command
    .description('Lets a paused worker go on.')
    .addOption(dataOption())
    .action(async ({ data }: { data: string }) => {
      const directory = new DataDirectory(data);
      const paused = directory.pauseReason !== undefined;
      await directory.resume();
      if (await directory.inUse())
        print(
          paused ? 'Resumed.' : '"collatz pause" was not in force. "collatz status" shows any other reason to wait.',
        );
      else if (paused) print('The pause is lifted, but no worker is running: start one with "collatz worker".');
      else throw new Failure(`No worker is running on ${data}. If one runs elsewhere, give its --data.`);
    });
}
