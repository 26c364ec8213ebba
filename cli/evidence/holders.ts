// An assumed record is taken on its source's word, but not against folders that reach below the bound.
import { Failure } from '../../core/failure.js';
import { RECORDS, recordRow } from '../../core/records/kinds.js';
import { measuresOf } from '../../core/records/measures.js';
import { holderIn, type RecordSearch, recordKindsOf } from '../../core/records/search.js';

/** A table that went on from a beaten holder could list starts that are no records. */
export function requireUnbeatenHolders(search: RecordSearch, finds: readonly bigint[]): void {
  for (const kind of recordKindsOf(search)) {
    const holder = holderIn(search, kind);
    if (holder === undefined) continue;
    const beatsHolder = RECORDS[kind].rule([recordRow(kind, measuresOf(holder))]);
    const better = finds.find((find) => find < search.start && beatsHolder(measuresOf(find)));
    if (better === undefined) continue;
    throw new Failure(
      `The folders assume that ${holder} is the last ${kind} record below ${search.start}, but their find ${better} beats it.`,
    );
  }
}
