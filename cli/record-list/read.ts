// Reads a list of records as people keep one: an OEIS b-file, or columns with comments. Start reading here.
import { InputError } from '../../core/failure.js';
import { quoted } from '../../core/numbers.js';
import { plural } from '../../core/plural.js';
import { RECORD_KINDS, type RecordKind, rankedBy } from '../../core/records/kinds.js';
import { MIB } from '../../engine/limits.js';
import { Header, naming } from '../results/csv-table.js';
import { TALLY_LAYOUTS } from '../results/tally-rows.js';
import { textOf } from '../text-file.js';
import { boundClaimedIn, headerOf, kindsNamedIn, type ListHeader, linesAbove } from './headings.js';
import { type CutList, cutList, type ListLine, leadingNumbers } from './lines.js';
import { ReadingChooser, readingUnder } from './readings.js';
import { checkedListRows, type ListedRow, type Reading } from './rows.js';

/** The longest table that is known, that of the class records, has a few thousand rows. */
const MOST_BYTES = MIB;
const MOST_LINES = 10_000;
const TELLING_LINES = 500;
/** A file of tallies has its header within so many lines, and has so many numbers in a row or more. */
const [TALLY_HEADER_LINES, TALLY_WIDTH] = [50, 5];

export interface RecordList extends Reading {
  path: string;
  /** Lowest start first. */
  rows: ListedRow[];
  /** It says that it has every record below this. */
  claimedBelow: bigint | undefined;
}

const linesOf = (text: string): string[] => text.split(/\r\n|\n|\r/);

/** Whether a file that begins with `head` is meant as a list of records, and not as rows of tallies. */
function isRecordList(head: string): boolean {
  const texts = linesOf(head).slice(0, TELLING_LINES);
  const namesTallies = texts.slice(0, TALLY_HEADER_LINES).some((text) => {
    const header = new Header(text.split(/[,;\t|]/));
    return TALLY_LAYOUTS.some((columns) => columns.length - header.lacks(columns).length > 1);
  });
  if (namesTallies) return false;
  const list = cutList(texts);
  const hasFractions = texts.some((text) => /\d\.\d{3,}\s*$/.test(text));
  return list.width > 0 && (list.width < TALLY_WIDTH || hasFractions || headerOf(list) !== undefined);
}

/** A line with no digit is a title or a rule wherever it stands. Any other must be a row, so that no typo hides one. */
function rowLines(list: CutList, header: ListHeader | undefined): ListLine[] {
  const first =
    header?.line.number ?? list.lines.findIndex((line) => !line.isComment && leadingNumbers(line.cells).length > 0);
  const lines = list.lines.slice(first).filter(({ cells, isComment }) => !isComment && /\d/.test(cells.join()));
  if (header) return lines;
  return lines.map((line) => {
    const cells = leadingNumbers(line.cells);
    if (cells.length === list.width) return { ...line, cells };
    throw new InputError(
      `line ${line.number}, ${quoted(line.cells.join(' ').trim())}, begins with ${plural(cells.length, 'number')}, and most rows ` +
        `with ${list.width}. If it is a comment, put a # before it.`,
    );
  });
}

/** The kind that was asked for, or else those that the title names, or else those that the header allows. */
function possibleKinds(
  asked: RecordKind | undefined,
  named: RecordKind[],
  header: ListHeader | undefined,
): RecordKind[] {
  if (asked) return [asked];
  const headed = RECORD_KINDS.filter((kind) => header?.layouts.some(({ roles }) => roles.includes(rankedBy(kind))));
  return [named, headed].find((kinds) => kinds.length > 0) ?? RECORD_KINDS;
}

function listIn(path: string, text: string, asked: RecordKind | undefined): RecordList {
  const texts = linesOf(text.trimEnd());
  if (texts.length > MOST_LINES) throw new InputError(`A list of records may have ${MOST_LINES} lines at most.`);
  const list = cutList(texts);
  const header = headerOf(list);
  const lines = rowLines(list, header);
  if (lines.length === 0) throw new InputError('There are no rows.');
  const title = texts.slice(0, header?.line.number ?? linesAbove(list).length).join('\n');
  const kinds = possibleKinds(asked, kindsNamedIn(title, path), header);
  const chooser = new ReadingChooser(lines);
  const readingsOf = (kind: RecordKind): Reading[] =>
    header?.layouts.map((layout) => readingUnder(layout, kind)) ?? chooser.guessed(kind, list.width);
  const reading = chooser.best(kinds.map(readingsOf));
  const unknown = reading.roles.indexOf(undefined);
  if (!header && unknown >= 0) {
    throw new InputError(
      `Column ${unknown + 1} is nothing that a ${reading.kind} record has. Name the columns in a header.`,
    );
  }
  return { path, ...reading, rows: checkedListRows(lines, reading), claimedBelow: boundClaimedIn(title) };
}

/** The list that a file holds, with each row checked by the definition, or nothing if the file is not meant as one. */
export async function recordListIn(
  path: string,
  chunks: AsyncIterable<Buffer>,
  kind?: RecordKind,
): Promise<RecordList | undefined> {
  let head = Buffer.alloc(0);
  for await (const chunk of chunks) {
    head = Buffer.concat([head, chunk]);
    if (head.length > MOST_BYTES) break;
  }
  const text = textOf(head);
  if (!isRecordList(text)) return undefined;
  if (head.length > MOST_BYTES) throw new InputError(`${path}: A list of records may have 1 MiB at most.`);
  return naming(path, () => listIn(path, text, kind));
}
