// Works out the table with which a list of records is compared.
import { Failure } from '../../core/failure.js';
import type { RecordKind } from '../../core/records/kinds.js';
import { recordKindsOf } from '../../core/records/search.js';
import { basisOf, reachForTables } from '../evidence/basis.js';
import type { Evidence } from '../evidence/evidence.js';
import { tableWithProgress } from '../evidence/table.js';
import type { RecordList } from './read.js';
import { type ListVerdict, type TableFromFolders, verdictOnList } from './verdict.js';

/** Of the counts that prove such a table, the one that goes furthest. */
async function provedTable(kind: RecordKind, counts: readonly Evidence[]): Promise<TableFromFolders | undefined> {
  const [basis] = counts
    .map((evidence) => basisOf(evidence, reachForTables(evidence, undefined, kind)))
    .filter(({ search, found }) => recordKindsOf(search).includes(kind) && found.below > search.start)
    .sort((a, b) => Number(b.found.below - a.found.below));
  if (!basis) return undefined;
  const { search, found, restsOn } = basis;
  return { table: await tableWithProgress(kind, search, found), from: search.start, restsOn };
}

/** `counts` are what the folders hold, if any were given. Folders that cannot show what was asked are a failure. */
export async function verifyLists(lists: readonly RecordList[], counts: readonly Evidence[]): Promise<ListVerdict[]> {
  const verdicts: ListVerdict[] = [];
  for (const list of lists) {
    const proved = await provedTable(list.kind, counts);
    if (!proved && counts.length > 0) {
      throw new Failure(
        `The folders prove no ${list.kind} records, so they cannot show that ${list.path} has them all. ` +
          `"collatz records --from DIR --kind ${list.kind}" says why.`,
      );
    }
    verdicts.push(verdictOnList(list, proved));
  }
  return verdicts;
}
