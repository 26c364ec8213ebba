// Where folders overlap, they must agree. Their rows may be cut at different places, so three things are compared:
// the finds, wherever two rows meet; each longest start, with the other folder's row that holds it; and the sums of
// the rows, exactly between two borders that both have, and as bounds where one sum's range lies within the other's.
import { Failure } from '../../core/failure.js';
import { greater, lesser } from '../../core/numbers.js';
import { plural } from '../../core/plural.js';
import { contains, endOf, type Range } from '../../core/range.js';
import type { TallyKind } from '../../core/tally/kind.js';
import { type AnyTally, type Kind, kindOf } from '../../core/tally/kinds.js';
import type { Piece } from '../../core/tally/pieces.js';
import { beats } from '../../core/tally/witnesses.js';
import type { ResultFolder } from '../results/folder.js';
import type { FolderRow, ListedFind } from '../results/folder-rows.js';
import { columnOf, tallyOfRow } from '../results/row-form.js';

/** Adjacent rows of one folder, added up without their finds. */
interface Stretch extends Piece<AnyTally> {
  folder: ResultFolder;
}

function commonRange(a: Range, b: Range): Range {
  const start = greater(a.start, b.start);
  return { start, count: lesser(endOf(a), endOf(b)) - start };
}

function disagreement(a: Stretch, b: Stretch, how: string): Failure {
  const { start, count } = commonRange(a, b);
  return new Failure(
    `${a.folder.path} and ${b.folder.path} disagree on the ${plural(count, 'number')} from ${start}: ${how}.`,
  );
}

/** How many of `finds`, which ascend, are below `bound`. */
function findsBelow(finds: readonly ListedFind[], bound: bigint): number {
  let [low, high] = [0, finds.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((finds[middle] as ListedFind).start < bound) low = middle + 1;
    else high = middle;
  }
  return low;
}

const findsIn = ({ finds }: FolderRow, range: Range): bigint[] =>
  finds.slice(findsBelow(finds, range.start), findsBelow(finds, endOf(range))).map(({ start }) => start);

/** A folder's latest row. */
class Latest {
  #alone: Stretch | undefined;

  constructor(
    readonly folder: ResultFolder,
    readonly row: FolderRow,
  ) {}

  /** Most rows meet no other, and never need this. */
  get alone(): Stretch {
    const { folder, row } = this;
    this.#alone ??= { folder, start: row.start, count: row.count, tally: tallyOfRow(row, []) };
    return this.#alone;
  }
}

export class OverlapCheck {
  readonly #kind: TallyKind<AnyTally>;
  #latest: Latest[] = [];
  /** For each folder and each other, its rows since the last border that they share, or since they began to overlap. */
  readonly #sums = new Map<ResultFolder, Map<ResultFolder, Stretch>>();

  constructor(kind: Kind) {
    this.#kind = kindOf(kind);
  }

  /** The rows of all the folders come lowest first. It throws at the first disagreement. */
  add(row: FolderRow, folder: ResultFolder): void {
    const own = new Latest(folder, row);
    this.#latest = this.#latest.filter((other) => endOf(other.row) > row.start);
    for (const other of this.#latest) {
      this.#compareFinds(other, own);
      this.#compareSums(other.alone, own.alone);
      this.#compareLongest(other.alone, own.alone);
      this.#compareLongest(own.alone, other.alone);
    }
    this.#latest.push(own);
  }

  #compareFinds(a: Latest, b: Latest): void {
    if (a.row.finds.length + b.row.finds.length === 0) return;
    const range = commonRange(a.row, b.row);
    const [ofA, ofB] = [new Set(findsIn(a.row, range)), new Set(findsIn(b.row, range))];
    const only = [...ofA, ...ofB].find((find) => !ofA.has(find) || !ofB.has(find));
    if (only === undefined) return;
    throw disagreement(a.alone, b.alone, `only the ${ofA.has(only) ? 'first' : 'second'} has the find ${only}`);
  }

  #compareLongest(a: Stretch, b: Stretch): void {
    const [ofA, ofB] = [this.#kind.witnessesIn(a.tally).longest, this.#kind.witnessesIn(b.tally).longest];
    if (!ofA || !contains(b, ofA.start) || !beats(ofA, ofB)) return;
    throw disagreement(
      a,
      b,
      `the first has the start ${ofA.start}, which the second's longest should not fall short of`,
    );
  }

  /** The sum that ends with `row`, if that goes on from the one that was kept. */
  #extended(row: Stretch, beside: ResultFolder): Stretch | undefined {
    const sum = this.#sums.get(row.folder)?.get(beside);
    if (!sum || endOf(sum) === endOf(row)) return sum;
    if (endOf(sum) !== row.start) return undefined;
    return { ...sum, count: sum.count + row.count, tally: this.#kind.add(sum.tally, row.tally) };
  }

  #keep(sum: Stretch, beside: ResultFolder): void {
    this.#sums.set(sum.folder, (this.#sums.get(sum.folder) ?? new Map<ResultFolder, Stretch>()).set(beside, sum));
  }

  #compareSums(rowA: Stretch, rowB: Stretch): void {
    const [sumA, sumB] = [this.#extended(rowA, rowB.folder), this.#extended(rowB, rowA.folder)];
    const [a, b] = sumA && sumB && rowA.start !== rowB.start ? [sumA, sumB] : [rowA, rowB];
    this.#keep(a, b.folder);
    this.#keep(b, a.folder);
    const fields = this.#conflicts(a, b).map(columnOf);
    if (fields.length > 0) throw disagreement(a, b, `they differ in ${fields.join(' and ')}`);
  }

  #conflicts(a: Stretch, b: Stretch): string[] {
    const { count } = commonRange(a, b);
    if (count === a.count && count === b.count) return this.#kind.differingFields(a.tally, b.tally);
    if (count !== a.count && count !== b.count) return [];
    const [part, whole] = (count === a.count ? [a, b] : [b, a]).map(({ tally }) => this.#kind.toFigures(tally));
    return (['counted', 'totalSteps'] as const)
      .filter((figure) => (part?.[figure] ?? 0n) > (whole?.[figure] ?? 0n))
      .flatMap((figure) => this.#kind.names[figure] ?? []);
  }
}
