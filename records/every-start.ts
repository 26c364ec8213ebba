// The tables' first rows, by trying every start. Among small starts that is quicker than completion.
import type { RecordKind } from '../core/records/table.js';

/** The tables need no finds below this. The highest peak there is under 2^46, so doubles hold every value exactly. */
export const TRIED_BELOW = 2n ** 24n;

/** The starts of the records below `below`, which is from 2 to `TRIED_BELOW`, lowest first. */
export function tryEveryStart({ kind, below }: { kind: RecordKind; below: number }): number[] {
  const stepsOf = new Uint16Array(below);
  const isClassSeen = new Uint8Array(2 ** 16);
  const starts = [1];
  let best = 0;
  for (let n = 2; n < below; n++) {
    // From its first value below n, the path is a smaller start's: that adds known steps, and can set no record peak.
    let x = n;
    let steps = 0;
    let peak = n;
    for (; x >= n; steps++) {
      x = x & 1 ? 3 * x + 1 : x / 2;
      if (x > peak) peak = x;
    }
    steps += stepsOf[x] as number;
    stepsOf[n] = steps;
    const measure = kind === 'path' ? peak : steps;
    if (kind === 'class' ? !isClassSeen[steps] : measure > best) starts.push(n);
    isClassSeen[steps] = 1;
    if (measure > best) best = measure;
  }
  return starts;
}
