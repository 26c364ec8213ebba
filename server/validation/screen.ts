// What can be said of a result alone, on arrival.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { segmentOf } from '../../core/range.js';
import { kindOf } from '../../core/tally/kinds.js';
import type { UnitLayout } from '../units/layout.js';
import type { TaskFault } from '../units/unit.js';
import type { Votes } from '../units/votes.js';

/** Why these values cannot be true, if that shows without a replica. */
export const screen = (unit: UnitLayout, votes: Votes): TaskFault | undefined =>
  kindOf(unit.kind).screen(
    [...votes].map(([segment, tally]) => ({ segment, range: segmentOf(unit, unit.segmentSize, segment), tally })),
  );

let lastThread: Promise<unknown> = Promise.resolve();

/** `screen`, for a result that would hold up the event loop. One thread runs at a time. */
export function screenOnThread(unit: UnitLayout, votes: Votes): Promise<TaskFault | undefined> {
  const screening = lastThread.then(async () => {
    const thread = new Worker(new URL('screen-thread.js', import.meta.url), { workerData: { unit, votes } });
    const [fault] = await once(thread, 'message');
    return fault as TaskFault | undefined;
  });
  lastThread = screening.catch(() => {});
  return screening;
}
