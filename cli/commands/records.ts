import { type Command, Option } from 'commander';
import { Failure, InputError } from '../../core/failure.js';
import { parseNumber } from '../../core/numbers.js';
import { endOf, type Range } from '../../core/range.js';
import { recordRange } from '../../core/records/range.js';
import { type FindSource, RECORD_KINDS, type RecordKind, type RecordRow } from '../../core/records/table.js';
import { findRecords } from '../../engine/step-records.js';
import { proveTable } from '../../records/prove.js';
import { addEngineFlags, type EngineFlags, withEngine } from '../engine-flags.js';
import { findsFromDevice } from '../records/from-device.js';
import { FILE_FORMATS, RecordPrinter } from '../records/printer.js';
import { onStopSignal } from '../stop-signals.js';

interface Flags extends EngineFlags {
  kind: RecordKind;
  format?: (typeof FILE_FORMATS)[number];
}

/** The sieve proves nothing about a range above 1, so here every start is counted. */
async function printRangeRecords(range: Range, flags: Flags, printer: RecordPrinter): Promise<void> {
  if (flags.format === 'bfile') throw new InputError('A b-file lists the records from 1. Use --format csv.');
  const rows: RecordRow[] = [];
  await withEngine(flags, (engine) =>
    printer.withProgress('Searching', range.count, 0n, async (onProgress) => {
      for await (const row of findRecords(engine, range, { onProgress })) {
        rows.push(row);
        printer.grown(rows, row.start + 1n);
      }
    }),
  );
  printer.finish(rows);
}

async function printTable(kind: RecordKind, below: bigint, source: FindSource, printer: RecordPrinter): Promise<void> {
  const stopping = new AbortController();
  onStopSignal(() => stopping.abort(new Failure('Stopped before the table was whole. The same command finishes it.')));
  const { rows, provedBelow } = await proveTable(kind, below, source, {
    signal: stopping.signal,
    onExtended: (table) => printer.grown(table.rows, table.provedBelow),
  });
  printer.finish(rows);
  if (provedBelow < below) {
    throw new Failure(
      `The ${kind} records are proved only below ${provedBelow}, and not below ${below}: from there on, the sieve could miss one.`,
    );
  }
}

async function records(fromText: string, toText: string, flags: Flags): Promise<void> {
  const range = recordRange(parseNumber(fromText), parseNumber(toText), flags.kind);
  const printer = new RecordPrinter(flags.kind, flags.json ? 'json' : (flags.format ?? 'lines'));
  if (range.start > 1n) return printRangeRecords(range, flags, printer);
  await printTable(flags.kind, endOf(range), findsFromDevice(endOf(range), flags, printer), printer);
}

export function define(command: Command): void {
  const kinds =
    'delay: more steps than all before; class: the lowest start for each count of steps; path: a higher peak';
  command
    .description('Lists the records of a range. From 1 it sieves, and goes on from what --data has of an earlier run.')
    .argument('<from>', 'the first number')
    .argument('<to>', 'the end, which is not included')
    .addOption(new Option('--kind <kind>', kinds).choices(RECORD_KINDS).default('delay'))
    .addOption(new Option('--format <format>', 'CSV, or an OEIS b-file').choices(FILE_FORMATS).conflicts('json'));
  addEngineFlags(command).action(records);
}
