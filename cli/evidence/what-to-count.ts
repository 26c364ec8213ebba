// Why the folders prove no more, and the command that would take them further.
import { START_LIMIT } from '../../core/numbers.js';
import { contains, endOf, type Range } from '../../core/range.js';
import type { ResultFolder } from '../results/folder.js';
import { rangeOfShard, type ScanPlan, scanCommand, WHOLE_RANGE } from '../results/shards.js';
import type { Evidence, Reach } from './evidence.js';

const MOST_SHARDS_NAMED = 20;

const shardsOf = (plan: ScanPlan): ScanPlan[] =>
  Array.from({ length: plan.shard.of }, (_, index) => ({ ...plan, shard: { index, of: plan.shard.of } }));

const isSameSearch = (a: ScanPlan, b: ScanPlan): boolean =>
  a.start === b.start && a.count === b.count && a.shard.of === b.shard.of;

/** For a start that lies in a shard of which no folder is given. */
function missingShard(folders: readonly ResultFolder[], start: bigint): string | undefined {
  const plans = folders.flatMap(({ stated }) => stated.scan ?? []);
  const plan = plans.find((candidate) => contains(candidate, start));
  if (!plan) return undefined;
  const finished = folders.flatMap(({ sha256, stated: { scan } }) =>
    sha256 && scan && isSameSearch(scan, plan) ? scan : [],
  );
  const done = new Set(finished.map(({ shard }) => shard.index));
  const [first, ...later] = shardsOf(plan).filter(
    (one) => !done.has(one.shard.index) && endOf(rangeOfShard(one)) > start,
  );
  if (!first) return undefined;
  const named = later.slice(0, MOST_SHARDS_NAMED).map(({ shard }) => shard.index);
  const more = later.length > named.length ? ` and ${later.length - named.length} more` : '';
  const others = `Also missing or unfinished: ${named.join(', ')}${more}.`;
  const advice = later.length > 0 ? `${others} Count shard ${first.shard.index} first` : 'Count it';
  return `Shard ${first.shard.index} of ${plan.shard.of} is missing. ${advice}: ${scanCommand(first)}`;
}

const plannedRange = ({ stated: { start, end } }: ResultFolder): Range => ({
  start,
  count: (end ?? START_LIMIT) - start,
});

/**
 * Sentences on what is missing at the end of a reach. `to` is where the user wants to get. It gives nothing if no more is
 * wanted, and the folders were not meant to have more.
 */
export function whatToCount(evidence: Evidence, { below, resumesAt }: Reach, to?: bigint): string | undefined {
  const { kind, folders, deviceDoubts } = evidence;
  if (to !== undefined && to <= below) return undefined;
  const meant = folders.filter((folder) => contains(plannedRange(folder), below));
  for (const folder of meant) {
    const { path, sha256, stated } = folder;
    if (deviceDoubts.has(folder)) return deviceDoubts.get(folder);
    if (!sha256 && stated.scan) return `${path} is unfinished. Finish it: ${scanCommand(stated.scan, path)}`;
  }
  const shard = missingShard(folders, below);
  if (shard) return shard;
  const waiting = meant.find(({ stated }) => stated.covered.ranges.some((range) => contains(range, below)));
  const cause = waiting
    ? `In ${waiting.path}, the row at ${below} waits for an audit or a recount. Export it again later, or count`
    : `No folder has ${below}. Count`;
  const ends = [resumesAt, to, waiting?.stated.covered.wholeBelow].flatMap((end) => (end && end > below ? end : []));
  const [end] = ends.sort((a, b) => Number(a - b));
  if (end === undefined) return waiting && `${cause} that row.`;
  return `${cause} the gap: ${scanCommand({ kind, start: below, count: end - below, shard: WHOLE_RANGE })}`;
}
