// Every timer of the worker runs on one clock, so that a test can move time on instead of waiting.

/** Cancels a timer. */
export type Cancel = () => void;

export interface Clock {
  /** Seconds since the process started. Nobody can set it, so a wrong date on this machine moves no deadline. */
  now(): number;
  after(seconds: number, act: () => void): Cancel;
}

export const systemClock: Clock = {
  now: () => performance.now() / 1000,
  after(seconds, act) {
    const timer = setTimeout(act, seconds * 1000);
    return () => clearTimeout(timer);
  },
};

export const sleep = (clock: Clock, seconds: number): Promise<void> =>
  new Promise((resolve) => clock.after(seconds, resolve));

export function every(clock: Clock, seconds: number, act: () => void): Cancel {
  const tick = (): void => {
    cancel = clock.after(seconds, tick);
    act();
  };
  let cancel = clock.after(seconds, tick);
  return () => cancel();
}

/** Waits for `promise`, but no longer than `seconds`. */
export function within(clock: Clock, seconds: number, promise: Promise<unknown>): Promise<void> {
  return new Promise((resolve, reject) => {
    const cancel = clock.after(seconds, resolve);
    promise.then(() => resolve(), reject).finally(cancel);
  });
}
