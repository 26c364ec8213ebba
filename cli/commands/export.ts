import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { Client } from '../../client/client.js';
import { readKind, validatedUnits } from '../../client/validated.js';
import { MANIFEST_FILE } from '../export/files.js';
import { exportToFolder } from '../export/folder.js';
import { unitsCsv, unitsJson } from '../export/tables.js';
import { jsonOption, serverOption } from '../options.js';
import { printJson } from '../terminal/output.js';

interface Flags {
  server: string;
  out?: string;
  json?: boolean;
}

async function exportCampaign(campaign: string, { server, out, json }: Flags): Promise<void> {
  const client = new Client(server);
  if (out === undefined) {
    const kind = await readKind(client, campaign);
    const units = validatedUnits(client, campaign, kind);
    return pipeline(json ? unitsJson(campaign, kind, units) : unitsCsv(kind, units), process.stdout, { end: false });
  }
  const manifest = await exportToFolder(client, campaign, out);
  if (json) return printJson(manifest);
  console.log(`Wrote ${Object.keys(manifest.sha256).join(', ')} and ${MANIFEST_FILE} in ${out}. To cite them:`);
  console.log(manifest.citation);
}

export function define(command: Command): void {
  command
    .description('Writes the validated units of a campaign to standard output, as CSV that "collatz verify" reads.')
    .argument('<campaign>', "the campaign's name")
    .addOption(serverOption().makeOptionMandatory())
    .option('--out <dir>', 'write the units, the finds and a manifest to this folder')
    .addOption(jsonOption())
    .action(exportCampaign);
}
