// What a table, or a search that goes on, can rest on: the folders' count from one start up to its first gap.
import { type CheckLevel, weakestCheckText } from '../../core/how-checked.js';
import { greater, lesser } from '../../core/numbers.js';
import type { RecordKind } from '../../core/records/kinds.js';
import { assumptionText, type RecordSearch, recordKindsOf } from '../../core/records/search.js';
import type { FindsBelow } from '../../core/records/table.js';
import type { Evidence, Reach } from './evidence.js';
import { requireUnbeatenHolders } from './holders.js';
import { whatToCount } from './what-to-count.js';

export interface Basis {
  search: RecordSearch;
  found: FindsBelow;
  /** Each way in which one of its ranges was checked. */
  checks: CheckLevel[];
  /** All that it assumes, with the weakest of those checks, in a sentence. */
  restsOn: string;
  /** If it ends short of what was wanted, or of what the folders have: why, and what to count. */
  whatToCount: string | undefined;
}

/**
 * For tables, a search starts at 1 or at an assumed bound. This is the one that assumes least, of those that go furthest.
 * One that proves no table, or none of `kind`, is passed over, unless no other has a row.
 */
export function reachForTables({ reaches }: Evidence, to?: bigint, kind?: RecordKind): Reach {
  const possible = reaches.filter(
    ({ search }) => search.start === 1n || (search.assumes && search.start < (to ?? Infinity)),
  );
  const useful = possible.filter(
    ({ search, below }) => below > search.start && recordKindsOf(search).some((one) => !kind || one === kind),
  );
  const proving = useful.length > 0 ? useful : possible;
  const furthest = proving.map(({ below }) => below).reduce(greater);
  return proving.find(({ below }) => below >= lesser(furthest, to ?? furthest)) as Reach;
}

/** For a campaign that goes on, the search starts where the lowest folder does. */
export const reachOfFolders = (evidence: Evidence): Reach =>
  evidence.reaches.find(({ search }) =>
    evidence.folders.some(({ stated }) => (stated.scan ?? stated).start === search.start),
  ) as Reach;

/** `to` is as far as it is wanted. It throws if the folders themselves show that the reach assumes a wrong record. */
export function basisOf(evidence: Evidence, reach: Reach, to?: bigint): Basis {
  const { search } = reach;
  requireUnbeatenHolders(search, evidence.finds);
  const below = lesser(reach.below, to ?? reach.below);
  const checks = evidence.folders
    .filter((folder) => !evidence.deviceDoubts.has(folder))
    .flatMap(({ stated }) => stated.checked)
    .filter(({ start, end }) => start < below && end > search.start);
  const assumed = search.assumes ? `${assumptionText(search.assumes)}, and ` : '';
  const weakest = weakestCheckText(checks);
  return {
    search,
    found: { below, finds: evidence.finds.filter((find) => find >= search.start && find < below) },
    checks,
    restsOn: `It assumes ${assumed}that no find was missed${weakest ? `: ${weakest}` : ''}.`,
    whatToCount: whatToCount(evidence, reach, to),
  };
}
