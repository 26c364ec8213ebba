// The options that several commands share.
import { resolve } from 'node:path';
import { Option } from 'commander';
import envPaths from 'env-paths';

/** The user's state directory: `~/.local/state/collatz-grid` on Linux. */
export function defaultDataDirectory(): string {
  const paths = envPaths('collatz-grid', { suffix: '' });
  // env-paths gives the XDG state directory as `log`, which elsewhere is a place that the system may clear.
  return process.platform === 'linux' ? paths.log : paths.data;
}

export const dataOption = (): Option =>
  new Option('--data <dir>', 'where all that is stored goes').env('COLLATZ_DATA').default(defaultDataDirectory());

/** What to add to an error's message if it comes from a data directory that cannot be written, or cannot be made. */
export function dataAdvice({ code = '', path }: NodeJS.ErrnoException, directory: string | undefined): string {
  if (!path || !directory || !['EACCES', 'EPERM', 'EROFS', 'ENOTDIR', 'ENOENT'].includes(code)) return '';
  const [failed, data] = [resolve(path), resolve(directory)];
  if (!data.startsWith(failed) && (code === 'ENOENT' || !failed.startsWith(data))) return '';
  return `. The data directory ${data} must be writable: choose another with --data DIR, or set COLLATZ_DATA.`;
}

export const jsonOption = (): Option => new Option('--json', 'print one JSON document');

export const deviceOption = (): Option =>
  new Option('--device <device>', 'auto, gpu, opencl, cpu, or an index from "collatz devices"').default('auto');

export const serverOption = (): Option => new Option('--server <url>', "the server's address").env('COLLATZ_SERVER');
