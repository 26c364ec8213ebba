import { randomInt } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import type { Command } from 'commander';
import { InputError } from '../../core/failure.js';
import { countOf } from '../../core/range.js';
import { fullCount, type Tally } from '../../core/tally/full.js';
import { countRange } from '../../engine/count.js';
import { MIB } from '../../engine/limits.js';
import { addEngineFlags, type EngineFlags, pathOption, withEngine } from '../engine-flags.js';
import { looksRounded, ROUNDING_ADVICE, readTallyRows, TALLY_COLUMNS, type TallyRow } from '../tally-file.js';
import { printJson } from '../terminal/output.js';
import { showProgress } from '../terminal/progress.js';
import { textOf } from '../text-file.js';
import { wholeNumber } from '../whole-number.js';

const MOST_FILE_BYTES = 256 * MIB;
const COLUMN_OF = { maxSteps: 'max_steps', maxStart: 'max_start', totalSteps: 'total_steps' };

interface Wrong {
  row: number;
  start: bigint;
  count: bigint;
  fields: (keyof Tally)[];
  claimed: Tally;
  computed: Tally;
  message: string;
}

function readRows(file: string): TallyRow[] {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) throw new InputError(`There is no file ${file}.`);
  if (stats.size > MOST_FILE_BYTES) throw new InputError(`${file} is over ${MOST_FILE_BYTES / MIB} MiB: split it.`);
  return readTallyRows(file, textOf(readFileSync(file)));
}

function sampleOf(rows: readonly TallyRow[], size: number): TallyRow[] {
  let wanted = size;
  return rows.filter((_, index) => randomInt(rows.length - index) < wanted && wanted-- > 0);
}

function compare({ row, start, count, tally: claimed }: TallyRow, computed: Tally): Wrong | undefined {
  const fields = fullCount.differingFields(claimed, computed);
  if (fields.length === 0) return undefined;
  const faults = fields.map((field) => `${COLUMN_OF[field]} is ${computed[field]}, not ${claimed[field]}`);
  const rounded = [start, claimed.maxStart, claimed.totalSteps].some(looksRounded);
  const message = `Row ${row} (${count} numbers from ${start}): ${faults.join('; ')}.${rounded ? ` It may have been rounded. ${ROUNDING_ADVICE}` : ''}`;
  return { row, start, count, fields, claimed, computed, message };
}

async function verify(file: string, flags: EngineFlags & { sample?: number }): Promise<void> {
  const rows = readRows(file);
  const chosen = sampleOf(rows, flags.sample ?? rows.length);
  const wrong: Wrong[] = [];
  await withEngine(flags, async (engine) => {
    const progress = showProgress('Verifying', countOf(chosen));
    let before = 0n;
    try {
      for (const row of chosen) {
        const onProgress = (done: bigint): void => progress.update(before + done);
        const fault = compare(row, await countRange(engine, row, { path: flags.path, onProgress }));
        before += row.count;
        if (fault) wrong.push(fault);
        if (fault && !flags.json) progress.print(fault.message);
      }
    } finally {
      progress.stop();
    }
  });
  if (flags.json) printJson({ rows: rows.length, checked: chosen.length, wrong });
  else
    console.log(
      `Checked ${chosen.length} of ${rows.length} rows: ${wrong.length ? `${wrong.length} wrong` : 'all right'}.`,
    );
  if (wrong.length > 0) process.exitCode = 1;
}

export function define(command: Command): void {
  command
    .description('Recomputes the rows of a CSV file of tallies, and fails if one differs.')
    .argument('<file>', `with the columns ${TALLY_COLUMNS.join(', ')}; others are ignored`)
    .option('--sample <n>', 'check only this many rows, drawn at random', wholeNumber(1, Number.MAX_SAFE_INTEGER))
    .addOption(pathOption());
  addEngineFlags(command).action(verify);
}
