import { type Command, InvalidArgumentError } from 'commander';
import parseDuration from 'parse-duration';
import { Failure } from '../../core/failure.js';
import { DataDirectory } from '../../worker/storage/data-directory.js';
import { dataOption } from '../options.js';
import { print } from '../terminal/stdout.js';

const LONGEST_MS = 366 * 24 * 3600 * 1000;

function readMilliseconds(text: string): number {
  // The library skips what it cannot read, and takes a bare number for milliseconds.
  const parts = /^(\s*\d+(\.\d{1,2})?\s*[a-z]+)+\s*$/i.test(text) ? text.match(/[\d.]+\s*[a-z]+/gi) : null;
  const total = parts?.reduce((sum, part) => sum + (parseDuration(part) ?? Number.NaN), 0) ?? 0;
  if (total > 0 && total <= LONGEST_MS) return total;
  throw new InvalidArgumentError('Expected a time with its unit, such as 45m, 2h or 1h30m, of at most a year.');
}

export function define(command: Command): void {
  command
    .description('Pauses the running worker and frees its devices, until "collatz resume". A restart keeps the pause.')
    .option('--for <time>', 'go on by itself after so long, such as 45m or 2h', readMilliseconds)
    .addOption(dataOption())
    .action(async (flags: { data: string; for?: number }) => {
      const directory = new DataDirectory(flags.data);
      if (!(await directory.inUse()))
        throw new Failure(`No worker is running on ${flags.data}. If one runs elsewhere, give its --data.`);
      await directory.pause(flags.for === undefined ? undefined : new Date(Date.now() + flags.for));
      const paused = flags.for === undefined ? 'Paused.' : directory.pauseReason;
      print(`${paused ?? 'Paused.'} "collatz resume" goes on from where it was.`);
    });
}
