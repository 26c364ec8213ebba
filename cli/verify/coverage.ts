// What the rows of files and folders cover. Rows that are all right can still leave a gap, or count a range twice.
import { InputError } from '../../core/failure.js';
import { greater, lesser } from '../../core/numbers.js';
import { plural } from '../../core/plural.js';
import { byStart, countOf, endOf, gapsIn, type Range } from '../../core/range.js';
import { KINDS, type Kind } from '../../core/tally/kinds.js';

const MOST_NAMED = 10;
const MOST_OVERLAPS = 10_000;
const MOST_RUNS = 1_000_000;

/** Numbers that `row` has in common with `otherRow`. A folder is named with no row, and a lone file with no path. */
interface Overlap extends Range {
  row: number | null;
  otherRow: number | null;
  path?: string;
  otherPath?: string;
}

/** Of the rows of one kind, from the lowest start to the highest end. */
export interface Coverage {
  kind: Kind;
  start: bigint;
  end: bigint;
  /** Those that at least one row has. */
  numbers: bigint;
  gaps: Range[];
  /** The first `MOST_OVERLAPS`. */
  overlaps: Overlap[];
}

/** Rows that follow each other in the file and in their starts, each of `size` numbers. The first is `row`. */
interface Run extends Range {
  kind: Kind;
  /** Null for a range of a folder. */
  row: number | null;
  size: bigint;
  path: string | undefined;
}

/** The row of a run that has `start`, and where that row ends. */
function rowAt(run: Run, start: bigint): { row: number | null; end: bigint } {
  const before = (start - run.start) / run.size;
  return { row: run.row === null ? null : run.row + Number(before), end: run.start + (before + 1n) * run.size };
}

function overlapsOf([first, ...later]: readonly Run[]): Overlap[] {
  const overlaps: Overlap[] = [];
  let furthest = first as Run;
  for (const next of later) {
    for (let { start } = next; start < lesser(endOf(next), endOf(furthest)) && overlaps.length < MOST_OVERLAPS; ) {
      const [own, other] = [rowAt(next, start), rowAt(furthest, start)];
      const end = lesser(own.end, other.end);
      const paths = next.path === undefined ? {} : { path: next.path, otherPath: furthest.path };
      overlaps.push({ row: own.row, otherRow: other.row, ...paths, start, count: end - start });
      start = end;
    }
    if (endOf(next) > endOf(furthest)) furthest = next;
  }
  return overlaps;
}

/** Nothing, if there are no ranges. They come lowest first. */
function coverageOfRanges(kind: Kind, ranges: readonly Range[], overlaps: Overlap[]): Coverage[] {
  if (!ranges[0]) return [];
  const [{ start }, end] = [ranges[0], ranges.map(endOf).reduce(greater)];
  const gaps = gapsIn({ start, count: end - start }, ranges);
  return [{ kind, start, end, numbers: end - start - countOf(gaps), gaps, overlaps }];
}

/** Adds up rows that may come in any order. A run of them takes the memory of one. */
export class CoverageSum {
  readonly #runs: Run[] = [];

  add({ kind, row, start, count }: Range & { kind: Kind; row: number }, path?: string): void {
    const last = this.#runs.at(-1);
    const isAlike = last?.kind === kind && last.size === count && last.path === path;
    if (isAlike && endOf(last) === start && rowAt(last, start).row === row) {
      last.count += count;
    } else if (this.#runs.push({ kind, row, start, count, size: count, path }) > MOST_RUNS) {
      throw new InputError(
        `Over ${MOST_RUNS} rows do not go on from the one above, with its count. Sort or split the file.`,
      );
    }
  }

  /** A folder's rows are disjoint, so its ranges stand for them. */
  addFolder(kind: Kind, ranges: readonly Range[], path: string): void {
    for (const { start, count } of ranges) this.#runs.push({ kind, row: null, start, count, size: count, path });
  }

  total(): Coverage[] {
    return KINDS.flatMap((kind) => {
      const runs = this.#runs.filter((run) => run.kind === kind).sort(byStart);
      return coverageOfRanges(kind, runs, overlapsOf(runs));
    });
  }
}

function firstFew(what: string, lines: string[]): string[] {
  const more = lines.length - MOST_NAMED;
  return more > 0 ? [...lines.slice(0, MOST_NAMED), `There are ${more} more ${what}: --json lists them.`] : lines;
}

function describeOverlap({ row, otherRow, path, otherPath, start, count }: Overlap): string {
  const place = (at: number | null, within?: string): string => (at === null ? `${within}` : `row ${at} of ${within}`);
  const both =
    path === undefined ? `rows ${otherRow} and ${row}` : `${place(otherRow, otherPath)} and ${place(row, path)}`;
  return `Overlap: ${both} both have the ${plural(count, 'number')} from ${start}.`;
}

export function describeCoverage({ kind, start, end, numbers, gaps, overlaps }: Coverage): string[] {
  const share = gaps.length > 0 ? `${numbers} of the` : 'all';
  const once = overlaps.length > 0 ? '' : ', none twice';
  return [
    `The ${kind} rows cover ${share} ${plural(end - start, 'number')} from ${start} to below ${end}${once}.`,
    ...firstFew(
      'gaps',
      gaps.map((gap) => `Gap: no row has the ${plural(gap.count, 'number')} from ${gap.start}.`),
    ),
    ...firstFew('overlaps', overlaps.map(describeOverlap)),
  ];
}
