// How fast a host says that it is, for each kind of task.
import type { Kind } from '../../core/tally/kinds.js';
import type { AskingHost } from './lease-state.js';

/** How much slower a check is taken to be on a host that has not measured it. */
const CHECK_SLOWDOWN: Record<Kind, number> = { full: 50, sieved: 200 };

/** In numbers a second. It is 0 for a kind that the host cannot count. */
export function speedOf(host: AskingHost, kind: Kind, isCheck = false): number {
  const [usual, direct] = {
    full: [host.numbersPerSecond, host.directNumbersPerSecond],
    sieved: [host.sievedNumbersPerSecond, host.sievedDirectNumbersPerSecond],
  }[kind];
  if (!usual) return 0;
  return isCheck ? (direct ?? usual / CHECK_SLOWDOWN[kind]) : usual;
}

export const canCount = (host: AskingHost, { kind }: { kind: Kind }): boolean => speedOf(host, kind) > 0;
