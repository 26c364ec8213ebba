import { pipeline } from 'node:stream/promises';
import { type Command, Option } from 'commander';
import { stringify } from 'csv-stringify';
import { Client } from '../../client/client.js';
import { printable } from '../../core/printable.js';
import { MAX_PAGE_SIZE, pageOf } from '../../core/protocol/paging.js';
import { type UnitReply, unitReply } from '../../core/protocol/results.js';

const COLUMNS = [
  ...['start', 'count', 'max_steps', 'max_start', 'total_steps'],
  ...['unit', 'quorum', 'audit', 'validated_at', 'devices', 'versions'],
];

const listed = (names: string[]): string => [...new Set(names.map(printable))].join('; ');

function rowOf({ id, start, count, tally, quorum, audit, validatedAt, setups }: UnitReply): unknown[] {
  const devices = listed(setups.map(({ device }) => `${device.vendor} ${device.name} (${device.driver})`));
  const versions = listed(setups.map((setup) => setup.appVersion));
  return [
    start,
    count,
    tally?.maxSteps,
    tally?.maxStart,
    tally?.totalSteps,
    id,
    quorum,
    audit,
    validatedAt,
    devices,
    versions,
  ];
}

async function* validatedRows(client: Client, campaign: string): AsyncGenerator<unknown[]> {
  const path = `/v1/campaigns/${encodeURIComponent(campaign)}/units`;
  let after: string | undefined;
  do {
    const query = { state: 'validated', limit: MAX_PAGE_SIZE, after };
    const page = await client.request('GET', path, pageOf(unitReply), { query });
    yield* page.rows.map(rowOf);
    after = page.next ?? undefined;
  } while (after !== undefined);
}

export function define(command: Command): void {
  command
    .description('Writes the validated units of a campaign to standard output, as CSV that "collatz verify" reads.')
    .argument('<campaign>', "the campaign's name")
    .addOption(new Option('--server <url>', "the server's address").env('COLLATZ_SERVER').makeOptionMandatory())
    .action(async (campaign: string, options: { server: string }) => {
      // Hosts name their own devices, and a spreadsheet must not run such a name.
      const csv = stringify({ header: true, columns: COLUMNS, escape_formulas: true });
      await pipeline(validatedRows(new Client(options.server), campaign), csv, process.stdout, { end: false });
    });
}
