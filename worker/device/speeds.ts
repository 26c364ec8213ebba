// What a device is expected to do in a second. It sizes the buffer here, and tasks and deadlines on the server.

import type { HostRequest } from '../../core/protocol/work.js';
import { KINDS, type Kind } from '../../core/tally/kinds.js';
import { measureSpeed } from '../../engine/calibrate/measure-speed.js';
import type { Engine } from '../../engine/engine.js';
import { type Assignment, kindIn } from '../tasks/task.js';

/** Numbers a second, for one kind of task. A check takes the direct path, and any other task the fastest. */
export interface KindSpeeds {
  usual: number;
  direct: number;
}

export interface Speeds {
  full: KindSpeeds;
  /** Without it the device takes no sieved task. */
  sieved?: KindSpeeds;
}

/** A shorter task is mostly set-up, so it can show only that a device is faster than was thought. */
const TELLING_SECONDS = 5;
/** A machine that slept through a task must not then think itself a thousand times slower. */
const GREATEST_FALL = 2;

/** A fast path shows its speed only on a long range. A guess that is far too low would get a host no task at all. */
const MEASURING_SECONDS: Record<Kind, KindSpeeds> = {
  full: { usual: 2.5, direct: 0.3 },
  sieved: { usual: 0.8, direct: 0.15 },
};

async function measureKind(engine: Engine, kind: Kind): Promise<KindSpeeds> {
  const seconds = MEASURING_SECONDS[kind];
  const direct = await measureSpeed(engine, { kind, path: 'direct' }, seconds.direct);
  const fast = engine.paths[kind][0] === 'direct' ? 0 : await measureSpeed(engine, { kind }, seconds.usual);
  return { usual: Math.max(direct, fast), direct };
}

/** Real tasks then revise them. */
export const measureSpeeds = async (engine: Engine, takesSieved: boolean): Promise<Speeds> => ({
  full: await measureKind(engine, 'full'),
  sieved: takesSieved ? await measureKind(engine, 'sieved') : undefined,
});

/** The speeds as a host's registration gives them. */
export const registeredSpeeds = ({ full, sieved }: Speeds) =>
  ({
    numbersPerSecond: full.usual,
    directNumbersPerSecond: full.direct,
    sievedNumbersPerSecond: sieved?.usual,
    sievedDirectNumbersPerSecond: sieved?.direct,
  }) satisfies Partial<HostRequest>;

/** A sieved task that is still held when the sieve has failed is about to be cancelled, so any speed will do for it. */
export const speedFor = (speeds: Speeds, assignment: Assignment): number =>
  (speeds[kindIn(assignment)] ?? speeds.full)[assignment.check ? 'direct' : 'usual'];

/** The speeds after a task, or a check, of `numbers` took `seconds`. */
export function revised(speeds: KindSpeeds, check: boolean, numbers: number, seconds: number): KindSpeeds {
  const which = check ? 'direct' : 'usual';
  const least = seconds < TELLING_SECONDS ? speeds[which] : speeds[which] / GREATEST_FALL;
  return { ...speeds, [which]: Math.max(numbers / seconds, least) };
}

const WAYS = ['usual', 'direct'] as const;

export const differMuch = (a: Speeds, b: Speeds): boolean =>
  KINDS.flatMap((kind) => WAYS.map((way) => (a[kind]?.[way] ?? 1) / (b[kind]?.[way] ?? 1))).some(
    (ratio) => ratio > 1.5 || ratio < 1 / 1.5,
  );
