import { quoted } from '../../core/numbers.js';
import { nameKey } from '../../core/protocol/names.js';
import { HttpError } from '../errors.js';
import { violatedUnique } from './connect.js';

/** The two columns that hold a name. They are absent if there is no name, as in a change of something else. */
export const nameColumns = (name: string | undefined): { name?: string; nameKey?: string } =>
  name === undefined ? {} : { name, nameKey: nameKey(name) };

/** For the `catch` of a query that writes a name: the unique index decides, also between racing requests. */
export const refuseTakenName =
  (name: string | undefined) =>
  (error: unknown): never => {
    if (name === undefined || !violatedUnique(error)?.endsWith('_name_key_key')) throw error;
    throw new HttpError(409, `The name ${quoted(name)} is taken, perhaps in another case or form: choose another.`);
  };
