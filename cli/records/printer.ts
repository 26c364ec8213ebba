// What `collatz records` prints: its rows on standard output, in the form asked for, and its progress on standard error.
import { writeFile } from 'node:fs/promises';
import { jsonText } from '../../core/json.js';
import { listedFields, recordsBFile, recordsCsv, type TableProof } from '../../core/records/formats.js';
import { RECORDS, type RecordKind } from '../../core/records/kinds.js';
import type { RecordRow } from '../../core/records/measures.js';
import { assumptionText } from '../../core/records/search.js';
import { recordsSheets } from '../../core/records/workbook.js';
import { type Progress, showProgress } from '../terminal/progress.js';
import { print, printRaw } from '../terminal/stdout.js';

export const FILE_FORMATS = ['csv', 'xlsx', 'bfile'] as const;
export type RecordFormat = 'lines' | 'json' | (typeof FILE_FORMATS)[number];

const NOTE_MS = 5000;

export class RecordPrinter {
  #progress: Progress | undefined;
  #printedRows = 0;
  #notedAt = performance.now();

  constructor(
    readonly kind: RecordKind,
    readonly format: RecordFormat,
    /** A file to write in place of standard output. */
    private readonly out?: string,
  ) {}

  /** Shows a bar while `work` runs. Rows that come meanwhile are printed above it. */
  async withProgress(
    label: string,
    total: bigint,
    doneBefore: bigint,
    work: (onProgress: Progress['update']) => Promise<void>,
  ): Promise<void> {
    this.#progress = showProgress(label, total, doneBefore);
    try {
      await work(this.#progress.update);
    } finally {
      this.#progress.stop();
      this.#progress = undefined;
    }
  }

  /** Lines may be saved without standard error, so a comment before them says what they assume. */
  begin(assumes: TableProof['assumes']): void {
    if (assumes && this.format === 'lines')
      print(`# The ${this.kind} records from ${assumes.below} on. This assumes ${assumptionText(assumes)}.`);
  }

  /** Takes all the rows so far. Those of a table by steps do not come in order, and a file is written whole or not at all. */
  grown(rows: readonly RecordRow[], provedBelow: bigint): void {
    if (this.format === 'lines' && RECORDS[this.kind].order === 'start') this.#printLines(rows);
    if (this.#progress || performance.now() - this.#notedAt < NOTE_MS) return;
    this.#notedAt = performance.now();
    console.error(`Completing: ${rows.length} ${this.kind} records are proved below ${provedBelow}`);
  }

  /** A proved table comes with its proof, and only such a one can be a b-file. */
  async finish(rows: readonly RecordRow[], proof?: TableProof): Promise<void> {
    if (this.format === 'lines') return this.#printLines(rows);
    const content = await this.#fileOf(rows, proof);
    return this.out === undefined ? printRaw(content) : writeFile(this.out, content);
  }

  async #fileOf(rows: readonly RecordRow[], proof?: TableProof): Promise<string | Uint8Array> {
    const { kind, format } = this;
    if (format === 'json') return `${jsonText(listedFields(kind, rows, proof?.assumes), 2)}\n`;
    if (format === 'bfile' && proof) return recordsBFile(kind, rows, proof);
    if (format !== 'xlsx') return recordsCsv(kind, rows, proof?.assumes);
    const { default: writeXlsxFile } = await import('write-excel-file/node');
    return writeXlsxFile(recordsSheets(kind, rows, proof)).toBuffer();
  }

  #printLines(rows: readonly RecordRow[]): void {
    const printRow = this.#progress?.print ?? print;
    for (const row of listedFields(this.kind, rows.slice(this.#printedRows))) printRow(Object.values(row).join(' '));
    this.#printedRows = rows.length;
  }
}
