import type { ChangeSignal } from './change-signal.js';
import type { Clock } from './clock.js';
import type { Intervals } from './intervals.js';
import type { Log } from './log.js';

/** What the parts that work for one device share. */
export interface DeviceContext {
  clock: Clock;
  intervals: Intervals;
  /** Names the device in each entry. */
  log: Log;
  changes: ChangeSignal;
}
