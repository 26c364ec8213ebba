// The id that hosts see is the row's and a random part. A database restored from a backup numbers its next tasks
// as it did before, and a result from before the restore must not be taken for one of them.
import { randomInt } from 'node:crypto';

export interface TaskKey {
  id: string;
  nonce: string;
}

// Never the injected draw: a seeded one would repeat after a restore.
export const newNonce = (): string => String(randomInt(2 ** 47));

export const publicId = ({ id, nonce }: TaskKey): string => `${id}-${Number(nonce).toString(36)}`;

export function parseTaskId(text: string): TaskKey | undefined {
  const [, id, nonce] = /^([1-9]\d{0,17})-([0-9a-z]{1,10})$/.exec(text) ?? [];
  return id && nonce ? { id, nonce: String(Number.parseInt(nonce, 36)) } : undefined;
}
