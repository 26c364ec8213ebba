// Keeps one device at its temperature limit, by the share of the time for which it works.
import type { Log } from '../log.js';

const LEAST_PERCENT = 5;
/** So many degrees too hot halve the share at one reading, and so many too cool would double it. */
const DEGREES_PER_HALVING = 16;
/** A card takes a minute to warm up, so it is sped up far more gently than it is slowed. */
const GREATEST_RISE = 1.1;

/** The share of the time to work from now on, in percent. It settles a degree under the limit. */
export function nextShare(percent: number, degrees: number, limit: number): number {
  if (percent === 100 && degrees <= limit) return 100;
  const factor = Math.min(Math.max(2 ** ((limit - 1 - degrees) / DEGREES_PER_HALVING), 1 / 2), GREATEST_RISE);
  return Math.min(Math.max(percent * factor, LEAST_PERCENT), 100);
}

export interface Heat {
  degrees: number;
  /** The share of its usual pace at which it works. */
  percent: number;
}

export class Thermostat {
  heat: Heat | undefined;
  private saidTooHot = false;

  constructor(
    private readonly limit: number,
    private readonly log: Log,
  ) {}

  /** Takes a reading, or nothing if the sensor failed, and gives the share to work at. */
  note(degrees: number | undefined): number {
    const { limit, log } = this;
    const before = this.heat?.percent ?? 100;
    // A sensor that fails must not speed a hot card up.
    if (degrees === undefined) return before;
    const percent = nextShare(before, degrees, limit);
    this.heat = { degrees, percent };
    const reading = `It is at ${Math.round(degrees)} °C`;
    if (before === 100 && percent < 100)
      log.info({ degrees }, `${reading}, over the limit of ${limit} °C, and is slowed.`);
    if (before < 100 && percent === 100) log.info({ degrees }, `${reading}, and back at its full pace.`);
    if (before === LEAST_PERCENT && degrees > limit && !this.saidTooHot) {
      this.saidTooHot = true;
      log.warn(
        { degrees },
        `${reading} even at ${LEAST_PERCENT}% of its pace, the least: check its cooling, or raise the limit.`,
      );
    }
    return percent;
  }
}
