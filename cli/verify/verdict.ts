// What `collatz verify` says at its end, for people.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { weakestCheckText } from '../../core/how-checked.js';
import { plural } from '../../core/plural.js';
import { printable } from '../../core/printable.js';
import { RECORD_KINDS } from '../../core/records/kinds.js';
import { assumptionText } from '../../core/records/search.js';
import type { Evidence } from '../evidence/evidence.js';
import { tableFileOf } from '../results/files.js';
import type { ResultFolder } from '../results/folder.js';
import { shellWord } from '../terminal/shell-word.js';
import { describeCoverage } from './coverage.js';
import type { Survey } from './survey.js';
import type { TableVerdict } from './tables.js';

/** To three digits, and never rounded up to all. */
export function percentOf(part: bigint, whole: bigint): string {
  const percent = Number(((100 * Number(part)) / Number(whole)).toPrecision(3));
  return part < whole && percent >= 100 ? 'over 99.9%' : `${percent}%`;
}

function describeTable({ path, kind, from, provedBelow, records, fault }: TableVerdict): string {
  const extent = `${kind} records from ${from} to below ${provedBelow}`;
  if (fault !== null)
    return `${path === null ? 'The folders give no table.' : `${path} is wrong.`} ${printable(fault)}`;
  return path === null
    ? `The folders give ${records} ${extent}.`
    : `${path} is right: the finds give just these ${extent}.`;
}

/** A reader would take such a file for a part of the result. */
const unlistedTables = ({ path, stated }: ResultFolder): string[] =>
  RECORD_KINDS.filter((kind) => !stated.tables[kind])
    .map((kind) => join(path, tableFileOf(kind)))
    .filter(existsSync);

/** What only the folders' own word says. */
function describeGrounds({ kind, folders, deviceDoubts }: Evidence): string[] {
  const weakest = weakestCheckText(folders.flatMap(({ stated }) => stated.checked));
  const assumptions = folders.flatMap(({ stated: { assumes } }) => (assumes ? assumptionText(assumes) : []));
  return [
    ...(weakest ? [`The ${kind} results say that ${weakest}.`] : []),
    ...[...new Set(assumptions)].map((assumption) => `They assume ${assumption}.`),
    ...folders.flatMap(({ path, sha256 }) => (sha256 ? [] : `${path} is unfinished.`)),
    ...deviceDoubts.values(),
    ...folders.flatMap(unlistedTables).map((file) => `${file} was not checked: the manifest does not list it.`),
  ];
}

export function describeVerdict(survey: Survey, tables: readonly TableVerdict[], seed: string | null): string[] {
  const { rows, rowsToCount, numbers, numbersToCount, wrong } = survey;
  const faulty = tables.filter(({ fault }) => fault !== null);
  const wrongTables = faulty.filter(({ path }) => path !== null).length;
  const others = rowsToCount < rows ? ` by counting, and the other ${rows - rowsToCount} as far as needs no count` : '';
  const faults = [
    wrong.count > 0 && `${wrong.count} wrong`,
    wrongTables > 0 && `${wrongTables} of the tables wrong`,
    faulty.length > wrongTables && 'the folders are at fault',
  ];
  const drawn = seed === null ? '' : `, drawn with --seed ${shellWord(seed)}`;
  return [
    `Checked ${rowsToCount} of ${plural(rows, 'row')}${others}: ${faults.filter(Boolean).join(', and ') || 'all right'}.`,
    `Recounted ${percentOf(numbersToCount, numbers)} of the numbers: ${numbersToCount} of ${numbers}${drawn}.`,
    ...survey.coverage.flatMap(describeCoverage),
    ...survey.evidence.flatMap(describeGrounds),
    ...tables.map(describeTable),
  ];
}
