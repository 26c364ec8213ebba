// The sieved count from 1 that `records` runs, kept in the data directory. It serves every later run, of any kind.
import { join } from 'node:path';
import { z } from 'zod';
import { jsonText } from '../../core/json.js';
import { bigInput } from '../../core/number-schemas.js';
import { endOf, gapsIn, type Range } from '../../core/range.js';
import type { FindsBelow } from '../../core/records/table.js';
import { joinPieces, type Piece } from '../../core/tally/pieces.js';
import { type SievedTally, sievedCount } from '../../core/tally/sieved.js';
import { selfTest } from '../calibrate/known-answers.js';
import { readChecksummed, writeChecksummed } from '../checksummed-file.js';
import type { Engine } from '../engine.js';

const SAVE_MS = 10_000;

const checkpointFile = z.object({
  format: z.literal(1),
  pieces: z.array(z.object({ start: bigInput, count: bigInput, tally: sievedCount.input })),
});

export interface SieveOptions {
  onFinds: (found: FindsBelow) => void;
  /** Called with how many of the starts asked for are done, in this run or an earlier one. */
  onProgress?: (done: bigint) => void;
  /** Called the first time that the file cannot be written. The count goes on. */
  onUnsaved?: (error: Error) => void;
  signal: AbortSignal;
}

export class SieveCheckpoint {
  readonly path: string | undefined;
  #pieces: Piece<SievedTally>[];
  #hasFailedToSave = false;

  /** It starts empty if the file is missing or damaged. Without a directory nothing is kept. */
  constructor(dataDirectory: string | undefined) {
    this.path = dataDirectory && join(dataDirectory, 'records', 'sieved.bin');
    const content = this.path && readChecksummed(this.path);
    this.#pieces = (content && checkpointFile.safeParse(JSON.parse(content.toString())).data?.pieces) || [];
  }

  get found(): FindsBelow {
    const [first] = this.#pieces;
    return first?.start === 1n ? { below: endOf(first), finds: first.tally.finds } : { below: 1n, finds: [] };
  }

  /** How many starts below `below` are counted. */
  doneBelow(below: bigint): bigint {
    return this.#leftBelow(below).reduce((done, { count }) => done - count, below - 1n);
  }

  #leftBelow(below: bigint): Range[] {
    return gapsIn({ start: 1n, count: below - 1n }, this.#pieces);
  }

  /** Counts all that is left below `below` in one scan, so that the device never waits. */
  async sieve(engine: Engine, below: bigint, { onFinds, onProgress, onUnsaved, signal }: SieveOptions): Promise<void> {
    // Nothing later would show a find that a faulty device leaves out, and what is counted here is kept.
    await selfTest(engine, 'sieved', signal);
    let savedAt = performance.now();
    try {
      for await (const finished of engine.scan(this.#leftBelow(below), { kind: 'sieved', signal })) {
        // The new pieces are joined first, since each joining copies all the finds.
        this.#pieces = joinPieces(sievedCount, [...this.#pieces, ...joinPieces(sievedCount, finished)]);
        onProgress?.(this.doneBelow(below));
        onFinds(this.found);
        if (performance.now() - savedAt < SAVE_MS) continue;
        this.#save(onUnsaved);
        savedAt = performance.now();
      }
    } finally {
      this.#save(onUnsaved);
    }
  }

  #save(onUnsaved: SieveOptions['onUnsaved']): void {
    try {
      if (this.path) writeChecksummed(this.path, Buffer.from(jsonText({ format: 1, pieces: this.#pieces })));
    } catch (error) {
      if (!this.#hasFailedToSave) onUnsaved?.(error as Error);
      this.#hasFailedToSave = true;
    }
  }
}
