// How long the worker waits, and how often it does things.

/** All in seconds. */
export interface Intervals {
  /** The pause after a first failure, of the network or of a device. Each further one doubles it. */
  firstPause: number;
  longestPause: number;
  /** The longest that a host stays silent, whatever the server asks. */
  longestSilence: number;
  /** How often a host that wants no work asks which of its tasks are cancelled. */
  heartbeat: number;
  /** The least time between two registrations that only give new speeds. */
  announce: number;
  checkpoint: number;
  /** How often a device recounts a random range that the reference counts too. */
  sample: number;
  /** How often it looks for a reason to step aside, and at the temperatures. */
  lookout: number;
  /** A host that loses its token twice in this time shares its id with another. */
  twin: number;
  /** A worker that is to exit when idle, and holds nothing, waits so long for a server that it cannot reach. */
  outOfReach: number;
  /** How long a stopping worker goes on sending results. */
  farewell: number;
}

export const INTERVALS: Intervals = {
  firstPause: 1,
  longestPause: 300,
  longestSilence: 3600,
  heartbeat: 120,
  announce: 600,
  checkpoint: 10,
  sample: 60,
  lookout: 5,
  twin: 1800,
  outOfReach: 15,
  farewell: 3,
};

/** The pause after `failures` in a row. `random`, from 0 to 1, keeps hosts that failed together apart. */
export function backOff(failures: number, random: number, intervals: Intervals): number {
  return Math.min(intervals.firstPause * 2 ** (failures - 1), intervals.longestPause) * (0.5 + random / 2);
}

/** The pause that a server asked for: never less, within reason, and a little more at random. */
export function askedPause(seconds: number, random: number, intervals: Intervals): number {
  return Math.min(Math.max(seconds, intervals.firstPause) * (1 + random / 10), intervals.longestSilence);
}
