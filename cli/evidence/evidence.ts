// What several result folders show together. Start reading here.
import { Failure, InputError } from '../../core/failure.js';
import { jsonText } from '../../core/json.js';
import { greater, lesser } from '../../core/numbers.js';
import { plural } from '../../core/plural.js';
import { endOf } from '../../core/range.js';
import type { RecordSearch } from '../../core/records/search.js';
import type { Kind } from '../../core/tally/kinds.js';
import { FailureNotes } from '../../engine/failure-notes.js';
import { UNITS_FILE } from '../results/files.js';
import { openResultFolders, type ResultFolder, withEarlier } from '../results/folder.js';
import type { FolderRow } from '../results/folder-rows.js';
import { screenFindList, unlistedFinds } from '../results/screen-row.js';
import { showProgress } from '../terminal/progress.js';
import { deviceDoubtOf } from './device-doubt.js';
import { forEachRow } from './merged-rows.js';
import { OverlapCheck } from './overlaps.js';

/** How far sound rows go on from one start with no gap. */
export interface Reach {
  search: RecordSearch;
  below: bigint;
  /** Where they begin again after that gap, if they do. */
  resumesAt?: bigint;
}

/** A row is sound unless it waits for an audit or a recount, or its device has since failed a check. */
export interface Evidence {
  kind: Kind;
  /** Those given and those that they include, each once. */
  folders: ResultFolder[];
  /** For each that cannot be used because of a device, why not and what to do. */
  deviceDoubts: Map<ResultFolder, string>;
  /** Lowest first: from 1, from each assumed bound, and from the lowest folder's start. */
  reaches: Reach[];
  /** Of the sound rows. None has been followed yet. */
  finds: bigint[];
  /** True finds that the folders cover and lack. */
  unlisted: bigint[];
}

export type OnRow = (row: FolderRow, folder: ResultFolder, unlisted: readonly bigint[]) => void;

const ROWS_AN_UPDATE = 1000;

function searchesIn(count: Kind, folders: readonly ResultFolder[]): RecordSearch[] {
  const lowest = folders.map(({ stated }) => stated.scan?.start ?? stated.start).reduce(lesser);
  const searches = new Map([1n, lowest].map((start): [bigint, RecordSearch] => [start, { count, start }]));
  for (const { path, stated } of folders) {
    const { assumes, start } = stated;
    if (!assumes) continue;
    const other = searches.get(start)?.assumes ?? assumes;
    if (jsonText({ ...other, source: '' }) !== jsonText({ ...assumes, source: '' })) {
      throw new Failure(`${path} and another of the folders assume different records below ${start}.`);
    }
    searches.set(start, { count, start, assumes: other });
  }
  return [...searches.values()].sort((a, b) => Number(a.start - b.start));
}

function onlyKindOf([first, ...others]: readonly ResultFolder[]): Kind {
  const { path, stated } = first as ResultFolder;
  const other = others.find((folder) => folder.stated.kind !== stated.kind);
  if (!other) return stated.kind;
  throw new InputError(
    `${path} is a ${stated.kind} count, and ${other.path} a ${other.stated.kind} one. Give folders of one kind.`,
  );
}

/** Reads every row of folders of one kind, once. It throws if a manifest is false, or two folders disagree. */
export async function weighFolders(
  given: readonly ResultFolder[],
  dataDirectory: string,
  onRow: OnRow,
): Promise<Evidence> {
  const folders = [...new Map(given.flatMap(withEarlier).map((one) => [one.sha256 ?? one.path, one])).values()];
  const kind = onlyKindOf(folders);
  const notes = new FailureNotes(dataDirectory);
  const deviceDoubts = new Map<ResultFolder, string>();
  for (const folder of folders) {
    const doubt = deviceDoubtOf(folder, notes, given.includes(folder));
    if (doubt) deviceDoubts.set(folder, doubt);
  }
  const reaches = searchesIn(kind, folders).map((search): Reach => ({ search, below: search.start }));
  const unlisted = unlistedFinds(kind, folders);
  const [overlaps, finds] = [new OverlapCheck(kind), new Set<bigint>()];
  const progress = showProgress(
    'Reading',
    BigInt(folders.reduce((sum, { stated }) => sum + stated.covered.units, 0)),
    0n,
    'rows',
  );
  let rows = 0;
  await forEachRow(folders, (row, folder) => {
    if (++rows % ROWS_AN_UPDATE === 0) progress.update(BigInt(rows));
    onRow(row, folder, unlisted);
    const { doubtedFrom } = folder.stated;
    if (row.audit === 'waiting' || (doubtedFrom !== null && endOf(row) > doubtedFrom) || deviceDoubts.has(folder))
      return;
    overlaps.add(row, folder);
    for (const find of row.finds) finds.add(find.start);
    for (const reach of reaches) {
      if (row.start <= reach.below) reach.below = greater(reach.below, endOf(row));
      else reach.resumesAt ??= row.start;
    }
  }).finally(progress.stop);
  return { kind, folders, deviceDoubts, reaches, finds: [...finds], unlisted };
}

/** For what is built on folders, and does not verify them: it also throws if a sound row lacks a find. */
export async function evidenceOf(given: readonly ResultFolder[], dataDirectory: string): Promise<Evidence> {
  const lacking = new Map<ResultFolder, string>();
  const evidence = await weighFolders(given, dataDirectory, (row, folder, unlisted) => {
    const [fault] = screenFindList(row, unlisted).values();
    if (!fault || lacking.has(folder) || row.audit === 'waiting') return;
    lacking.set(
      folder,
      `row ${row.row} of ${UNITS_FILE}, the ${plural(row.count, 'number')} from ${row.start}: ${fault}`,
    );
  });
  for (const [folder, fault] of lacking) {
    if (!evidence.deviceDoubts.has(folder))
      throw new Failure(`${folder.path} cannot be trusted. It is wrong in ${fault}.`);
  }
  return evidence;
}

export const readEvidence = async (paths: readonly string[], dataDirectory: string): Promise<Evidence> =>
  evidenceOf(await openResultFolders(paths), dataDirectory);
