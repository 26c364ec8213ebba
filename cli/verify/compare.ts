// Compares a row with what was computed for its range, and says how they differ.
import { isDeepStrictEqual } from 'node:util';
import { contains } from '../../core/range.js';
import { factsOf, type StartFacts } from '../../core/sieve.js';
import type { AnyTally } from '../../core/tally/kinds.js';
import { sievedRowOf } from '../../core/tally/sieved-row.js';
import { FINDS_FILE } from '../export/files.js';
import { looksRounded, ROUNDING_ADVICE, type TallyRow } from '../tally-file.js';

type RowTally = TallyRow['tally'];

export interface Wrong {
  row: number;
  start: bigint;
  count: bigint;
  fields: string[];
  claimed: RowTally;
  computed: RowTally;
  message: string;
}

const columnOf = (field: string): string => field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

function faultInFinds(listed: readonly StartFacts[], computed: readonly bigint[]): string | undefined {
  const [isListed, isComputed] = [new Set(listed.map(({ start }) => start)), new Set(computed)];
  const missing = computed.find((find) => !isListed.has(find));
  if (missing) return `${FINDS_FILE} lacks the find ${missing}`;
  const invented = listed.find(({ start }) => !isComputed.has(start));
  if (invented) return `${FINDS_FILE} has ${invented.start}, which is no find`;
  const wrong = listed.find((find) => !isDeepStrictEqual(find, factsOf(find.start)));
  return wrong && `${FINDS_FILE} has the wrong steps, strength or peak for ${wrong.start}`;
}

/** `listedFinds` are those of all rows, where there is such a list. */
export function compare(given: TallyRow, tally: AnyTally, listedFinds?: readonly StartFacts[]): Wrong | undefined {
  const { row, start, count, tally: claimed } = given;
  const computed = 'finds' in tally ? sievedRowOf(start, tally) : tally;
  const truth = new Map(Object.entries(computed));
  const faults = new Map<string, string>();
  for (const [field, value] of Object.entries(claimed)) {
    if (value === truth.get(field)) continue;
    faults.set(field, `${columnOf(field)} is ${truth.get(field) ?? 'empty'}, not ${value ?? 'empty'}`);
  }
  if (listedFinds && 'finds' in tally) {
    const fault = faultInFinds(
      listedFinds.filter((find) => contains(given, find.start)),
      tally.finds,
    );
    if (fault) faults.set('finds', fault);
  }
  if (faults.size === 0) return undefined;
  const rounded = [start, ...Object.values(claimed)].some((value) => typeof value === 'bigint' && looksRounded(value));
  const advice = rounded ? ` It may have been rounded. ${ROUNDING_ADVICE}` : '';
  const message = `Row ${row} (${count} numbers from ${start}): ${[...faults.values()].join('; ')}.${advice}`;
  return { row, start, count, fields: [...faults.keys()], claimed, computed, message };
}
