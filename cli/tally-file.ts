// Reads a CSV file of tallies, as `collatz export` writes it and as spreadsheets save it again.
import { CsvError, parse } from 'csv-parse/sync';
import { InputError } from '../core/failure.js';
import { parseNumber, quoted } from '../core/numbers.js';
import { checkedRange } from '../core/range.js';
import type { Tally } from '../core/tally/full.js';
import type { Kind } from '../core/tally/kinds.js';
import type { Piece } from '../core/tally/pieces.js';
import type { SievedRow } from '../core/tally/sieved-row.js';

export const TALLY_COLUMNS = ['start', 'count', 'max_steps', 'max_start', 'total_steps'] as const;
/** The rows under a header with these too are sieved. */
export const SIEVED_COLUMNS = ['climbers', 'find_count', 'find_offset_sum'] as const;

type Column = (typeof TALLY_COLUMNS | typeof SIEVED_COLUMNS)[number];

export interface TallyRow extends Piece<Tally | SievedRow> {
  kind: Kind;
  /** Counted from 1, as a spreadsheet shows it. */
  row: number;
}

const SEPARATORS = [',', ';', '\t', '|'];
const MOST_ROWS_BEFORE_HEADER = 50;
const SPREADSHEET_DIGITS = 15;

export const ROUNDING_ADVICE = `A spreadsheet keeps only ${SPREADSHEET_DIGITS} digits: use the original file, or import its columns as text.`;

/** Whether a number has only zeros past the digits that a spreadsheet keeps. */
export const looksRounded = (n: bigint): boolean => /^0+$/.test(String(n).slice(SPREADSHEET_DIGITS));

/** `Max Steps`, `max_steps` and `maxSteps` are one column. */
const columnKey = (heading: string): string => heading.toLowerCase().replace(/[^\p{L}\d]/gu, '');
const KEYS = TALLY_COLUMNS.map(columnKey);
const missingFrom = (cells: string[]): string[] => {
  const keys = cells.map(columnKey);
  return TALLY_COLUMNS.filter((column) => !keys.includes(columnKey(column)));
};

function rowsOf(text: string, delimiter: string, to?: number): string[][] {
  const options = { delimiter, record_delimiter: ['\r\n', '\n', '\r'], relax_column_count: true, relax_quotes: true };
  return parse(text, { ...options, ltrim: true, to, skip_records_with_error: to !== undefined });
}

/** The separator is the one under which some early row names all the columns. */
function separatorOf(text: string): string {
  const tried = SEPARATORS.flatMap((separator) =>
    rowsOf(text, separator, MOST_ROWS_BEFORE_HEADER).map((cells) => ({ separator, missing: missingFrom(cells) })),
  );
  const [best] = tried.sort((a, b) => a.missing.length - b.missing.length);
  if (best?.missing.length === 0) return best.separator;
  const lacking =
    best && best.missing.length < KEYS.length ? `The header lacks ${best.missing.join(' and ')}` : 'There is no header';
  throw new InputError(
    `${lacking}: one of the first ${MOST_ROWS_BEFORE_HEADER} rows must name the columns ${TALLY_COLUMNS.join(', ')}.`,
  );
}

function numberIn(cell: string): bigint {
  // ="123" and '123 are how people keep a spreadsheet from rounding; 178.0 is how some programs write 178.
  const text = cell
    .trim()
    .replace(/^="(.*)"$|^'(.*)$/, '$1$2')
    .replace(/^(\d{1,15})[.,]00?$/, '$1');
  if (text === '') throw new InputError('the cell is empty.');
  // Elsewhere 2.36118E+21 is read as an exact value. Here it is what a spreadsheet left of a longer one.
  if (/\d[.,]\d+\s*[e×x*·⋅]|\de\+/i.test(text))
    throw new InputError(`${quoted(text)} has been rounded. ${ROUNDING_ADVICE}`);
  return parseNumber(text);
}

function naming<T>(place: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError || error instanceof CsvError) throw new InputError(`${place}: ${error.message}`);
    throw error;
  }
}

interface Header {
  kind: Kind;
  keys: string[];
}

function headerOf(cells: string[]): Header {
  const keys = cells.map(columnKey);
  const timesNamed = (column: Column): number => keys.filter((key) => key === columnKey(column)).length;
  const twice = [...TALLY_COLUMNS, ...SIEVED_COLUMNS].find((column) => timesNamed(column) > 1);
  if (twice) throw new InputError(`The header has the column ${twice} twice.`);
  const lacking = SIEVED_COLUMNS.filter((column) => timesNamed(column) === 0);
  if (lacking.length === SIEVED_COLUMNS.length) return { kind: 'full', keys };
  if (lacking.length > 0)
    throw new InputError(`The header is that of sieved rows, but lacks ${lacking.join(' and ')}.`);
  return { kind: 'sieved', keys };
}

function tallyRow(cells: string[], { kind, keys }: Header, row: number): TallyRow {
  // A number with unquoted commas would shift every later cell.
  if (cells.slice(keys.length).some((cell) => cell.trim())) {
    throw new InputError(`row ${row} has ${cells.length} cells, but the header has ${keys.length}.`);
  }
  const cell = (column: Column): string => cells[keys.indexOf(columnKey(column))] ?? '';
  const read = (column: Column): bigint => naming(`row ${row}, ${column}`, () => numberIn(cell(column)));
  const [start, count] = [read('start'), read('count')];
  const place = { row, kind, ...naming(`row ${row}`, () => checkedRange(start, count)) };
  const maxSteps = Number(read('max_steps'));
  if (kind === 'full')
    return { ...place, tally: { maxSteps, maxStart: read('max_start'), totalSteps: read('total_steps') } };
  const tally = {
    climbers: read('climbers'),
    maxSteps,
    maxStart: cell('max_start').trim() ? read('max_start') : null,
    totalSteps: read('total_steps'),
    findCount: Number(read('find_count')),
    findOffsetSum: read('find_offset_sum'),
  };
  return { ...place, tally };
}

export function readTallyRows(name: string, text: string): TallyRow[] {
  return naming(name, () => {
    const rows: TallyRow[] = [];
    let header: Header | undefined;
    for (const [index, cells] of rowsOf(text, separatorOf(text)).entries()) {
      // Files that were joined repeat the header.
      if (missingFrom(cells).length === 0) header = headerOf(cells);
      else if (header && cells.some((cell) => cell.trim())) rows.push(tallyRow(cells, header, index + 1));
    }
    if (rows.length === 0) throw new InputError('There are no rows under the header.');
    return rows;
  });
}
