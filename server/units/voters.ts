// Who counts as one voter. A user does; each host of a trusted user does; and so do a host's checks.

export interface Voter {
  userId: string;
  hostId: string;
  trusted: boolean;
  isCheck: boolean;
}

/** A user's trust can change between two tasks, and that must not give it a second vote. */
export function sameVoter(a: Voter, b: Voter): boolean {
  if (a.isCheck !== b.isCheck) return false;
  return a.trusted && b.trusted ? a.hostId === b.hostId : a.userId === b.userId;
}

export function oneOfEachVoter<V extends Voter>(voters: readonly V[]): V[] {
  const firsts: V[] = [];
  for (const voter of voters) if (!firsts.some((first) => sameVoter(first, voter))) firsts.push(voter);
  return firsts;
}

/**
 * Marks let SQL apply `sameVoter` without reading tasks. A voter leaves `marksOf` in a unit's `barred` column, and a
 * lease passes over each unit that bears one of its `barringMarks`. For user 7 and host 3 they are `u7` (the user,
 * while untrusted), `h3` with `t7` (the host, while its user is trusted), and `c3` (that host's checks).
 */
export function marksOf({ userId, hostId, trusted, isCheck }: Voter): string[] {
  if (isCheck) return [`c${hostId}`];
  return trusted ? [`h${hostId}`, `t${userId}`] : [`u${userId}`];
}

export function barringMarks({ userId, hostId, trusted, isCheck }: Voter): string[] {
  if (isCheck) return [`c${hostId}`];
  return [trusted ? `h${hostId}` : `t${userId}`, `u${userId}`];
}

/** Left by a host that failed on the unit. */
export const failureMark = (hostId: string): string => `f${hostId}`;

/** Bars all untrusted hosts while at least this many trusted ones are working. */
export const reservedMark = (guards: number): string => `r${guards}`;

export const bearsReservedMark = (barred: string | null): boolean => barred?.includes('r') ?? false;
