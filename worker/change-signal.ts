import type { Clock } from './clock.js';

/** Wakes the loops that share a device whenever something changes. Each then looks again at what it waits for. */
export class ChangeSignal {
  private readonly waiting = new Set<() => void>();

  constructor(private readonly clock: Clock) {}

  notify(): void {
    for (const wake of this.waiting) wake();
  }

  /** Ends at the next change, or after `seconds`. */
  wait(seconds = 1): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        cancel();
        this.waiting.delete(wake);
        resolve();
      };
      const cancel = this.clock.after(seconds, wake);
      this.waiting.add(wake);
    });
  }
}
