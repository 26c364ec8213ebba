import { type Command, Option } from 'commander';
import { Client } from '../../client/client.js';
import { InputError } from '../../core/failure.js';
import { lesser, parseNumber, quoted } from '../../core/numbers.js';
import { plural } from '../../core/plural.js';
import { endOf, type Range } from '../../core/range.js';
import { RECORD_KINDS, RECORDS, type RecordKind } from '../../core/records/kinds.js';
import type { RecordRow } from '../../core/records/measures.js';
import { recordRange } from '../../core/records/range.js';
import type { FindSource } from '../../core/records/table.js';
import { findRecords } from '../../engine/records/step-records.js';
import { addEngineFlags, type EngineFlags, withEngine } from '../engine-flags.js';
import { serverOption } from '../options.js';
import { blameDevice, findsFromDevice } from '../records/from-device.js';
import { printFolderTable } from '../records/from-folders.js';
import { campaignSearch, findsFromServer } from '../records/from-server.js';
import { chooseRecordKind, printTable, provedOnly } from '../records/print-table.js';
import { FILE_FORMATS, RecordPrinter } from '../records/printer.js';

interface Flags extends EngineFlags {
  kind?: RecordKind;
  server?: string;
  campaign?: string;
  from?: string[];
  out?: string;
  format?: (typeof FILE_FORMATS)[number];
}

const USAGE = 'collatz records 1 1e9';
const COUNTED_HERE = 'It assumes that no find was missed: each range was counted once, on one machine.';

function printerFor(kind: RecordKind, { json, format, out }: Flags): RecordPrinter {
  return new RecordPrinter(kind, json ? 'json' : (format ?? 'lines'), out);
}

/** The sieve proves nothing about a range above 1, so here every start is counted. */
async function printRangeRecords(range: Range, flags: Flags): Promise<void> {
  const printer = printerFor('delay', flags);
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
  await printer.finish(rows);
}

async function printDeviceTable(below: bigint, flags: Flags): Promise<void> {
  const printer = printerFor(flags.kind ?? 'delay', flags);
  const [count] = RECORDS[printer.kind].provedBy;
  const source = findsFromDevice(count, below, flags, printer);
  await printTable(printer, { search: { count, start: 1n }, below, source, restsOn: COUNTED_HERE }).catch((error) =>
    blameDevice(error, count, flags),
  );
}

/** Without a range, the table goes as far as the campaign is confirmed. */
async function printCampaignTable(name: string, range: Range | undefined, flags: Flags): Promise<void> {
  if (!flags.server) throw new InputError('--campaign needs --server URL.');
  if (range && range.start > 1n) throw new InputError("A campaign's records can be listed only from 1.");
  const client = new Client(flags.server);
  const search = await campaignSearch(client, name);
  const kind = chooseRecordKind(flags.kind, search, `The campaign ${quoted(name)}`);
  if (range && endOf(range) <= search.start)
    throw new InputError(`The campaign's ${kind} table begins at ${search.start}, and says nothing of smaller starts.`);
  const found = await findsFromServer(client, name);
  const { restsOn } = found;
  const below = range ? endOf(range) : found.below;
  console.error(
    `The campaign is confirmed below ${found.below}, with ${plural(found.finds.length, 'find')}. ${restsOn}`,
  );
  const source: FindSource = async (onFinds) => onFinds(found);
  await printTable(printerFor(kind, flags), { search, below: lesser(below, found.below), source, restsOn });
  if (range ? found.below < below : found.isCutShort) throw provedOnly(kind, found.below, found.whyNoFurther);
}

async function records(
  from: string | undefined,
  to: string | undefined,
  flags: Flags,
  command: Command,
): Promise<void> {
  if (from !== undefined && to === undefined) throw new InputError(`Give both ends, as in: ${USAGE}`);
  const range =
    from === undefined || to === undefined
      ? undefined
      : recordRange(parseNumber(from), parseNumber(to), flags.kind ?? 'delay');
  if (flags.out !== undefined && !flags.json && !flags.format) throw new InputError('--out needs --format or --json.');
  if (flags.format === 'xlsx' && flags.out === undefined && process.stdout.isTTY) {
    throw new InputError('A workbook is no text for a terminal: add --out records.xlsx.');
  }
  if (flags.campaign !== undefined) return printCampaignTable(flags.campaign, range, flags);
  // A volunteer may have COLLATZ_SERVER set for the worker, and that must not change this command.
  if (command.getOptionValueSource('server') === 'cli') throw new InputError('--server needs --campaign NAME.');
  if (flags.from) {
    if (range && range.start > 1n) throw new InputError("The folders' records can be listed only from 1.");
    const table = { paths: flags.from, dataDirectory: flags.data, kind: flags.kind, to: range && endOf(range) };
    return printFolderTable(table, (kind) => printerFor(kind, flags));
  }
  if (!range) throw new InputError(`Give a range, --from DIR, or --server and --campaign, as in: ${USAGE}`);
  return range.start > 1n ? printRangeRecords(range, flags) : printDeviceTable(endOf(range), flags);
}

export function define(command: Command): void {
  const meanings = RECORD_KINDS.map((kind) => `\n  ${kind.padEnd(14)}${RECORDS[kind].meaning}`).join('');
  command
    .description('Lists the records of a range. From 1 it sieves, and goes on from what --data has of an earlier run.')
    .argument('[from]', 'the first number')
    .argument('[to]', 'the end, which is not included')
    .addOption(new Option('--kind <kind>', "the table (default: delay, or a campaign's first)").choices(RECORD_KINDS))
    .addHelpText('after', `\nA record of each kind is a start that:${meanings}`)
    .addOption(
      new Option('--format <format>', 'CSV for programs, a workbook for spreadsheets, or an OEIS b-file')
        .choices(FILE_FORMATS)
        .conflicts('json'),
    )
    .option('--out <file>', 'write the table to this file, once it is whole')
    .addOption(
      new Option('--from <dir...>', 'work the table out from these result folders, and sieve nothing').conflicts(
        'campaign',
      ),
    )
    .addOption(serverOption())
    .option('--campaign <name>', "work the table out here from this campaign's finds, and sieve nothing");
  addEngineFlags(command).action(records);
}
