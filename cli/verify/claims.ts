// What `collatz verify` is given to check: a CSV file of tallies, or a folder that `collatz export --out` wrote.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { z } from 'zod';
import { Failure, InputError } from '../../core/failure.js';
import { bigInput } from '../../core/number-schemas.js';
import type { StartFacts } from '../../core/sieve.js';
import { MIB } from '../../engine/limits.js';
import { FINDS_FILE, MANIFEST_FILE, sha256Of, UNITS_FILE } from '../export/files.js';
import { readTallyRows, type TallyRow } from '../tally-file.js';
import { readAtMost, textOf } from '../text-file.js';

const MOST_FILE_BYTES = 256 * MIB;

const manifestFile = z.object({ sha256: z.object({ [UNITS_FILE]: z.string(), [FINDS_FILE]: z.string().optional() }) });
const whole = z.coerce.number().int();
const findsFile = z.array(z.object({ start: bigInput, steps: whole, strength: whole, peak: bigInput }));

export interface Claims {
  rows: TallyRow[];
  /** Only the folder of a sieved campaign lists them. */
  finds?: StartFacts[];
}

async function readText(file: string): Promise<string> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) throw new InputError(`There is no file ${file}.`);
  const bytes = await readAtMost(file, MOST_FILE_BYTES);
  if (!bytes) throw new InputError(`${file} is over ${MOST_FILE_BYTES / MIB} MiB: split it.`);
  return textOf(bytes);
}

async function readExported<T>(file: string, read: (text: string) => T): Promise<T> {
  const text = await readText(file);
  try {
    return read(text);
  } catch {
    throw new InputError(`${file} is not as "collatz export --out" writes it.`);
  }
}

async function readFolder(folder: string): Promise<Claims> {
  const { sha256 } = await readExported(join(folder, MANIFEST_FILE), (text) => manifestFile.parse(JSON.parse(text)));
  for (const [name, expected] of Object.entries(sha256)) {
    const file = join(folder, name);
    if ((await sha256Of(file)) !== expected) {
      throw new Failure(`${file} has changed since it was exported: its SHA-256 is not the one in ${MANIFEST_FILE}.`);
    }
  }
  const { rows } = await readClaims(join(folder, UNITS_FILE));
  if (rows.every(({ kind }) => kind === 'full')) return { rows };
  const finds = await readExported(join(folder, FINDS_FILE), (text) => findsFile.parse(parse(text, { columns: true })));
  return { rows, finds };
}

export async function readClaims(path: string): Promise<Claims> {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return readFolder(path);
  return { rows: readTallyRows(path, await readText(path)) };
}
