// A record table as people take it away.
import { InputError } from '../failure.js';
import { RECORDS, type RecordKind } from './kinds.js';
import type { Measure, RecordRow } from './measures.js';
import { type Assumption, assumptionText } from './search.js';

type Rows = readonly RecordRow<bigint | string>[];

/** How far a table is complete, and on what that rests. */
export interface TableProof {
  provedBelow: bigint | string;
  /** In sentences. They include `assumes`. */
  restsOn: string;
  /** With it, the rows are only the records from its bound on. */
  assumes?: Assumption<bigint | string> | null;
}

export const recordFields = (kind: RecordKind): ('start' | Measure)[] => ['start', ...RECORDS[kind].columns];

/** A field as files name it: `odd_steps`. */
export const fieldHeading = (field: string): string => field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** The rows with only the fields that their kind lists. Above an assumed bound, each also says what it `assumes`. */
export const listedFields = (
  kind: RecordKind,
  rows: Rows,
  assumes?: TableProof['assumes'],
): Record<string, unknown>[] =>
  rows.map((row) => ({
    ...Object.fromEntries(recordFields(kind).map((field) => [field, row[field]])),
    ...(assumes && { assumes: assumptionText(assumes) }),
  }));

/**
 * CSV has no comments, so above an assumed bound each row says what it assumes, in a last column. If there is no row,
 * one more heading says it, since a program would take a row with no start for a record.
 */
export function recordsCsv(kind: RecordKind, rows: Rows, assumes?: TableProof['assumes']): string {
  const fields = recordFields(kind);
  const note = assumes ? [`"${assumptionText(assumes).replaceAll('"', '""')}"`] : [];
  const headings = [...fields.map(fieldHeading), ...note.map(() => 'assumes'), ...(rows.length === 0 ? note : [])];
  return [headings, ...rows.map((row) => [...fields.map((field) => row[field]), ...note])]
    .map((cells) => `${cells.join(',')}\n`)
    .join('');
}

/** The OEIS sequence of which a table is the b-file, or why it is none. */
export function sequenceOf(
  kind: RecordKind,
  assumes?: TableProof['assumes'],
): { id: string; firstIndex: number } | { whyNone: string } {
  if (assumes) return { whyNone: `A b-file lists the records from 1, and this table begins at ${assumes.below}.` };
  return RECORDS[kind].oeis ?? { whyNone: `There is no b-file of ${kind} records: we know of no OEIS entry for them.` };
}

export function requireSequence(kind: RecordKind, assumes?: TableProof['assumes']): { id: string; firstIndex: number } {
  const sequence = sequenceOf(kind, assumes);
  if ('whyNone' in sequence) throw new InputError(`${sequence.whyNone} Use --format csv.`);
  return sequence;
}

/** A b-file is ASCII, and a server's sentence must not end its comment line. */
const commentLine = (text: string): string => `# ${text.replace(/[^ -~]+/g, ' ')}\n`;

/** A b-file has no gaps, so a table by steps ends before the first count of steps that has no record yet. */
export function recordsBFile(kind: RecordKind, rows: Rows, { provedBelow, restsOn, assumes }: TableProof): string {
  const { id, firstIndex } = requireSequence(kind, assumes);
  const terms = RECORDS[kind].order === 'steps' ? rows.filter(({ steps }, index) => steps === index) : rows;
  const comments = [`${id}: ${kind} records, proved by a search of the starts below ${provedBelow}.`, restsOn];
  return [...comments.map(commentLine), ...terms.map(({ start }, index) => `${firstIndex + index} ${start}\n`)].join(
    '',
  );
}
