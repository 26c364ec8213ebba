// What a device is expected to do in a second. It sizes the buffer here, and tasks and deadlines on the server.

import { measureSpeed } from '../../engine/calibrate/measure-speed.js';
import type { Engine } from '../../engine/engine.js';

export interface Speeds {
  usual: number;
  direct: number;
}

/** A shorter task is mostly set-up, so it can show only that a device is faster than was thought. */
const TELLING_SECONDS = 5;
/** A machine that slept through a task must not then think itself a thousand times slower. */
const GREATEST_FALL = 2;

/** The merged path shows its speed only on a long range. A guess that is far too low would get a host no task at all. */
const MERGED_SECONDS = 2.5;
const DIRECT_SECONDS = 0.3;

/** Real tasks then revise them. */
export async function measureSpeeds(engine: Engine, hasMergedPath: boolean): Promise<Speeds> {
  const direct = await measureSpeed(engine, 'direct', DIRECT_SECONDS);
  const merged = hasMergedPath ? await measureSpeed(engine, undefined, MERGED_SECONDS) : 0;
  return { usual: Math.max(direct, merged), direct };
}

/** The speeds after a task, or a check, of `numbers` took `seconds`. */
export function revised(speeds: Speeds, check: boolean, numbers: number, seconds: number): Speeds {
  const which = check ? 'direct' : 'usual';
  const least = seconds < TELLING_SECONDS ? speeds[which] : speeds[which] / GREATEST_FALL;
  return { ...speeds, [which]: Math.max(numbers / seconds, least) };
}

export const differMuch = (a: Speeds, b: Speeds): boolean =>
  [a.usual / b.usual, a.direct / b.direct].some((ratio) => ratio > 1.5 || ratio < 1 / 1.5);
