import type { Command } from 'commander';
import { InputError } from '../../core/failure.js';
import { parseNumber } from '../../core/numbers.js';
import { checkedRange } from '../../core/range.js';
import { findRecords, type StepRecord } from '../../engine/step-records.js';
import { addEngineFlags, type EngineFlags, withEngine } from '../engine-flags.js';
import { printJson } from '../terminal/output.js';
import { showProgress } from '../terminal/progress.js';

async function records(fromText: string, toText: string, flags: EngineFlags): Promise<void> {
  const [from, to] = [parseNumber(fromText), parseNumber(toText)];
  if (to <= from)
    throw new InputError(
      `The range from ${from} to ${to} is empty: its end is not included, and must lie above its start.`,
    );
  const range = checkedRange(from, to - from);
  await withEngine(flags, async (engine) => {
    const progress = showProgress('Searching', range.count);
    const found: StepRecord[] = [];
    try {
      for await (const record of findRecords(engine, range, progress.update)) {
        found.push(record);
        if (!flags.json) progress.print(`${record.start} ${record.steps}`);
      }
    } finally {
      progress.stop();
    }
    if (flags.json) printJson(found);
  });
}

export function define(command: Command): void {
  command
    .description('Lists each start that has more steps than all before it in the range, and its steps.')
    .argument('<from>', 'the first number')
    .argument('<to>', 'the end, which is not included');
  addEngineFlags(command).action(records);
}
