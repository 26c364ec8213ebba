// How `collatz admin` finds the `collatz server` of its own machine. The token is never a flag: other users of a
// machine can read a command line.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../core/failure.js';
import { newToken } from '../server/auth/tokens.js';

export const DEFAULT_PORT = 8080;

export const adminTokenFile = (data: string): string => join(data, 'admin-token');

function tokenIn(text: string, source: string): string | undefined {
  if (/^[!-~]*$/.test(text.trim())) return text.trim() || undefined;
  throw new InputError(`The admin token in ${source} may hold only ASCII letters, digits and punctuation.`);
}

export const givenAdminToken = (): string | undefined =>
  tokenIn(process.env.COLLATZ_ADMIN_TOKEN ?? '', 'COLLATZ_ADMIN_TOKEN');

/** The token that a server made in this data directory. */
export function savedAdminToken(data: string): string | undefined {
  const file = adminTokenFile(data);
  return existsSync(file) ? tokenIn(readFileSync(file, 'utf8'), file) : undefined;
}

/** Makes a random token, and keeps it where only this user can read it. */
export function createAdminToken(data: string): string {
  const token = newToken('admin');
  mkdirSync(data, { recursive: true, mode: 0o700 });
  writeFileSync(adminTokenFile(data), `${token}\n`, { mode: 0o600, flush: true });
  return token;
}
