// Works the record tables out from the finds: each that a folder has, to compare the two, and then those that none has.
import { createReadStream } from 'node:fs';
import { Failure } from '../../core/failure.js';
import { greater, quoted } from '../../core/numbers.js';
import { fieldHeading, recordFields, recordsCsv } from '../../core/records/formats.js';
import { RECORD_KINDS, type RecordKind } from '../../core/records/kinds.js';
import { type Assumption, assumptionText, recordKindsOf } from '../../core/records/search.js';
import { type RecordTable, tableBelow } from '../../core/records/table.js';
import { MIB } from '../../engine/limits.js';
import { basisOf, reachForTables } from '../evidence/basis.js';
import type { Evidence, Reach } from '../evidence/evidence.js';
import { blameFolder, tableWithProgress } from '../evidence/table.js';
import { type CsvRow, readCsvTable } from '../results/csv-table.js';
import { plainFile, tableFileOf } from '../results/files.js';
import type { StatedTable } from '../results/stated.js';
import { readAtMost } from '../text-file.js';

export interface TableVerdict extends StatedTable {
  /** Of the table's file. Null if no folder has this table. */
  path: string | null;
  kind: RecordKind;
  /** Null if it is right. Otherwise sentences on the first thing that is wrong. */
  fault: string | null;
  /** Only if it is right: how many rows it has, and all that it assumes. */
  records?: number;
  restsOn?: string;
}

type Claim = TableVerdict & { path: string };

/** The table must name one of `assumptions`, if there are any. They differ only in their sources. */
async function firstDifference(
  path: string,
  { kind, rows }: RecordTable,
  assumptions: readonly Assumption[],
): Promise<string | null> {
  const fields = recordFields(kind);
  const texts = assumptions.map(assumptionText);
  const read = (row: CsvRow): CsvRow => row;
  let next = 0;
  for await (const row of readCsvTable(path, createReadStream(path), [fields.map(fieldHeading)], read)) {
    const record = rows[next++];
    const cell = (field: string): string => row.text(fieldHeading(field)).trim();
    if (!record) return `Row ${row.number} has ${quoted(cell('start'))}, but the finds give no more records.`;
    const field = fields.find((one) => cell(one) !== String(record[one]));
    if (field) return `In row ${row.number}, ${fieldHeading(field)} is ${record[field]}, not ${quoted(cell(field))}.`;
    if (texts[0] && !texts.includes(cell('assumes')))
      return `Row ${row.number} does not say that it assumes ${texts[0]}.`;
  }
  const lacking = rows[next];
  if (lacking) return `It lacks the record ${lacking.start}.`;
  if (rows.length > 0 || !texts[0]) return null;
  const header = (await readAtMost(path, MIB))?.toString();
  const saysSo = assumptions.some((assumes) => header === recordsCsv(kind, [], assumes));
  return saysSo ? null : `Its header does not say that it assumes ${texts[0]}.`;
}

async function workedOut(kind: RecordKind, evidence: Evidence, reach: Reach, to?: bigint) {
  const basis = basisOf(evidence, reach, to);
  const table = await tableWithProgress(kind, basis.search, basis.found).catch((error) => blameFolder(error, evidence));
  return { ...basis, table };
}

/** `claims` are tables of one kind that begin where `reach` does. The longest serves for them all. */
async function judgeTables(claims: Claim[], kind: RecordKind, evidence: Evidence, reach: Reach): Promise<void> {
  const wanted = claims.map(({ provedBelow }) => provedBelow).reduce(greater);
  const assumptions = evidence.folders
    .flatMap(({ stated }) => stated.assumes ?? [])
    .filter(({ below }) => below === reach.search.start);
  try {
    const { table, found, whatToCount } = await workedOut(kind, evidence, reach, wanted);
    const why = table.provedBelow === found.below && whatToCount ? ` ${whatToCount}` : '';
    for (const claim of claims) {
      const own = tableBelow(table, claim.provedBelow);
      claim.fault =
        table.provedBelow < claim.provedBelow
          ? `The rows prove it only below ${table.provedBelow}.${why}`
          : await firstDifference(claim.path, own, assumptions);
      if (claim.fault !== null) continue;
      claim.records = own.rows.length;
      claim.restsOn = basisOf(evidence, reach, claim.provedBelow).restsOn;
    }
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    for (const claim of claims) if (!claim.restsOn) claim.fault = error.message;
  }
}

export async function verifyTables(evidence: Evidence): Promise<TableVerdict[]> {
  const verdicts: TableVerdict[] = [];
  for (const kind of RECORD_KINDS) {
    const claims = evidence.folders.flatMap(({ path, stated: { tables } }): Claim[] => {
      const stated = tables[kind];
      const fault = `The folders prove no ${kind} records from ${stated?.from}.`;
      return stated ? [{ path: plainFile(path, tableFileOf(kind)), kind, ...stated, fault }] : [];
    });
    for (const reach of evidence.reaches.filter(({ search }) => recordKindsOf(search).includes(kind))) {
      const fromThere = claims.filter(({ from }) => from === reach.search.start);
      if (fromThere.length > 0) await judgeTables(fromThere, kind, evidence, reach);
    }
    verdicts.push(...claims);
  }
  return verdicts;
}

/**
 * The tables that the folders give beyond the `known` ones, as shards do, which have none. Working them out can meet a
 * find that was left out, and that fault is then the only verdict.
 */
export async function furtherTables(evidence: Evidence, known: readonly TableVerdict[]): Promise<TableVerdict[]> {
  const verdicts: TableVerdict[] = [];
  for (const kind of recordKindsOf({ count: evidence.kind, start: 1n })) {
    const reach = reachForTables(evidence, undefined, kind);
    const from = reach.search.start;
    const knownBelow = known
      .filter((table) => table.kind === kind && table.from === from)
      .map(({ provedBelow }) => provedBelow)
      .reduce(greater, from);
    if (!recordKindsOf(reach.search).includes(kind) || reach.below <= knownBelow) continue;
    try {
      const { table, restsOn } = await workedOut(kind, evidence, reach);
      const { provedBelow, rows } = table;
      if (provedBelow > knownBelow)
        verdicts.push({ path: null, kind, from, provedBelow, fault: null, records: rows.length, restsOn });
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return [{ path: null, kind, from, provedBelow: from, fault: error.message }];
    }
  }
  return verdicts;
}
