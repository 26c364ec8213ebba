import { setTimeout as sleep } from 'node:timers/promises';

/** Rests between bursts of work, so that they take `percent` of the time. A rest that is owed outlasts a scan. */
export class Throttle {
  #restUntil = 0;

  constructor(readonly percent = 100) {}

  get isOff(): boolean {
    return this.percent >= 100;
  }

  worked(ms: number): void {
    this.#restUntil = performance.now() + ms * (100 / this.percent - 1);
  }

  async rest(signal?: AbortSignal): Promise<void> {
    const ms = this.#restUntil - performance.now();
    if (ms >= 1) await sleep(ms, undefined, { signal }).catch(() => {});
    signal?.throwIfAborted();
  }
}
