// Proves a table from any source of finds, and prints it.
import { Failure, InputError } from '../../core/failure.js';
import { requireSequence } from '../../core/records/formats.js';
import type { RecordKind } from '../../core/records/kinds.js';
import { type RecordSearch, recordKindsOf } from '../../core/records/search.js';
import type { FindSource } from '../../core/records/table.js';
import type { Kind } from '../../core/tally/kinds.js';
import { proveTable } from '../../records/prove.js';
import { onStopSignal } from '../stop-signals.js';
import type { RecordPrinter } from './printer.js';

export const provedOnly = (kind: RecordKind, below: bigint, cause: string): Failure =>
  new Failure(`The ${kind} records are proved only below ${below}: ${cause}.`);

/** `what` begins the sentence that refuses. */
function chooseAmong(kinds: readonly RecordKind[], asked: RecordKind | undefined, what: string): RecordKind {
  const kind = asked ?? kinds[0];
  if (kind && kinds.includes(kind)) return kind;
  if (kinds.length > 0)
    throw new InputError(`${what}, which proves no ${kind} records, but only: ${kinds.join(', ')}.`);
  throw new Failure(`${what}, which proves no record table.`);
}

/** The kind that was asked for, or else the search's first. `subject` names the search, to begin a sentence. */
export const chooseRecordKind = (asked: RecordKind | undefined, search: RecordSearch, subject: string): RecordKind =>
  chooseAmong(recordKindsOf(search), asked, `${subject} is a ${search.count} count from ${search.start}`);

/** Refuses a table that this kind of count never proves, wherever it starts. */
export function requireProvable(asked: RecordKind | undefined, count: Kind, subject: string): void {
  chooseAmong(recordKindsOf({ count, start: 1n }), asked, `${subject} is a ${count} count`);
}

export interface TableToPrint {
  search: RecordSearch;
  below: bigint;
  source: FindSource;
  /** All that the proof assumes, in sentences. */
  restsOn: string;
}

/** Fails, once it has printed what is proved, if that is less than all below `below`. The source must reach so far. */
export async function printTable(
  printer: RecordPrinter,
  { search, below, source, restsOn }: TableToPrint,
): Promise<void> {
  const { kind } = printer;
  const { assumes } = search;
  if (printer.format === 'bfile') requireSequence(kind, assumes);
  printer.begin(assumes);
  const stopping = new AbortController();
  onStopSignal(() => stopping.abort(new Failure('Stopped before the table was whole. The same command finishes it.')));
  const { rows, provedBelow } = await proveTable(kind, search, below, source, {
    signal: stopping.signal,
    onExtended: (table) => printer.grown(table.rows, table.provedBelow),
  });
  await printer.finish(rows, { provedBelow, restsOn, assumes });
  if (provedBelow < below)
    throw provedOnly(kind, provedBelow, `from there on, the ${search.count} count could miss one`);
}
