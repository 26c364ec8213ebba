// What a citation says of a count. The reader looks for these very words in it, so they are a stored format.
import { type CheckLevel, weakestCheckText } from '../../core/how-checked.js';
import { type Assumption, assumptionText } from '../../core/records/search.js';
import { capitalized } from '../../core/tally/names.js';
import type { Covered } from './covered.js';
import { UNITS_FILE } from './files.js';

/** All that a folder's citation must own up to, apart from its range. */
export interface Grounds {
  checked: readonly CheckLevel[];
  assumes?: Assumption | null;
}

export function citedCount(
  kind: string,
  start: bigint,
  { wholeBelow, confirmedBelow, numbers }: Pick<Covered, 'wholeBelow' | 'confirmedBelow' | 'numbers'>,
): string {
  const range = wholeBelow > start ? `the starts from ${start} to below ${wholeBelow}` : `${numbers} starts, with gaps`;
  const confirmed =
    confirmedBelow > start ? `, confirmed only below ${confirmedBelow}` : ', none of them confirmed yet';
  const doubt = confirmedBelow < wholeBelow ? confirmed : '';
  return `a ${kind} Collatz count of ${range}${doubt}.`;
}

/** `earlier` are those of every folder that it includes, at any depth. */
export function citedGrounds(own: Grounds, earlier: readonly Grounds[]): string[] {
  const all = [...earlier, own];
  const weakest = weakestCheckText(all.flatMap(({ checked }) => checked));
  const folders = earlier.length === 1 ? 'an earlier result folder' : `${earlier.length} earlier result folders`;
  const assumptions = all.flatMap(({ assumes }) => (assumes ? `It assumes ${assumptionText(assumes)}.` : []));
  return [
    ...(earlier.length > 0 ? [`It goes on from ${folders}, which it includes.`] : []),
    ...(weakest ? [`${capitalized(weakest)}.`] : []),
    ...new Set(assumptions),
  ];
}

export const citedChecksum = (sha256: string | undefined): string => `SHA-256 of ${UNITS_FILE}: ${sha256}.`;
