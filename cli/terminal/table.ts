// Tables for people. Every cell is made printable, since most hold what strangers typed.
import stringWidth from 'string-width';
import { printable } from '../../core/printable.js';

type Cell = string | number | boolean | null | undefined;

/** A heading for each column or field, and how to get its value. */
export type Columns<Row> = Record<string, (row: Row) => Cell>;

function textOf(cell: Cell): string {
  if (typeof cell === 'boolean') return cell ? 'yes' : 'no';
  return printable(String(cell ?? '')) || '-';
}

function aligned(lines: string[][]): string {
  const widths: number[] = [];
  for (const line of lines) {
    for (const [i, text] of line.entries()) widths[i] = Math.max(widths[i] ?? 0, stringWidth(text));
  }
  const padded = (text: string, i: number): string => text + ' '.repeat((widths[i] ?? 0) - stringWidth(text));
  return lines.map((line) => line.map(padded).join('  ').trimEnd()).join('\n');
}

export function table<Row>(rows: readonly Row[], columns: Columns<Row>): string {
  if (rows.length === 0) return 'None.';
  const headings = Object.keys(columns).map((heading) => heading.toUpperCase());
  return aligned([headings, ...rows.map((row) => Object.values(columns).map((cell) => textOf(cell(row))))]);
}

/** One row, with a line for each field. */
export const fields = <Row>(row: Row, columns: Columns<Row>): string =>
  aligned(Object.entries(columns).map(([heading, cell]) => [`${heading}:`, textOf(cell(row))]));

/** An ISO time to the minute: `2027-03-01 18:00 UTC`. */
export const minute = (time: string | null | undefined): string | undefined =>
  time ? `${time.slice(0, 16).replace('T', ' ')} UTC` : undefined;

/** Credit, or a count of units. */
export const decimal = (value: number): string => String(Number(value >= 1 ? value.toFixed(2) : value.toPrecision(2)));
