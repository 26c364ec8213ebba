// What the rows of a file cover. Rows that are all right can still leave a gap, or count a range twice.
import { lesser } from '../../core/numbers.js';
import { byStart, countOf, endOf, gapsIn, type Range } from '../../core/range.js';
import { KINDS, type Kind } from '../../core/tally/kinds.js';
import type { TallyRow } from '../tally-file.js';

const MOST_NAMED = 10;

/** Numbers that `row` has in common with `otherRow`. */
interface Overlap extends Range {
  row: number;
  otherRow: number;
}

/** Of the rows of one kind, from the lowest start to the highest end. */
export interface Coverage {
  kind: Kind;
  start: bigint;
  end: bigint;
  /** Those that at least one row has. */
  numbers: bigint;
  gaps: Range[];
  overlaps: Overlap[];
}

function coverageOfKind([first, ...later]: TallyRow[]): Coverage[] {
  if (!first) return [];
  const overlaps: Overlap[] = [];
  let furthest = first;
  for (const next of later) {
    const count = lesser(endOf(next), endOf(furthest)) - next.start;
    if (count > 0n) overlaps.push({ row: next.row, otherRow: furthest.row, start: next.start, count });
    if (endOf(next) > endOf(furthest)) furthest = next;
  }
  const [start, end] = [first.start, endOf(furthest)];
  const gaps = gapsIn({ start, count: end - start }, [first, ...later]);
  return [{ kind: first.kind, start, end, numbers: end - start - countOf(gaps), gaps, overlaps }];
}

export const coverageOf = (rows: readonly TallyRow[]): Coverage[] =>
  KINDS.flatMap((kind) => coverageOfKind(rows.filter((row) => row.kind === kind).sort(byStart)));

function firstFew(what: string, lines: string[]): string[] {
  const more = lines.length - MOST_NAMED;
  return more > 0 ? [...lines.slice(0, MOST_NAMED), `There are ${more} more ${what}: --json lists them.`] : lines;
}

export function describeCoverage({ kind, start, end, numbers, gaps, overlaps }: Coverage): string[] {
  const share = gaps.length > 0 ? `${numbers} of the` : 'all';
  const once = overlaps.length > 0 ? '' : ', none twice';
  return [
    `The ${kind} rows cover ${share} ${end - start} numbers from ${start} to below ${end}${once}.`,
    ...firstFew(
      'gaps',
      gaps.map((gap) => `Gap: no row has the ${gap.count} numbers from ${gap.start}.`),
    ),
    ...firstFew(
      'overlaps',
      overlaps.map(
        (both) =>
          `Overlap: rows ${both.otherRow} and ${both.row} both have the ${both.count} numbers from ${both.start}.`,
      ),
    ),
  ];
}
