// Which tables a search gives. That depends only on its kind of count, where it starts, and what it assumes.
import { printable } from '../printable.js';
import type { Kind } from '../tally/kinds.js';
import { RECORD_KINDS, RECORDS, type RecordKind } from './kinds.js';
import type { RecordTable } from './table.js';

/** The start that holds a record at an assumed bound. Each that is given lets that table go on from there. */
export type Holders<N = bigint> = { [K in RecordKind as `${K}Record`]?: N };

/** That every start below `below` reaches 1, on the word of `source`. `N` is `string` where it has come as JSON. */
export interface Assumption<N = bigint> extends Holders<N> {
  below: N;
  source: string;
}

/** One count with no gap, which may be pieced together from several campaigns and result folders. */
export interface RecordSearch {
  count: Kind;
  /** Where its first piece starts. */
  start: bigint;
  /** It is used only if its bound is `start`. */
  assumes?: Assumption | null;
}

export const holderIn = ({ start, assumes }: RecordSearch, kind: RecordKind): bigint | undefined =>
  assumes?.below === start ? assumes[`${kind}Record`] : undefined;

/** Those for which this is the usual count come first, and the very first is the default. */
export function recordKindsOf(search: RecordSearch): RecordKind[] {
  const place = (kind: RecordKind): number => (RECORDS[kind].provedBy as readonly Kind[]).indexOf(search.count);
  return RECORD_KINDS.filter((kind) => place(kind) >= 0)
    .filter((kind) => search.start === 1n || holderIn(search, kind) !== undefined)
    .sort((a, b) => place(a) - place(b));
}

/** A table before anything is counted. */
export const firstTable = (kind: RecordKind, { start }: RecordSearch): RecordTable => ({
  kind,
  provedBelow: start,
  rows: [],
});

/** The assumption in one line, to follow "It assumes". Citations and tables have it, so it is a stored format. */
export function assumptionText(assumes: Assumption<bigint | string>): string {
  const holders = RECORD_KINDS.flatMap((kind) => {
    const holder = assumes[`${kind}Record`];
    return holder === undefined ? [] : ` and that ${holder} is the last ${kind} record there`;
  });
  return `that every start below ${assumes.below} reaches 1${holders.join('')} (source: ${printable(assumes.source)})`;
}
