// What a device is expected to do in a second. It sizes the buffer here, and tasks and deadlines on the server.

import type { HostRequest } from '../../core/protocol/work.js';
import { measureSpeed } from '../../engine/calibrate/measure-speed.js';
import type { Engine } from '../../engine/engine.js';
import { type Assignment, kindIn, TASK_KINDS, type TaskKind } from '../tasks/task.js';

/** Numbers a second, for one kind of task. A check takes the direct path, and any other task the fastest. */
export interface KindSpeeds {
  usual: number;
  direct: number;
}

export type Speeds = Record<TaskKind, KindSpeeds>;

/** A shorter task is mostly set-up, so it can show only that a device is faster than was thought. */
const TELLING_SECONDS = 5;
/** A machine that slept through a task must not then think itself a thousand times slower. */
const GREATEST_FALL = 2;

/** The merged path shows its speed only on a long range. A guess that is far too low would get a host no task at all. */
const MERGED_SECONDS = 2.5;
const DIRECT_SECONDS = 0.3;

/** Real tasks then revise them. */
export async function measureSpeeds(engine: Engine): Promise<Speeds> {
  const direct = await measureSpeed(engine, { path: 'direct' }, DIRECT_SECONDS);
  const merged = engine.paths.full.includes('merged') ? await measureSpeed(engine, {}, MERGED_SECONDS) : 0;
  return { full: { usual: Math.max(direct, merged), direct } };
}

/** The speeds as a host's registration gives them. */
export const registeredSpeeds = ({ full }: Speeds) =>
  ({ numbersPerSecond: full.usual, directNumbersPerSecond: full.direct }) satisfies Partial<HostRequest>;

export const speedFor = (speeds: Speeds, assignment: Assignment): number =>
  speeds[kindIn(assignment)][assignment.check ? 'direct' : 'usual'];

/** The speeds after a task, or a check, of `numbers` took `seconds`. */
export function revised(speeds: KindSpeeds, check: boolean, numbers: number, seconds: number): KindSpeeds {
  const which = check ? 'direct' : 'usual';
  const least = seconds < TELLING_SECONDS ? speeds[which] : speeds[which] / GREATEST_FALL;
  return { ...speeds, [which]: Math.max(numbers / seconds, least) };
}

export const differMuch = (a: Speeds, b: Speeds): boolean =>
  TASK_KINDS.flatMap((kind) => [a[kind].usual / b[kind].usual, a[kind].direct / b[kind].direct]).some(
    (ratio) => ratio > 1.5 || ratio < 1 / 1.5,
  );
