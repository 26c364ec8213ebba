// `collatz records --from`: a table from result folders, with no server and no device.
import { Failure } from '../../core/failure.js';
import { plural } from '../../core/plural.js';
import type { RecordKind } from '../../core/records/kinds.js';
import type { FindSource } from '../../core/records/table.js';
import { basisOf, reachForTables } from '../evidence/basis.js';
import { evidenceOf } from '../evidence/evidence.js';
import { blameFolder } from '../evidence/table.js';
import { openResultFolders } from '../results/folder.js';
import { chooseRecordKind, printTable, requireProvable } from './print-table.js';
import type { RecordPrinter } from './printer.js';

export interface FolderTable {
  paths: readonly string[];
  dataDirectory: string;
  kind?: RecordKind;
  /** Without it, the table goes as far as the folders do. */
  to?: bigint;
}

export async function printFolderTable(
  { paths, dataDirectory, kind: asked, to }: FolderTable,
  printerFor: (kind: RecordKind) => RecordPrinter,
): Promise<void> {
  const folders = await openResultFolders(paths);
  const subject = 'What the folders hold';
  // Before any row is read, since that can take minutes.
  for (const { stated } of folders.slice(0, 1)) requireProvable(asked, stated.kind, subject);
  const evidence = await evidenceOf(folders, dataDirectory);
  const { search, found, restsOn, whatToCount } = basisOf(evidence, reachForTables(evidence, to, asked), to);
  const kind = chooseRecordKind(asked, search, subject);
  const isEmpty = found.below === search.start;
  if (!isEmpty) {
    console.error(
      `The folders have every start from ${search.start} to below ${found.below}, with ${plural(found.finds.length, 'find')}. ${restsOn}`,
    );
  }
  const source: FindSource = async (onFinds) => onFinds(found);
  await printTable(printerFor(kind), { search, below: found.below, source, restsOn }).catch((error) =>
    blameFolder(error, evidence),
  );
  if (!whatToCount) return;
  const message = `The ${kind} records are proved only below ${found.below}. ${whatToCount}`;
  if (to !== undefined || isEmpty) throw new Failure(message);
  console.error(message);
}
