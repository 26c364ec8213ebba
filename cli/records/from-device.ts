// The finds for `collatz records 1 TO`: from the data directory as far as it has them, and then from a device.
import type { FindSource } from '../../core/records/table.js';
import { SieveCheckpoint } from '../../engine/records/sieve-checkpoint.js';
import { type EngineFlags, withEngine } from '../engine-flags.js';
import type { RecordPrinter } from './printer.js';

export const findsFromDevice =
  (below: bigint, flags: EngineFlags, printer: RecordPrinter): FindSource =>
  async (onFinds, signal) => {
    const checkpoint = new SieveCheckpoint(flags.data);
    const [total, doneBefore] = [below - 1n, checkpoint.doneBelow(below)];
    if (doneBefore > 0n) {
      const share = doneBefore === total ? 'all' : doneBefore;
      console.error(`An earlier run has sieved ${share} of these numbers: see ${checkpoint.path}.`);
    }
    onFinds(checkpoint.found);
    if (doneBefore === total) return;
    const onUnsaved = (error: Error): void => console.error(`This run cannot be resumed: ${error.message}`);
    await withEngine(flags, (engine) =>
      printer.withProgress('Sieving', total, doneBefore, (onProgress) =>
        checkpoint.sieve(engine, below, { onFinds, onProgress, onUnsaved, signal }),
      ),
    );
  };
