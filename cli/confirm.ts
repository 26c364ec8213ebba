// What cannot be undone is first described, and done only when the command is repeated with --yes.
import { Option } from 'commander';
import { InputError } from '../core/failure.js';

export interface Confirmation {
  yes?: boolean;
}

export const yesOption = (): Option => new Option('--yes', 'do it: this cannot be undone');

export function requireYes({ yes }: Confirmation, what: string): void {
  if (!yes) throw new InputError(`This would ${what}. It cannot be undone: to go ahead, add --yes.`);
}
