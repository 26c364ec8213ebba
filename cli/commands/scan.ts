import { type Command, InvalidArgumentError } from 'commander';
import { InputError } from '../../core/failure.js';
import { parseNumber } from '../../core/numbers.js';
import { plural } from '../../core/plural.js';
import { printable } from '../../core/printable.js';
import { checkedRange, type Range } from '../../core/range.js';
import type { Kind, TallyOfKind } from '../../core/tally/kinds.js';
import { type KindSwitches, SWITCHED_KINDS } from '../../core/tally/per-kind.js';
import { countRange } from '../../engine/count.js';
import { FAST_PATHS, type Path } from '../../engine/engine.js';
import { describeTally } from '../describe-tally.js';
import { addEngineFlags, type EngineFlags, pathOption, withEngine } from '../engine-flags.js';
import { addKindFlags, chosenKind } from '../kinds.js';
import { MOST_SHARDS } from '../results/limits.js';
import { rangeOfShard, type ScanPlan, type Shard, WHOLE_RANGE } from '../results/shards.js';
import { type FolderFlags, scanIntoFolder } from '../scan/into-folder.js';
import { describeRun, reportOfRun, runFields, type ScanRunReport } from '../scan/report.js';
import { printJson } from '../terminal/output.js';
import { showProgress } from '../terminal/progress.js';
import { print } from '../terminal/stdout.js';

interface Flags extends EngineFlags, KindSwitches {
  out?: string;
  shard?: Shard;
  credit?: string;
}

function requirePathOf(kind: Kind, path: Path | undefined): void {
  if (!path || path === 'direct' || path === FAST_PATHS[kind]) return;
  const flags = SWITCHED_KINDS.filter((other) => FAST_PATHS[other] === path).map((other) => `--${other}`);
  if (flags.length > 0) throw new InputError(`--path ${path} needs ${flags.join(' or ')}.`);
  throw new InputError(`A ${kind} count has the paths ${FAST_PATHS[kind]} and direct.`);
}

function shardIn(text: string): Shard {
  const [index, of] = (/^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(text) ?? []).slice(1).map(Number);
  if (index !== undefined && of !== undefined && index < of && of <= MOST_SHARDS) return { index, of };
  throw new InvalidArgumentError(`Expected I/N, such as 0/8, with I from 0 to N - 1, and N up to ${MOST_SHARDS}.`);
}

function printScan(range: Range, counted: TallyOfKind, run: ScanRunReport | undefined): void {
  print(`Range:       ${plural(range.count, 'number')} from ${range.start}`);
  print([...describeTally(counted), ...(run ? describeRun(run) : [])].join('\n'));
}

async function scanOnce(range: Range, kind: Kind, flags: Flags): Promise<void> {
  const called = performance.now();
  await withEngine(flags, async (engine) => {
    await engine.prepare({ kind, path: flags.path }, range.count);
    const began = performance.now();
    const progress = showProgress('Counting', range.count);
    const tally = await countRange(engine, range, { kind, path: flags.path, onProgress: progress.update }).finally(
      progress.stop,
    );
    const run = await reportOfRun([engine], new Map([[engine.device, range.count]]), { called, began });
    if (flags.json) printJson({ ...tally, ...range, ...runFields(run) });
    else printScan(range, { kind, tally }, run);
  });
}

async function scanToKeep(plan: ScanPlan, flags: FolderFlags): Promise<void> {
  const range = rangeOfShard(plan);
  const { tally, citation, run } = await scanIntoFolder(plan, flags);
  if (flags.json) return printJson({ ...tally, ...range, ...runFields(run), shard: plan.shard, citation });
  printScan(range, { kind: plan.kind, tally }, run);
  print(`${run ? 'Wrote' : 'An earlier run has finished'} the result folder ${flags.out}. To cite it:`);
  print(printable(citation));
}

async function scan(startText: string, countText: string, flags: Flags): Promise<void> {
  const range = checkedRange(parseNumber(startText), parseNumber(countText));
  const kind = chosenKind(flags);
  requirePathOf(kind, flags.path);
  const { out, shard, credit } = flags;
  if (out === '') throw new InputError('--out is empty: name a folder.');
  if (out !== undefined) return scanToKeep({ kind, ...range, shard: shard ?? WHOLE_RANGE }, { ...flags, out });
  if (shard || credit !== undefined) throw new InputError(`--${shard ? 'shard' : 'credit'} needs --out DIR.`);
  return scanOnce(range, kind, flags);
}

export function define(command: Command): void {
  command
    .description('Counts the steps of every number in a range: the most, the start that has them, and the total.')
    .argument('<start>', 'the first number, such as 1 or "2**71"')
    .argument('<count>', 'how many numbers, such as 1e9 or "2**40"')
    .addOption(pathOption());
  addKindFlags(command, (kind) => `a ${kind} count`)
    .option('--out <dir>', 'count into this result folder, on all the selected devices, and resume there')
    .option('--shard <I/N>', 'count only part I of N, with I from 0', shardIn)
    .option('--credit <names>', "whom the folder's citation names");
  addEngineFlags(command).action(scan);
}
