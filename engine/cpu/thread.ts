// A worker thread of the CPU engine: ranges in, pieces out.
import { parentPort, workerData } from 'node:worker_threads';
import type { Range } from '../../core/range.js';
import type { Piece } from '../../core/tally/pieces.js';
import { type PackedError, packError } from '../packed-error.js';
import { type CpuTables, countRange } from './count.js';

export type ThreadReply = { pieces: Piece[]; left: number } | { error: PackedError };

function answer(ranges: Range[]): ThreadReply {
  try {
    const counted = ranges.map((range) => ({ range, ...countRange(range, workerData as CpuTables) }));
    return {
      pieces: counted.map(({ range, tally }) => ({ ...range, tally })),
      left: counted.reduce((sum, { left }) => sum + left, 0),
    };
  } catch (error) {
    return { error: packError(error) };
  }
}

parentPort?.on('message', (ranges: Range[]) => parentPort?.postMessage(answer(ranges)));
