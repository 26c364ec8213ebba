// A server's clock can be wrong for a while, and then leaves stored times that lie in the future. No rule may wait for
// such a time. Nor is a record of the past overwritten, since it may be right, and the clock wrong now.

/** The clocks of two servers may differ by this much. `decayed` in the migrations has the same figure. */
const CLOCK_SLACK_MS = 5 * 60_000;

/** The latest time at which something can already have happened. */
export const latestPast = (now: Date): Date => new Date(now.getTime() + CLOCK_SLACK_MS);

export const isMisdated = (time: Date, now: Date): boolean => time > latestPast(now);

/** Gives a function that says whether the clock has jumped since it was last asked, going by the process's own timer. */
export function watchForJumps(now: () => Date): () => boolean {
  const offset = (): number => now().getTime() - performance.now();
  let last = offset();
  return () => {
    const before = last;
    last = offset();
    return Math.abs(last - before) > CLOCK_SLACK_MS;
  };
}
