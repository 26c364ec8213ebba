// A message that sends someone to the admin also says how to reach them.
import type { Queries } from './database/connect.js';
import { HttpError } from './errors.js';

export const withContact = (message: string, contact: string): string =>
  contact === '' ? message : `${message} The admin's contact: ${contact}`;

/** A 403 that only the admin can lift. */
export async function askTheAdmin(sql: Queries, message: string): Promise<HttpError> {
  const [{ contact }] = await sql<[{ contact: string }]>`select contact from settings`;
  return new HttpError(403, withContact(message, contact));
}
