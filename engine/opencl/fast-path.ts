import type { Range } from '../../core/range.js';
import type { Backlog } from '../schedule/backlog.js';
import type { JobSource } from './pipeline.js';

export interface FastRun {
  /** Gets what the path cannot take, or has to give back, for the direct path. */
  direct: Backlog;
  /** Whether it is to take all that it can, also where the direct path would be faster. */
  always: boolean;
  /** How long a job may take. */
  jobMs: number;
}

/** The merged path, or the sieve. */
export interface FastPath<T> {
  source(ranges: readonly Range[], run: FastRun): JobSource<T>;
  /** Frees the large buffers, so that the other can have the memory. It takes them again when it needs them. */
  release(): void;
  close(): void;
}
