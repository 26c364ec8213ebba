import { type Command, Option } from 'commander';
import { weakestCheckText } from '../../core/how-checked.js';
import { RECORD_KINDS, type RecordKind } from '../../core/records/kinds.js';
import { addEngineFlags, type EngineFlags, pathOption, withEngine } from '../engine-flags.js';
import { verifyLists } from '../record-list/against-folders.js';
import { describeListVerdict, isListRight, type ListVerdict } from '../record-list/verdict.js';
import { TALLY_LAYOUTS } from '../results/tally-rows.js';
import { printJson } from '../terminal/output.js';
import { shellWord } from '../terminal/shell-word.js';
import { print } from '../terminal/stdout.js';
import { openClaims } from '../verify/claims.js';
import { recountRows } from '../verify/recount.js';
import { newSeed } from '../verify/sample.js';
import { type Survey, surveyClaims } from '../verify/survey.js';
import { furtherTables, type TableVerdict, verifyTables } from '../verify/tables.js';
import { describeVerdict } from '../verify/verdict.js';
import { wholeNumber } from '../whole-number.js';

interface Flags extends EngineFlags {
  sample?: number;
  seed?: string;
  kind?: RecordKind;
}

/** Those of the sample are printed when they have been counted, which tells more. */
function printScreened({ wrong, toCount }: Survey): void {
  const drawn = new Map(toCount.map(({ source, only }) => [source.path, only]));
  for (const { path, row, message } of wrong.kept) if (!drawn.get(path)?.has(row)) print(message);
}

function reportLists(lists: readonly ListVerdict[], { json }: Flags): void {
  if (!lists.every(isListRight)) process.exitCode = 1;
  if (!json) for (const line of lists.flatMap(describeListVerdict)) print(line);
}

async function verify(paths: string[], flags: Flags): Promise<void> {
  const claims = await openClaims(paths, flags.kind);
  if (claims.files.length + claims.folders.length === 0) {
    const lists = await verifyLists(claims.lists, []);
    reportLists(lists, flags);
    return flags.json ? printJson({ lists }) : undefined;
  }
  const sample = flags.sample === undefined ? undefined : { size: flags.sample, seed: flags.seed ?? newSeed() };
  const survey = await surveyClaims(claims, { dataDirectory: flags.data, sample });
  if (sample && flags.seed === undefined) console.error(`The sample is that of --seed ${shellWord(sample.seed)}.`);
  if (!flags.json) printScreened(survey);
  const lists = await verifyLists(claims.lists, survey.evidence);
  await withEngine(flags, (engine) => recountRows(survey, engine, { path: flags.path, quiet: flags.json }));
  const { rows, numbers, wrong, coverage } = survey;
  const tables: TableVerdict[] = [];
  const isAllRight = (): boolean => wrong.count === 0 && tables.every(({ fault }) => fault === null);
  for (const evidence of survey.evidence) tables.push(...(await verifyTables(evidence)));
  for (const evidence of survey.evidence) if (isAllRight()) tables.push(...(await furtherTables(evidence, tables)));
  if (!isAllRight()) process.exitCode = 1;
  const seed = sample?.seed ?? null;
  if (!flags.json) print(describeVerdict(survey, tables, seed).join('\n'));
  reportLists(lists, flags);
  if (!flags.json) return;
  const recountedShare = Number(survey.numbersToCount) / Number(numbers);
  const levels = survey.evidence.flatMap(({ folders }) => folders.flatMap(({ stated }) => stated.checked));
  const howChecked = weakestCheckText(levels) ?? null;
  printJson({
    ...{ rows, checked: survey.rowsToCount, numbers, recounted: survey.numbersToCount, recountedShare, seed },
    ...{ wrongRows: wrong.count, wrong: wrong.kept, coverage, tables, lists, howChecked },
  });
}

export function define(command: Command): void {
  command
    .description('Counts the rows of results again, works their tables out again, and fails if anything differs.')
    .argument(
      '<path...>',
      `result folders, lists of records, or CSV files with the columns ${TALLY_LAYOUTS[0]?.join(', ')}`,
    )
    .option('--sample <n>', 'count only this many rows again, drawn at random', wholeNumber(1, Number.MAX_SAFE_INTEGER))
    .option('--seed <text>', 'what the sample is drawn from (default: a new one, which is printed)')
    .addOption(
      new Option('--kind <kind>', 'of a list of records (default: what it says, or fits)').choices(RECORD_KINDS),
    )
    .addOption(pathOption());
  addEngineFlags(command).action(verify);
}
