// Works a table out from the finds of folders.
import { Failure } from '../../core/failure.js';
import { bitLength, greater } from '../../core/numbers.js';
import { contains } from '../../core/range.js';
import type { RecordKind } from '../../core/records/kinds.js';
import type { RecordSearch } from '../../core/records/search.js';
import type { FindsBelow, RecordTable } from '../../core/records/table.js';
import { TRIED_BELOW } from '../../records/every-start.js';
import { tableFromFinds } from '../../records/extend.js';
import { UnnamedFindsError } from '../../records/unnamed-finds.js';
import { showProgress } from '../terminal/progress.js';
import type { Evidence } from './evidence.js';

/** For a command that does not print it. Each doubling takes about as long as the last, so the time left goes by those. */
export function tableWithProgress(kind: RecordKind, search: RecordSearch, found: FindsBelow): Promise<RecordTable> {
  const doublingsTo = (bound: bigint): bigint => BigInt(bitLength((bound - 1n) / greater(search.start, TRIED_BELOW)));
  const progress = showProgress(`Working out the ${kind} records`, doublingsTo(found.below), 0n, 'doublings');
  return tableFromFinds(kind, search, found, {
    onExtended: ({ provedBelow }) => progress.update(doublingsTo(provedBelow)),
  }).finally(progress.stop);
}

/** Throws `error` again. If it is about a find that was left out, it then names the folder. */
export function blameFolder(error: unknown, { folders }: Evidence): never {
  if (!(error instanceof UnnamedFindsError)) throw error;
  const find = error.finds[0] as bigint;
  const paths = folders
    .filter(({ stated }) => stated.covered.ranges.some((range) => contains(range, find)))
    .map(({ path }) => path);
  throw new Failure(
    `${error.message} It belongs in ${paths.join(' and ')}. Count that range again, on another device.`,
  );
}
