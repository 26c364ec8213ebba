// All that can be said against a row without counting its range again. It follows only the starts that the row names.
import { contains, unionOf } from '../../core/range.js';
import { FindWatch } from '../../core/tally/find-watch.js';
import { type Kind, kindOf } from '../../core/tally/kinds.js';
import { KNOWN } from '../../engine/calibrate/known-answers.js';
import { FINDS_FILE } from './files.js';
import type { ResultFolder } from './folder.js';
import type { FolderRow, ListedFind } from './folder-rows.js';
import { columnOf, FIND_FIELDS, summariseFinds, tallyOfRow } from './row-form.js';
import type { TallyRow } from './tally-rows.js';

/** For each field that is wrong, a clause that says how. */
export type RowFaults = Map<string, string>;

/** So that a folder that lacks thousands does not slow every row. */
const MOST_UNLISTED = 100;

const findsAt = (kind: Kind, start: bigint): readonly bigint[] => kindOf(kind).witnessesAt(start).finds;

/** Finds that these folders cover and lack: of the self-test, named by a manifest, or on the paths of their own. */
export function unlistedFinds(kind: Kind, folders: readonly ResultFolder[]): bigint[] {
  const known = [...KNOWN[kind].landmarks, ...folders.flatMap(({ stated }) => stated.lackedFind ?? [])];
  const watch = new FindWatch(
    kindOf(kind),
    known.flatMap((start) => findsAt(kind, start)),
  );
  watch.note([...new Set(folders.flatMap(({ finds }) => finds.map(({ start }) => start)))]);
  return watch.missingFrom(unionOf(folders.flatMap(({ stated }) => stated.covered.ranges))).slice(0, MOST_UNLISTED);
}

function faultOfFind(row: FolderRow, { start, facts, unit }: ListedFind, previous?: ListedFind): string | undefined {
  if (start === previous?.start) return `${FINDS_FILE} has ${start} twice`;
  if (findsAt(row.kind, start).length === 0) return `${FINDS_FILE} has ${start}, which is no find`;
  const truth = Object.entries(kindOf(row.kind).factsInJson(start));
  const wrong = truth.filter(([, value], index) => BigInt(value) !== facts[index]).map(([name]) => columnOf(name));
  if (unit !== row.unit) wrong.push('unit');
  return wrong.length > 0 ? `${FINDS_FILE} has the wrong ${wrong.join(' and ')} for ${start}` : undefined;
}

/** Whether a row's finds in finds.csv are all there. It follows no start. `expected` are true finds, of any range. */
export function screenFindList(row: FolderRow, expected: readonly bigint[]): RowFaults {
  const faults: RowFaults = new Map();
  if (!kindOf(row.kind).hasFinds) return faults;
  const starts = row.finds.map(({ start }) => start);
  const summary = summariseFinds(row.start, starts);
  for (const field of FIND_FIELDS) {
    if (row.values[field] === summary[field]) continue;
    faults.set(field, `${columnOf(field)} is ${row.values[field]}, but ${FINDS_FILE} gives ${summary[field]}`);
  }
  const missing = expected.find((find) => contains(row, find) && !starts.includes(find));
  if (missing !== undefined) faults.set('finds', `${FINDS_FILE} lacks the find ${missing}`);
  return faults;
}

/** The same, and each listed find is followed. */
function screenListed(row: FolderRow, expected: readonly bigint[], faults: RowFaults): bigint[] {
  for (const [field, fault] of screenFindList(row, expected)) faults.set(field, fault);
  for (const [index, find] of row.finds.entries()) {
    const fault = faults.has('finds') ? undefined : faultOfFind(row, find, row.finds[index - 1]);
    if (fault) faults.set('finds', fault);
  }
  return row.finds.map(({ start }) => start);
}

/** Without a list, the count and the sum must allow so many different finds, `expected` among them. It gives those known. */
function screenSummary(row: TallyRow, expected: readonly bigint[], faults: RowFaults): readonly bigint[] {
  const known = summariseFinds(row.start, expected);
  const others = BigInt(Number(row.values.findCount) - known.findCount);
  const sum = (row.values.findOffsetSum as bigint) - known.findOffsetSum;
  const leastSum = (others * (others - 1n)) / 2n;
  const most = kindOf(row.kind).mostFinds(tallyOfRow(row, []), row.count);
  const isSumPossible = sum >= leastSum && sum <= others * (row.count - 1n) - leastSum;
  // One other find is named by its offset.
  const other = others === 1n && isSumPossible ? findsAt(row.kind, row.start + sum) : undefined;
  if (others < 0n || Number(row.values.findCount) > most) faults.set('findCount', cannotBe(row, 'findCount'));
  else if (!isSumPossible || other?.length === 0) faults.set('findOffsetSum', cannotBe(row, 'findOffsetSum'));
  return [...expected, ...(other ?? [])].sort((a, b) => Number(a - b));
}

const cannotBe = ({ values }: TallyRow, field: string): string =>
  `${columnOf(field)} cannot be ${values[field] ?? 'empty'}`;

/** The start that a row names as its longest, if that is a find of its range. */
const longestAsFind = ({ kind, values: { maxStart }, ...range }: TallyRow): readonly bigint[] =>
  typeof maxStart === 'bigint' && contains(range, maxStart) ? findsAt(kind, maxStart) : [];

/** `unlisted` comes from `unlistedFinds`, for the row of a folder. */
export function screenRow(row: TallyRow | FolderRow, unlisted: readonly bigint[] = []): RowFaults {
  const faults: RowFaults = new Map();
  let finds: readonly bigint[] = [];
  if (kindOf(row.kind).hasFinds) {
    const expected = longestAsFind(row);
    finds =
      'finds' in row ? screenListed(row, [...expected, ...unlisted], faults) : screenSummary(row, expected, faults);
  }
  const tally = tallyOfRow(row, finds);
  const { field } = kindOf(row.kind).screen([{ segment: 0, range: row, tally }]) ?? {};
  if (field === 'finds' && faults.size === 0) faults.set(field, 'its finds do not fit the rest of it');
  else if (field && field !== 'finds') faults.set(field, cannotBe(row, field));
  return faults;
}
