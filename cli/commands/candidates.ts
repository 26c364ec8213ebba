import type { Command } from 'commander';
import { Failure, InputError } from '../../core/failure.js';
import { lesser, parseNumber, START_LIMIT } from '../../core/numbers.js';
import { findCandidates, type RecordCandidate } from '../../records/candidates.js';
import { basisOf, reachForTables } from '../evidence/basis.js';
import { readEvidence } from '../evidence/evidence.js';
import { tableWithProgress } from '../evidence/table.js';
import { dataOption, jsonOption } from '../options.js';
import { requireProvable } from '../records/print-table.js';
import { printJson } from '../terminal/output.js';
import { print } from '../terminal/stdout.js';
import { wholeNumber } from '../whole-number.js';

const [USUAL_EFFORT, MOST_EFFORT] = [50, 10_000];

interface Flags {
  from: string[];
  below: string;
  effort: number;
  data: string;
  json?: boolean;
}

async function candidates({ from, effort, data, json, ...flags }: Flags): Promise<void> {
  const below = parseNumber(flags.below);
  if (below < 1n || below > START_LIMIT) throw new InputError('--below must be from 1 to 2^128.');
  const evidence = await readEvidence(from, data);
  const { search, found, whatToCount } = basisOf(evidence, reachForTables(evidence, 1n));
  requireProvable('delay', search.count, 'What the folders hold');
  if (found.below === 1n) throw new Failure(`The folders prove no delay table to beat. ${whatToCount ?? ''}`.trim());
  if (whatToCount) console.error(whatToCount);
  const table = await tableWithProgress('delay', search, { ...found, below: lesser(below, found.below) });
  if (table.provedBelow === below) {
    console.error(`The folders prove the delay table below ${found.below}, so no candidate lies below ${below}.`);
    return json ? printJson([]) : undefined;
  }
  console.error(
    `The delay table ends below ${table.provedBelow}, at ${table.rows.at(-1)?.steps} steps. The candidates have more. ` +
      'They are not proved to be records: a smaller start may have as many steps.',
  );
  let printed = 0;
  function printNew(all: readonly RecordCandidate[]): void {
    if (!json) for (const { start, steps } of all.slice(printed)) print(`${start} ${steps}`);
    printed = all.length;
  }
  const all = await findCandidates(table, evidence.finds, below, {
    effort,
    onSearched(sofar, searchedBelow) {
      printNew(sofar);
      if (searchedBelow < below) console.error(`Searched below ${searchedBelow}, of ${below}`);
    },
  });
  return json ? printJson(all) : printNew(all);
}

export function define(command: Command): void {
  command
    .description('Lists starts above a sieved count that beat its delay table. They are not proved to be records.')
    .requiredOption('--from <dir...>', 'the result folders of a sieved count from 1')
    .requiredOption('--below <n>', 'the end, which is not included, such as "2**64"')
    .option(
      '--effort <n>',
      'twice as much takes twice as long, and may find better ones',
      wholeNumber(1, MOST_EFFORT),
      USUAL_EFFORT,
    )
    .addOption(dataOption())
    .addOption(jsonOption())
    .action(candidates);
}
