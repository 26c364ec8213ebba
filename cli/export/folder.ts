// `collatz export --out`: a campaign as a result folder that stands alone, with its tables and all that they rest on.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Client } from '../../client/client.js';
import { validatedPages } from '../../client/validated.js';
import { Failure, InputError } from '../../core/failure.js';
import { recordKindsOf } from '../../core/records/search.js';
import { VERSION } from '../../core/version.js';
import { UnnamedFindsError } from '../../records/unnamed-finds.js';
import { includeEarlier } from '../earlier/download.js';
import { basisOf, reachForTables } from '../evidence/basis.js';
import { readEvidence } from '../evidence/evidence.js';
import { tableWithProgress } from '../evidence/table.js';
import { FolderDraft } from '../results/draft.js';
import { FINDS_FILE, MANIFEST_FILE, UNFINISHED_FILE, UNITS_FILE } from '../results/files.js';
import type { RowToWrite } from '../results/rows-csv.js';
import { showProgress } from '../terminal/progress.js';
import { type ExportOrigin, readOrigin, withLaterDoubts } from './origin.js';
import { EXPORT_COLUMNS, rowOfUnit } from './units.js';

function requireNoResults(folder: string, names: readonly string[]): void {
  const taken = [...names, UNFINISHED_FILE].map((name) => join(folder, name)).find(existsSync);
  if (taken) throw new InputError(`${taken} exists already: choose another --out, or remove the earlier results.`);
}

async function* rowsOf(client: Client, { campaign, validatedUnits }: ExportOrigin): AsyncGenerator<RowToWrite[]> {
  const progress = showProgress('Exporting', BigInt(validatedUnits), 0n, 'rows');
  let rows = 0;
  try {
    for await (const units of validatedPages(client, campaign.name)) {
      yield units.map(rowOfUnit);
      rows += units.length;
      progress.update(BigInt(Math.min(rows, validatedUnits)));
    }
  } finally {
    progress.stop();
  }
}

function writeManifest(draft: FolderDraft, origin: ExportOrigin, lackedFind?: bigint) {
  const { server, version, project, campaign, contributors } = origin;
  const exportedAt = new Date().toISOString();
  return draft.writeManifest({
    ...{ exportedAt, server, project, campaign, contributors, lackedFind },
    versions: { server: version, export: VERSION, workers: [...draft.versions].sort() },
    ...draft.describe({
      ...{ ...campaign, start: BigInt(campaign.start) },
      citedAs: `${project.name} and its volunteers, campaign "${campaign.name}"`,
      citedFrom: `collatz-grid ${version}, ${server}, exported ${exportedAt.slice(0, 10)}`,
    }),
  });
}

/** The tables are worked out from the draft as any reader will find it, and not taken from the server. */
async function writeTables(draft: FolderDraft, dataDirectory: string): Promise<void> {
  const evidence = await readEvidence([draft.path], dataDirectory);
  const { search, found } = basisOf(evidence, reachForTables(evidence));
  if (found.below === search.start) return;
  const tables = [];
  for (const kind of recordKindsOf(search)) tables.push(await tableWithProgress(kind, search, found));
  for (const table of tables) await draft.writeTable(table, search);
}

export interface Exported {
  manifest: Awaited<ReturnType<typeof writeManifest>>;
  /** Why it has no tables, if its finds could not be trusted. The rows are then written all the same, as evidence of that. */
  fault?: Failure;
}

/** It never replaces earlier results, which may have been cited. */
export async function exportToFolder(
  client: Client,
  name: string,
  folder: string,
  dataDirectory: string,
): Promise<Exported> {
  requireNoResults(folder, [UNITS_FILE, FINDS_FILE, MANIFEST_FILE]);
  const before = await readOrigin(client, name);
  const { kind } = before.campaign;
  return FolderDraft.during(folder, kind, async (draft) => {
    if (before.hasEarlier) await includeEarlier(client, name, draft);
    await draft.writeRows(rowsOf(client, before), EXPORT_COLUMNS);
    const origin = await withLaterDoubts(client, before);
    await writeManifest(draft, origin);
    let fault: Failure | undefined;
    let lackedFind: bigint | undefined;
    try {
      if (recordKindsOf({ count: kind, start: 1n }).length > 0) await writeTables(draft, dataDirectory);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      // Only some tables meet that find, so the manifest names it, and no reader builds the others on these rows.
      if (error instanceof UnnamedFindsError) [lackedFind] = error.finds;
      fault = new Failure(`${folder} has no tables. ${error.message.replaceAll(draft.path, folder)}`);
    }
    const manifest = await writeManifest(draft, origin, lackedFind);
    // Another may have finished meanwhile.
    requireNoResults(folder, draft.names);
    await draft.publish();
    return { manifest, fault };
  });
}
