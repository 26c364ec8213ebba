// What `collatz verify` says of a list of records.
import { plural } from '../../core/plural.js';
import { printable } from '../../core/printable.js';
import { type RecordKind, rankedBy } from '../../core/records/kinds.js';
import type { RecordTable } from '../../core/records/table.js';
import { compareWithTable } from './compare.js';
import type { RecordList } from './read.js';
import { wordsFor } from './rows.js';

/** The table that result folders prove, from the start `from` on. */
export interface TableFromFolders {
  table: RecordTable;
  from: bigint;
  restsOn: string;
}

export interface ListVerdict {
  path: string;
  kind: RecordKind;
  /** What was checked in each row. */
  columns: string[];
  uncheckedColumns: string[];
  rows: number;
  wrong: { line: number; start: bigint; message: string }[];
  missing: { start: bigint; message: string }[];
  /** With folders: between which starts the list was compared, and how many of its rows lie outside that. */
  compared: { from: bigint; below: bigint; rowsOutside: number; recordsBeyondList: bigint[]; restsOn: string } | null;
}

export function verdictOnList(list: RecordList, proved?: TableFromFolders): ListVerdict {
  const { path, kind, rows, claimedBelow } = list;
  const comparison = proved && compareWithTable(rows, proved.table, { from: proved.from, claimedBelow });
  const noRecords = new Set(comparison?.false);
  const wrong = rows.flatMap((row) => {
    const { line, measures } = row;
    const isExposed = noRecords.has(row) && row.faults.length === 0;
    const faults = isExposed ? [`is no ${kind} record, as the folders show`] : row.faults;
    const message = `${path}, line ${line}: ${measures.start} ${faults.join('; and it ')}.`;
    return faults.length > 0 ? { line, start: measures.start, message } : [];
  });
  const uncheckedColumns = (list.headings ?? []).filter((heading, at) => heading && !list.roles[at]);
  const measure = rankedBy(kind);
  const missing = (comparison?.missing ?? []).map((row) => ({
    start: row.start,
    message: `${path} lacks the ${kind} record ${row.start}, with ${wordsFor(measure)} ${row[measure]}.`,
  }));
  const compared = proved && {
    from: proved.from,
    below: proved.table.provedBelow,
    rowsOutside: rows.filter(({ measures: { start } }) => start < proved.from || start >= proved.table.provedBelow)
      .length,
    recordsBeyondList: (comparison?.outside ?? []).map(({ start }) => start),
    restsOn: proved.restsOn,
  };
  return {
    ...{ path, kind, columns: list.roles.flatMap((role) => role ?? []), uncheckedColumns },
    ...{ rows: rows.length, wrong: wrong.sort((a, b) => a.line - b.line), missing, compared: compared ?? null },
  };
}

export const isListRight = ({ wrong, missing }: ListVerdict): boolean => wrong.length + missing.length === 0;

function describeComparison({ compared, missing }: ListVerdict): string[] {
  if (!compared) return ['A record could be missing, or a row be no record. To check that, also give result folders.'];
  const { from, below, rowsOutside, recordsBeyondList, restsOn } = compared;
  return [
    `Compared it with the folders' table from ${from} to below ${below}: ${missing.length || 'none'} missing. ${restsOn}`,
    ...(rowsOutside > 0 ? [`${rowsOutside} of its rows lie outside that, where a record could be missing.`] : []),
    ...recordsBeyondList
      .slice(0, 1)
      .map(
        (first) =>
          `It is only a part of that table, which has ${recordsBeyondList.length} more before or after it, such as ${first}.`,
      ),
  ];
}

export function describeListVerdict(verdict: ListVerdict): string[] {
  const { path, kind, rows, wrong, missing, columns, uncheckedColumns } = verdict;
  const unchecked = uncheckedColumns.length > 0 ? ` Not checked: ${printable(uncheckedColumns.join(', '))}.` : '';
  const outcome = wrong.length > 0 ? `${wrong.length} wrong` : 'all right';
  return [
    ...[...wrong, ...missing].map(({ message }) => message),
    `Read ${path} as ${kind} records, with the columns ${columns.join(', ')}.${unchecked}`,
    `Checked its ${plural(rows, 'row')} by the definition: ${outcome}.`,
    ...describeComparison(verdict),
  ];
}
