// The fast paths count the same offsets in many strips at once. A strip is 2^stripBits starts, from a multiple of that.
import { greater, lesser } from '../../core/numbers.js';
import { endOf, type Range } from '../../core/range.js';

/** The most strips that one launch counts. */
export const MAX_STRIPS = 64;

/** The same offsets, from `from` up to `to`, in several strips. Each strip's part lies within one range. */
export interface Sweep {
  stripBits: number;
  /** The strips' first starts, ascending. */
  strips: bigint[];
  from: number;
  to: number;
}

export const rangesOf = ({ strips, from, to }: Sweep): Range[] =>
  strips.map((strip) => ({ start: strip + BigInt(from), count: BigInt(to - from) }));

/** Covers disjoint ranges exactly. A new sweep begins at each offset where a range begins or ends. */
export function sweepsOver(ranges: readonly Range[], stripBits: number): Sweep[] {
  const size = 1n << BigInt(stripBits);
  const parts: { strip: bigint; from: number; to: number }[] = [];
  for (const range of ranges) {
    const [start, end] = [range.start, endOf(range)];
    for (let strip = start - (start % size); strip < end; strip += size) {
      parts.push({ strip, from: Number(greater(start - strip, 0n)), to: Number(lesser(end - strip, size)) });
    }
  }
  parts.sort((a, b) => Number(a.strip - b.strip));

  const borders = [...new Set(parts.flatMap(({ from, to }) => [from, to]))].sort((a, b) => a - b);
  return borders.slice(1).flatMap((to, index) => {
    const from = borders[index] as number;
    const strips = parts.filter((part) => part.from <= from && to <= part.to).map((part) => part.strip);
    return strips.length > 0 ? [{ stripBits, strips, from, to }] : [];
  });
}
