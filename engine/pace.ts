/** Within this factor of the last one, a measurement shows a steady device. */
const STEADY = 1.25;

/** Learns how fast a device works, to size what it is given next. It starts slow, and believes bad news at once. */
export class Pace {
  #steady = false;

  constructor(private numbersPerMs: number) {}

  numbersIn(ms: number): number {
    return this.numbersPerMs * ms;
  }

  /** 0 while the pace still changes: a host that slept through a job's end would never learn that it was faster. */
  expectedMs(numbers: number): number {
    return this.#steady ? numbers / this.numbersPerMs : 0;
  }

  /** A job far shorter than `usualMs` is mostly overhead, and no sign of a slow device. */
  observe(numbers: number, ms: number, usualMs: number): void {
    const known = this.numbersPerMs;
    const measured = numbers / Math.max(ms, 0.1);
    if (measured < known && ms <= usualMs / 2) return;
    this.#steady = measured < known * STEADY && measured > known / STEADY;
    this.numbersPerMs = Math.min(Math.max(measured, known / 4), 8 * known);
  }
}
