// Says how a row is wrong: by what was counted for its range, or by what shows without that.
import { plural } from '../../core/plural.js';
import { type AnyTally, kindOf } from '../../core/tally/kinds.js';
import { ROUNDING_ADVICE } from '../results/cells.js';
import { FINDS_FILE } from '../results/files.js';
import type { FolderRow } from '../results/folder-rows.js';
import { columnOf, type RowValues, rowValuesOf } from '../results/row-form.js';
import type { RowFaults } from '../results/screen-row.js';
import type { TallyRow } from '../results/tally-rows.js';

export interface Wrong {
  row: number;
  start: bigint;
  count: bigint;
  fields: string[];
  claimed: RowValues;
  /** Null for a row that was not counted again. */
  computed: RowValues | null;
  message: string;
}

function differences(row: TallyRow | FolderRow, tally: AnyTally, computed: RowValues): RowFaults {
  const faults: RowFaults = new Map();
  for (const [field, value] of Object.entries(row.values)) {
    if (value === computed[field]) continue;
    faults.set(field, `${columnOf(field)} is ${computed[field] ?? 'empty'}, not ${value ?? 'empty'}`);
  }
  if ('finds' in row) {
    const listed = new Set(row.finds.map(({ start }) => start));
    const missing = kindOf(row.kind)
      .witnessesIn(tally)
      .finds.find((find) => !listed.has(find));
    if (missing !== undefined) faults.set('finds', `${FINDS_FILE} lacks the find ${missing}`);
  }
  return faults;
}

/** `screened` comes from `screenRow`. Where `tally` differs too, that says more, and takes its place. */
export function verdictOn(given: TallyRow | FolderRow, screened: RowFaults, tally?: AnyTally): Wrong | undefined {
  const { row, kind, start, count, values: claimed } = given;
  const computed = tally ? rowValuesOf(start, { kind, tally }) : null;
  const counted: RowFaults = tally && computed ? differences(given, tally, computed) : new Map();
  const ofList = screened.get('finds');
  if (counted.size > 0 && ofList && !counted.has('finds')) counted.set('finds', ofList);
  const faults = counted.size > 0 ? counted : screened;
  if (faults.size === 0) return undefined;
  const advice = given.mayBeRounded() ? ` It may have been rounded. ${ROUNDING_ADVICE}` : '';
  const message = `Row ${row} (${plural(count, 'number')} from ${start}): ${[...faults.values()].join('; ')}.${advice}`;
  return { row, start, count, fields: [...faults.keys()], claimed, computed, message };
}
