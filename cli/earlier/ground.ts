// Whether a campaign can go on from some result folders, and from where. Only a whole and sound count will do.
import { Failure, InputError } from '../../core/failure.js';
import { greater } from '../../core/numbers.js';
import { plural } from '../../core/plural.js';
import { endOf } from '../../core/range.js';
import { type Basis, basisOf, reachForTables, reachOfFolders } from '../evidence/basis.js';
import { type Evidence, weighFolders } from '../evidence/evidence.js';
import { UNITS_FILE } from '../results/files.js';
import { openResultFolders, type ResultFolder } from '../results/folder.js';
import { MOST_NESTING, ReadingLimits } from '../results/limits.js';
import { screenRow } from '../results/screen-row.js';
import { scanCommand } from '../results/shards.js';

/** The server keeps every byte in its database, and sends it with each export. This is about five million rows. */
const MOST_GIB = 1;

export interface Ground extends Basis {
  /** Those that were named, lowest first. Each is finished. */
  folders: ResultFolder[];
}

export function endOfRows({ stated }: ResultFolder): bigint {
  const last = stated.covered.ranges.at(-1);
  return last ? endOf(last) : stated.start;
}

const nestingOf = ({ earlier }: ResultFolder): number => Math.max(0, ...earlier.map((inner) => nestingOf(inner) + 1));

function requireIncludable(folder: ResultFolder): void {
  const { path, sha256, stated } = folder;
  if (!sha256 && stated.scan) throw new Failure(`${path} is unfinished. Finish it: ${scanCommand(stated.scan, path)}`);
  if (nestingOf(folder) >= MOST_NESTING) {
    throw new InputError(`${path} has folders ${MOST_NESTING} deep within it, so no export could include it.`);
  }
}

/** Each row is screened as a host's result would be. */
async function screenedEvidence(folders: readonly ResultFolder[], dataDirectory: string): Promise<Evidence> {
  const evidence = await weighFolders(folders, dataDirectory, (row, { path }, unlisted) => {
    const [fault] = screenRow(row, unlisted).values();
    if (!fault) return;
    const place = `row ${row.row} of ${UNITS_FILE}, the ${plural(row.count, 'number')} from ${row.start}`;
    throw new Failure(`${path} cannot be trusted. It is wrong in ${place}: ${fault}.`);
  });
  for (const doubt of evidence.deviceDoubts.values()) throw new Failure(doubt);
  return evidence;
}

export async function readGround(paths: readonly string[], dataDirectory: string): Promise<Ground> {
  const folders = await openResultFolders(paths, new ReadingLimits(MOST_GIB));
  folders.forEach(requireIncludable);
  const evidence = await screenedEvidence(folders, dataDirectory);
  const withRows = evidence.folders.filter(({ stated }) => stated.covered.units > 0);
  if (withRows.length === 0) throw new Failure('The folders have no rows, so there is nothing to go on from.');
  const end = withRows.map(endOfRows).reduce(greater);
  const whole = reachOfFolders(evidence);
  if (whole.below < end) {
    const cause = basisOf(evidence, whole, end).whatToCount ?? '';
    throw new Failure(`The folders have a gap at ${whole.below}, so no campaign can go on from ${end}. ${cause}`);
  }
  // Folders that begin below an assumed bound, but not at 1, prove tables only from that bound.
  const forTables = reachForTables(evidence);
  return {
    ...basisOf(evidence, forTables.below === end ? forTables : whole),
    folders: folders.toSorted((a, b) => Number(a.stated.start - b.stated.start)),
  };
}
